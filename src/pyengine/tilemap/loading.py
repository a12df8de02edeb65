"""Turning a map into entities: all of them, or none."""

import math
import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.staging import Stage
from pyengine._core.storage.copying import copy_templates
from pyengine._core.support.errors import ArgumentError, BadValueError, LimitError, annotate, suggest
from pyengine.ecs.component import Component, Transform
from pyengine.ecs.prefabs import Recipe
from pyengine.graphics.shape import Shape
from pyengine.graphics.sprite import Sprite
from pyengine.physics.cell_blocks import Blocks
from pyengine.resources.paths import portable_path
from pyengine.resources.resource import ResourceError
from pyengine.tilemap.arguments import Catalog, Prefab, Prefabs, Signature, plain_properties
from pyengine.tilemap.layers import ImageLayer, TileLayer, TileSprite
from pyengine.tilemap.level import Level
from pyengine.tilemap.matching import Part, class_of, is_chosen
from pyengine.tilemap.objects import MapObject
from pyengine.tilemap.solids import Solidity, collider_of_layer, collider_of_object, solidity_of
from pyengine.tilemap.source import MapFile
from pyengine.tilemap.texts import text_of
from pyengine.tilemap.tiled.checks import dangling, references_in
from pyengine.tilemap.tiled.element import MapError, MapLimitError, as_integer
from pyengine.tilemap.tiled.geometry import center_of_object, projected_outline, size_of_object, turn
from pyengine.tilemap.tiled.model import LayerData, MapData, ObjectData, Point

if TYPE_CHECKING:
    from pyengine.world.world import World

_SHARES = {"center": 0.0, "right": 0.5, "bottom": 0.5}  # of a text's box, from its middle; the rest are -0.5
_MOST_LAYER = 2**62
_MOST_SHOWN = 10  # warnings of one map


def load_map(
    world: "World",
    path: str | os.PathLike[str],
    prefabs: Prefabs,
    origin: Point,
    solid: Iterable[str] | None,
    strict: bool,
) -> Level:
    catalog = Catalog(prefabs)
    if not all(isinstance(value, Real) and math.isfinite(value) for value in origin):
        raise ArgumentError(f"load_map() takes finite numbers as x and y, not {origin!r}")
    source = MapFile(portable_path(path, "load_map()"))
    world._resources.cache.request(source)
    try:
        data = source.value.data
    except ResourceError as error:
        raise (error.__cause__ if isinstance(error.__cause__, MapError) else error) from None
    problems = warnings_of(data, catalog, strict)
    if strict and problems:
        raise MapError(problems[0])
    builder = Builder(world, source, catalog, origin, _solid_layers(data, solid))
    stage = Stage(world)
    try:
        level = builder.build(stage)
        level.warnings = problems
        announce(problems, stacklevel=3)  # before any `start`, whose failure one of them may explain
        stage.start()
    except BaseException as error:
        stage.undo(error)
        if not isinstance(error, MapError):
            annotate(error, f"while loading {builder.place}")
        raise
    world._map_options[source.path] = catalog, builder.solid
    return level


def warnings_of(data: MapData, catalog: Catalog, strict: bool = False) -> tuple[str, ...]:
    return *data.warnings, *_unmatched(data, catalog, strict)


def announce(problems: Sequence[str], stacklevel: int = 1) -> None:
    """Show a map's warnings. Python shows each only once, however often the level is loaded."""
    shown = list(problems[:_MOST_SHOWN])
    if len(problems) > _MOST_SHOWN:
        shown[-1] += f" (and {len(problems) - _MOST_SHOWN} more, which are in level.warnings)"
    for problem in shown:
        warnings.warn(problem, RuntimeWarning, stacklevel=stacklevel + 1)


def _unmatched(data: MapData, catalog: Catalog, strict: bool) -> list[str]:
    """A class with no prefab may be a mere marker, so it is mentioned only if it looks like a slip."""
    problems: dict[str, str] = {}
    places = {class_of(data, item): item.place for item in reversed(list(data.objects()))}
    for name, place in places.items():
        if name and catalog.find(name) is None and ((near := catalog.nearest(name)) or strict):
            fix = f"did you mean {near!r}?" if near else "add one to prefabs"
            problems[name] = f"{place}: there is no prefab for its class {name!r}; {fix}"
    used = {catalog.find(name) for name in places}
    for item in data.objects():  # the name is the first field in Tiled, and is easily filled in instead
        if not class_of(data, item) and (prefab := catalog.find(item.name)) and prefab not in used:
            used.add(prefab)
            problems[item.name] = (
                f"{item.place}: it has no class, and no object uses {prefab.__name__}(); "
                f"did you mean {item.name!r} as its class?"
            )
    return list(problems.values())


def _solid_layers(data: MapData, names: Iterable[str] | None) -> set[str] | None:
    if names is None:
        return None
    if not isinstance(names, Iterable):
        raise ArgumentError(f"load_map() takes a list of layers' names as solid, not {names!r}")
    chosen = [names] if isinstance(names, str) else list(names)
    known = {name for layer in data.layers for name in (layer.name, layer.path)}
    for name in chosen:
        if not isinstance(name, str) or name not in known:
            raise MapError(
                f"{data.file}: it has no layer {name!r} to make solid; {suggest(str(name), known)}"
            )
    return set(chosen)


class Builder:
    """Makes the entities and components that a map describes. Saves and hot reload also use its steps."""

    def __init__(
        self, world: "World", source: MapFile, catalog: Catalog, origin: Point, solid: set[str] | None
    ) -> None:
        self._world = world
        self.source = source
        self.data = source.value.data
        self.catalog = catalog
        self.origin = float(origin[0]), float(origin[1])
        self.solid = solid
        self.placed: list[tuple[Part, Entity]] = []
        self.objects: dict[int, Entity] = {}
        self.place = str(self.data.file)  # what it is working on

    def build(self, stage: Stage) -> Level:
        """Entities come first, in drawing order, so that any object can be given any other."""
        level = Level(self.source)
        root = self._world.spawn(Transform(*self.origin), name=self.data.file.stem)
        for part in self.plan():
            self.enlist(part, self.spawn(part))
        self.install(level)
        level.properties = plain_properties(self.data.properties, self.objects)
        stage.attach(root, (level,), None)
        for part, entity in self.placed:
            self.attach(stage, part, entity)
        self.place = str(self.data.file)
        return level

    def plan(self) -> list[Part]:
        """What becomes an entity, in drawing order."""
        return [Part(layer, depth, item) for layer, depth in self._depths() for item in self._contents(layer)]

    def enlist(self, part: Part, entity: Entity) -> None:
        self.placed.append((part, entity))
        if part.item is not None and part.item.id:
            self.objects.setdefault(part.item.id, entity)

    def install(self, level: Level) -> None:
        """Make the enlisted entities the level's."""
        level._source, level._objects = self.source, self.objects
        level._entities = [entity for _, entity in self.placed]
        level._layers = [(part.layer.path, entity) for part, entity in self.placed if part.item is None]
        self.source.value.placement.assign(level, self.catalog, self.solid, self.placed)

    def attach(self, stage: Stage, part: Part, entity: Entity) -> None:
        layer, depth, item = part
        self.place = (item or layer).place
        if item is None:
            stage.attach(entity, tuple(self.layer_components(layer, depth, layer.blocks)), None)
        else:
            stage.attach(entity, *self._object(layer, depth, item, entity))

    def plain_components(self, part: Part) -> list[Component]:
        """The transform and components that the file alone gives, without a layer's cells or collider."""
        layer, depth, item = part
        self.place = (item or layer).place
        if item is None:
            return [self._transform(layer, None, None), self.layer_components(layer, depth, {})[0]]
        parts = self._map_object(layer, item), *self._plain(layer, depth, item, shows_tile=True)
        return [self._transform(layer, item, None), *parts]

    def _depths(self) -> list[tuple[LayerData, int]]:
        """Drawing layer 0, where a game's sprites are, runs from the first prefab's layer to the last's."""
        layers = [layer for layer in self.data.layers if layer.kind != "group"]
        acting = [index for index, layer in enumerate(layers) if any(map(self.prefab, layer.objects))]
        first, last = (acting[0], acting[-1]) if acting else (len(layers), len(layers))
        depths = []
        for index, layer in enumerate(layers):
            depth = as_integer(layer.setting("layer"))
            if depth is None or abs(depth) > _MOST_LAYER:
                depth = min(index - first, 0) + max(index - last, 0)
            depths.append((layer, depth))
        return depths

    def _contents(self, layer: LayerData) -> Iterable[ObjectData | None]:
        if layer.kind != "objects":
            return [None] if layer.kind == "tiles" or layer.image else []
        return sorted(layer.objects, key=lambda item: item.y) if layer.sorts_by_y else layer.objects

    def prefab(self, item: ObjectData) -> Prefab | None:
        return self.catalog.find(class_of(self.data, item))

    def spawn(self, part: Part) -> Entity:
        """An entity with no components yet but its transform."""
        prefab = None if part.item is None else self.prefab(part.item)
        return self._world.spawn(self._transform(part.layer, part.item, prefab), name=self.name(part))

    def name(self, part: Part) -> str | None:
        if (item := part.item) is None:
            return part.layer.name or None
        prefab = self.prefab(item)
        return item.name or (prefab.__name__ if prefab else class_of(self.data, item)) or None

    def _transform(self, layer: LayerData, item: ObjectData | None, prefab: Prefab | None) -> Transform:
        x, y = self.origin[0] + layer.offset[0], self.origin[1] + layer.offset[1]
        if item is None:
            return Transform(x, y)
        center_x, center_y = center_of_object(self.data, item)
        if item.label is not None and prefab is None:  # a Text lies at the point that it is aligned on
            shares = (_SHARES.get(name, -0.5) for name in (item.label.align, item.label.vertical_align))
            step = turn(item.rotation)(next(shares) * item.width, next(shares) * item.height)
            center_x, center_y = center_x + step[0], center_y + step[1]
        return Transform(x + center_x, y + center_y, item.rotation)

    def looks(self, layer: LayerData, depth: int, item: ObjectData | None = None) -> dict[str, Any]:
        origin_x, origin_y = self.data.parallax_origin
        return {
            "layer": depth,
            "visible": layer.visible and (item is None or item.visible),
            "alpha": layer.opacity * (1.0 if item is None else item.opacity),
            "tint": layer.tint,
            "blend": layer.blend,
            "parallax_x": layer.parallax[0],
            "parallax_y": layer.parallax[1],
            "_origin_x": self.origin[0] + origin_x,
            "_origin_y": self.origin[1] + origin_y,
        }

    def solidity(self, layer: LayerData) -> Solidity:
        return solidity_of(layer, None if self.solid is None else is_chosen(layer, self.solid))

    def layer_components(self, layer: LayerData, depth: int, blocks: Blocks) -> list[Component]:
        index = next(index for index, each in enumerate(self.data.layers) if each is layer)
        properties = plain_properties(layer.properties, self.objects)
        looks = self.looks(layer, depth)
        if layer.kind == "image":
            return [ImageLayer(self.source, index, *layer.repeat, properties=properties, **looks)]
        solidity = self.solidity(layer)
        tiles = TileLayer(self.source, dict(blocks), *solidity, properties=properties, **looks)
        return [tiles, *self._collider(lambda: collider_of_layer(self.data, blocks, solidity))]

    def _collider(self, make: Callable[[], Component | None]) -> list[Component]:
        try:
            collider = make()
        except (BadValueError, LimitError) as error:
            kind = MapLimitError if isinstance(error, LimitError) else MapError
            raise kind(f"{self.place}: its collision shapes cannot be used: {error}") from None
        return [] if collider is None else [collider]

    def _map_object(self, layer: LayerData, item: ObjectData) -> MapObject:
        data = self.data
        width, height = size_of_object(data, item)
        return MapObject(
            id=item.id,
            type=class_of(data, item),
            shape=item.shape,
            width=width,
            height=height,
            gid=item.gid,
            points=tuple(projected_outline(data, item)),
            text="" if item.label is None else item.label.text,
            visible=layer.visible and item.visible,
            layer_name=layer.name,
            properties=plain_properties(data.properties_of(item), self.objects),
        )

    def _tile_sprite(self, layer: LayerData, depth: int, item: ObjectData) -> list[Component]:
        if not self.data.has(item.gid):
            return []
        size = size_of_object(self.data, item)
        return [TileSprite(self.source, item.gid, *size, **self.looks(layer, depth, item))]

    def _plain(self, layer: LayerData, depth: int, item: ObjectData, *, shows_tile: bool) -> list[Component]:
        """The picture and the collider of an object that has no prefab."""
        picture = self._tile_sprite(layer, depth, item) if shows_tile else []
        if item.label is not None:
            try:
                picture = [text_of(item.label, (item.width, item.height), self.looks(layer, depth, item))]
            except LimitError as error:
                raise MapLimitError(f"{item.place}: {error}") from None
        return picture + self._collider(lambda: collider_of_object(self.data, item, self.solidity(layer)))

    def _object(
        self, layer: LayerData, depth: int, item: ObjectData, entity: Entity
    ) -> tuple[tuple[Component, ...], Recipe | None]:
        record = self._map_object(layer, item)
        shows_tile = entity.name not in self._world._representations
        prefab = self.prefab(item)
        if prefab is None:
            return (record, *self._plain(layer, depth, item, shows_tile=shows_tile)), None

        picture = self._tile_sprite(layer, depth, item) if shows_tile else []
        recipe = self._recipe(prefab, item, record, entity, depth)
        made = []
        for component in recipe._make():
            if isinstance(component, Transform):  # the map says where it is, but not how it is scaled
                entity.transform.scale_x, entity.transform.scale_y = component.scale_x, component.scale_y
            elif type(component) is not MapObject:
                made.append(component)
        has_own_picture = any(isinstance(component, Sprite | Shape) for component in made)
        extras = (record,) if has_own_picture else (record, *picture)
        whole = Recipe(recipe._factory, recipe._arguments, recipe._keywords, copy_templates(extras))
        return (*extras, *made), whole

    def _recipe(
        self, prefab: Prefab, item: ObjectData, record: MapObject, entity: Entity, depth: int
    ) -> Recipe:
        objects = self.objects
        for name, value in item.properties.items():
            for id in references_in(value):
                if id not in objects:
                    raise MapError(f"{item.place}: {dangling(name, id)}")
        facts = {name: getattr(record, name) for name in ("width", "height", "gid", "visible")}
        facts |= {"x": entity.transform.x, "y": entity.transform.y, "rotation": item.rotation, "layer": depth}
        # These are left to their defaults where the object has none.
        facts |= {name: value for name, value in (("name", item.name), ("text", record.text)) if value}
        facts |= {"points": record.points} if record.points else {}
        if item.shape == "point" or not (record.width or record.height):
            del facts["width"], facts["height"]
        if not item.gid:
            del facts["gid"]
        try:
            recipe: Recipe = Signature(prefab, objects).call(self.data.properties_of(item), facts)
        except BadValueError as error:
            raise MapError(f"{item.place}: {error}") from None
        return recipe

"""Hot reload of maps: updating a loaded level from its edited files.

`Project` calls `reload_level`. Layers and objects are matched between versions as for a save. Unchanged
objects keep their entities and state, and edited ones are respawned. Everything new is built before anything
old changes, so a failure leaves the level as it was.
"""

import math
from dataclasses import replace
from pathlib import Path

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.migration import recipe_of
from pyengine._core.ecs.staging import Stage
from pyengine._core.support.errors import annotate
from pyengine.ecs.component import Component
from pyengine.physics.cell_blocks import edited_cells, edits_between, get_cell
from pyengine.physics.grid import GridCollider
from pyengine.resources.resource import ResourceError
from pyengine.tilemap.arguments import Catalog, plain_properties
from pyengine.tilemap.layers import ImageLayer, MapDrawable, TileLayer, TileSprite
from pyengine.tilemap.level import Level
from pyengine.tilemap.loading import Builder, warnings_of
from pyengine.tilemap.matching import Mark, Part, mark_of
from pyengine.tilemap.merging import changed_fields, take_fields, values_of
from pyengine.tilemap.patching import counterparts
from pyengine.tilemap.resizing import Shift, find_shift, move_origin, survey_of
from pyengine.tilemap.saving import builder_of, given_to, parts_of
from pyengine.tilemap.source import MapFile
from pyengine.tilemap.tiled.checks import all_images
from pyengine.tilemap.tiled.element import MapError
from pyengine.tilemap.tiled.model import LayerData, MapData, ObjectData
from pyengine.tools.reload.assets import real


def files_of(level: Level) -> set[Path]:
    """The paths of a level's map, tilesets, templates, project and images."""
    data = level._source.value.data
    parts = [*(tileset.file for tileset in data.tilesets), *(image.file for image in all_images(data))]
    return {data.file, *data.templates, *filter(None, (*parts, data.project))}


def reads(level: Level, file: Path) -> bool:
    """Whether a file is one of those that make up a level."""
    return file in map(real, files_of(level))


def reload_level(level: Level) -> list[str]:
    """Reload a level, and return its new warnings. A bad map raises, and changes nothing."""
    world, old = level.world, level._source
    if old.path not in world._map_options:
        return [f"{old.path.name} came with a saved game, so its prefabs are not known; restart to load it"]
    catalog, solid = world._map_options[old.path]
    source = MapFile(old._given_path)
    world._resources.cache.request(source)
    try:
        data = source.value.data
    except ResourceError as error:
        raise (error.__cause__ if isinstance(error.__cause__, MapError) else error) from None
    builder = _Rebuilder(level, source, catalog, solid)
    stage = Stage(world)
    try:
        builder.rebuild(stage)
    except BaseException as error:
        stage.undo(error)
        if not isinstance(error, MapError):
            annotate(error, f"while loading {builder.place}")
        raise
    builder.commit()
    known, level.warnings = level.warnings, warnings_of(data, catalog)
    return [warning for warning in level.warnings if warning not in known]


class _Rebuilder(Builder):
    """Builds a new level, reusing the entities of `live` that the edit does not affect."""

    def __init__(self, live: Level, source: MapFile, catalog: Catalog, solid: set[str] | None) -> None:
        self._earlier = builder_of(live)
        super().__init__(live.world, source, catalog, self._earlier.origin, solid)
        self._live = live
        self._renumbering = source.value.renumbering(live._source.value.edition)
        self._layers: list[tuple[Entity, Part, Part, list[Component]]] = []
        self._pictures: list[tuple[Entity, int]] = []
        self._shift = Shift()

    def rebuild(self, stage: Stage) -> None:
        """Spawn what is new or edited, without changing any existing entity."""
        was, plan, made = parts_of(self._live), self.plan(), []
        marks = [mark_of(self._earlier.data, part, None) for part, _ in was]
        pairs = counterparts(marks, self, plan, self._renumbering)
        self._follow_resize([part for part, _ in was], marks, {old: plan[at] for at, old in pairs.items()})
        for at, part in enumerate(plan):
            old, entity = was[pairs[at]] if at in pairs else (part, None)
            if entity is None or self._differs(old, part):
                entity = self.spawn(part)
                made.append((part, entity))
            elif part.item is None:
                self._layers.append((entity, old, part, []))
            else:
                self._pictures.append((entity, part.depth))
            self.enlist(part, entity)
        for _, _, (layer, depth, _), components in self._layers:
            self.place = layer.place
            components += self.layer_components(layer, depth, layer.blocks)
        for part, entity in made:
            self.attach(stage, part, entity)
        stage.start()

    def commit(self) -> None:
        live = self._live
        kept = {entity for _, entity in self.placed}
        gone = [entity for entity in live._entities if entity not in kept]
        move_origin(live.entity, self._shift.pixels)
        for entity, old, part, components in self._layers:
            if entity.alive:
                self._renew_layer(entity, old, part, components)
        self.install(live)
        live.properties = plain_properties(self.data.properties, self.objects)
        for entity, depth in self._pictures:
            extras = getattr(recipe_of(entity), "_extras", ())
            for component in (*(entity.components if entity.alive else ()), *extras):
                if isinstance(component, TileSprite):
                    component._source, component.layer = self.source, depth
                    component._gid = self._renumbering.get(component._gid)
        for entity in reversed(gone):
            entity.destroy()

    def _follow_resize(self, old: list[Part], marks: list[Mark], new: dict[int, Part]) -> None:
        before, grid = self._earlier.data, self.data.grid
        if replace(before.grid, columns=grid.columns, rows=grid.rows) == grid:
            self._shift = find_shift(survey_of(before, old), marks, new, self.data, self._renumbering.get)
            self.origin = self.origin[0] - self._shift.pixels[0], self.origin[1] - self._shift.pixels[1]

    def _differs(self, old: Part, new: Part) -> bool:
        if old.item is None or new.item is None:
            return False
        if self.prefab(new.item) is None and self._earlier.solidity(old.layer) != self.solidity(new.layer):
            return True
        item, (x, y) = old.item, self._shift.objects
        if (x or y) and math.dist(
            (item.x + x, item.y + y), (new.item.x, new.item.y)
        ) < 0.1:  # as Tiled rounds
            item = replace(item, x=new.item.x, y=new.item.y)
        elif x or y:
            return True
        before = _fingerprint(self._earlier.data, old.layer, item)
        return before != _fingerprint(self.data, new.layer, new.item)

    def _renew_layer(self, entity: Entity, old: Part, new: Part, components: list[Component]) -> None:
        """Update a layer's components in place, keeping the cells and appearance that the game has set."""
        entity.transform.x += new.layer.offset[0] - old.layer.offset[0]
        entity.transform.y += new.layer.offset[1] - old.layer.offset[1]
        if new.layer.kind == "tiles":
            move_origin(entity, self._shift.pixels)
        else:  # Tiled has added the shift to its offset
            entity.transform.position -= self._shift.pixels
        if entity.name == self._earlier.name(old):
            entity.name = self.name(new)
        fresh, drawn = components[0], entity.get(MapDrawable)
        if not isinstance(drawn, TileLayer | ImageLayer) or type(drawn) is not type(fresh):
            return
        changed = changed_fields(drawn, given_to(self._earlier, old)[type(drawn)])
        take_fields(drawn, values_of(fresh), changed)
        drawn._source = self.source
        if isinstance(drawn, ImageLayer) and isinstance(fresh, ImageLayer):
            drawn._index = fresh._index
        grid = entity.get(GridCollider)
        if grid is not None and components[1:]:
            take_fields(grid, values_of(components[1]), ("layer", "mask"))
        elif grid is not None:
            entity.remove(GridCollider)
        else:
            entity.add(*components[1:])
        if isinstance(drawn, TileLayer):
            edits, drawn._blocks = edits_between(old.layer.blocks, drawn._blocks), dict(new.layer.blocks)
            carry = self._renumbering.get
            for column, row, gid in edited_cells(edits):
                # A cell that was edited in the file too takes the file's tile, so that the edit can be seen.
                cell = column + self._shift.cells[0], row + self._shift.cells[1]
                is_as_it_was = drawn[cell] == carry(get_cell(old.layer.blocks, column, row))
                if is_as_it_was and (not gid or carry(gid)):
                    drawn[cell] = carry(gid)


def _fingerprint(data: MapData, layer: LayerData, item: ObjectData) -> tuple[object, ...]:
    tile = data.tile(item.gid)
    shapes = [replace(shape, place="") for shape in tile.shapes]
    looks = layer.offset, layer.opacity, layer.visible, layer.tint, layer.parallax
    return replace(item, place=""), tile.type, tile.properties, shapes, looks

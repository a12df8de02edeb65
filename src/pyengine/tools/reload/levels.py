"""Hot reload of maps: updating a loaded level from its edited files.

`Project` calls `reload_level`. Layers are matched between versions by path, and objects by id. Unchanged
objects keep their entities and state, and edited ones are respawned. Everything new is built before anything
old changes, so a failure leaves the level as it was.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.migration import attributes_of, recipe_of
from pyengine._core.ecs.staging import Stage
from pyengine._core.storage.layout import Storage
from pyengine._core.support.errors import annotate
from pyengine.ecs.component import Component
from pyengine.graphics.drawable import Drawable
from pyengine.physics.cell_blocks import Blocks, filled_cells, get_cell
from pyengine.physics.grid import GridCollider
from pyengine.resources.resource import ResourceError
from pyengine.tilemap.layers import ImageLayer, MapDrawable, TileLayer, TileSprite, plain_properties
from pyengine.tilemap.level import Level
from pyengine.tilemap.loading import _Builder, _unmatched
from pyengine.tilemap.source import MapFile
from pyengine.tilemap.tiled.checks import all_images
from pyengine.tilemap.tiled.element import MapError
from pyengine.tilemap.tiled.model import LayerData, MapData, ObjectData
from pyengine.tools.reload.assets import real

_TEMPLATES = (".tx", ".tj")  # a map does not record which templates it used


def files_of(level: Level) -> set[Path]:
    """The paths of a level's map, tilesets and images."""
    data = level._source.value.data
    parts = [*(tileset.file for tileset in data.tilesets), *(image.file for image in all_images(data))]
    return {data.file, *filter(None, parts)}


def reads(level: Level, file: Path) -> bool:
    """Whether a file may be one of those that make up a level."""
    return file.suffix.lower() in _TEMPLATES or file in map(real, files_of(level))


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
    origin = level.transform.x, level.transform.y
    builder = _Rebuilder(level, _Builder(world, old, catalog, origin, solid), source)
    stage = Stage(world)
    try:
        builder.rebuild(stage)
    except BaseException as error:
        stage.undo(error)
        if not isinstance(error, MapError):
            annotate(error, f"while loading {builder.place}")
        raise
    builder.commit()
    known, level.warnings = level.warnings, (*data.warnings, *_unmatched(data, catalog, False))
    return [warning for warning in level.warnings if warning not in known]


class _Rebuilder(_Builder):
    """Builds a new level, reusing the entities of `live` that the edit does not affect."""

    def __init__(self, live: Level, earlier: _Builder, source: MapFile) -> None:
        super().__init__(live.world, source, earlier._catalog, earlier._origin, earlier._solid)
        self._live = live
        self._earlier = earlier
        # A level lists its entities in the order of its plan.
        self._was = dict(zip(_keys(earlier), zip(_plan(earlier), live._entities, strict=False), strict=False))
        self._layers: list[tuple[Entity, LayerData, int, LayerData, list[Component]]] = []
        self._pictures: list[tuple[Entity, LayerData, int, ObjectData]] = []

    def rebuild(self, stage: Stage) -> None:
        """Spawn what is new or edited, without changing any existing entity."""
        level, made = self._level, []
        for key, (layer, depth, item) in zip(_keys(self), _plan(self), strict=True):
            (old_layer, _, old_item), entity = self._was.get(key, ((layer, depth, item), None))
            if entity is None or (item and old_item and self._differs(old_layer, old_item, layer, item)):
                made.append((layer, depth, item, self._spawn(layer, item)))
                continue
            level._entities.append(entity)
            if item is None:
                level._layers.append((layer.path, entity))
                self._layers.append((entity, layer, depth, old_layer, []))
            else:
                self._pictures.append((entity, layer, depth, item))
                if item.id:
                    level._objects.setdefault(item.id, entity)
        for _, layer, depth, _, parts in self._layers:
            self.place = layer.place
            parts += self._layer(layer, depth)
        for layer, depth, item, entity in made:
            self.place = (item or layer).place
            if item is None:
                stage.attach(entity, tuple(self._layer(layer, depth)), None)
            else:
                stage.attach(entity, *self._object(layer, depth, item, entity))
        stage.start()

    def commit(self) -> None:
        live, level = self._live, self._level
        kept = set(level._entities)
        gone = [entity for entity in live._entities if entity not in kept]
        live._source, live._entities, live._layers = self._source, level._entities, level._layers
        live._objects = level._objects
        live.properties = plain_properties(self._data.properties, level._objects)
        depths = {id(layer): depth for layer, depth in self._earlier._depths()}
        for entity, layer, _, old_layer, parts in self._layers:
            if entity.alive:
                entity.transform.x += layer.offset[0] - old_layer.offset[0]
                entity.transform.y += layer.offset[1] - old_layer.offset[1]
                looks = self._earlier._looks(old_layer, depths[id(old_layer)])
                _renew_layer(entity, parts, looks, old_layer.blocks)
        for entity, _, depth, _ in self._pictures:
            extras = getattr(recipe_of(entity), "_extras", ())
            for part in (*(entity.components if entity.alive else ()), *extras):
                if isinstance(part, TileSprite):
                    part._source, part.layer = self._source, depth
        for entity in reversed(gone):
            entity.destroy()

    def _differs(self, old_layer: LayerData, old: ObjectData, layer: LayerData, new: ObjectData) -> bool:
        if self._prefab(new) is None and self._earlier._solidity(old_layer) != self._solidity(layer):
            return True
        return _fingerprint(self._earlier._data, old_layer, old) != _fingerprint(self._data, layer, new)


def _plan(builder: _Builder) -> list[tuple[LayerData, int, ObjectData | None]]:
    return [(layer, depth, item) for layer, depth in builder._depths() for item in builder._contents(layer)]


def _keys(builder: _Builder) -> Iterator[tuple[object, int]]:
    """A key for each entity of the plan, which identifies it across versions of the map."""
    counts: dict[object, int] = {}
    for layer, _, item in _plan(builder):
        key = (layer.kind, layer.path) if item is None else item.id or (item.name, item.type, item.x, item.y)
        counts[key] = counts.get(key, 0) + 1
        yield key, counts[key]


def _fingerprint(data: MapData, layer: LayerData, item: ObjectData) -> tuple[object, ...]:
    tile = data.tile(item.gid)
    shapes = [replace(shape, place="") for shape in tile.shapes]
    looks = layer.offset, layer.opacity, layer.visible, layer.tint, layer.parallax
    return replace(item, place=""), tile.type, tile.properties, shapes, looks


def _renew_layer(
    entity: Entity, parts: list[Component], old_looks: dict[str, Any], old_cells: Blocks
) -> None:
    """Update a layer's components in place, keeping the cells and appearance that the game has set."""
    fresh, drawn = parts[0], entity.get(MapDrawable)
    if not isinstance(drawn, TileLayer | ImageLayer):
        return
    edits = _edits(old_cells, drawn._blocks) if isinstance(drawn, TileLayer) else {}
    by_game = {name: value for name, old in old_looks.items() if (value := getattr(drawn, name)) != old}
    own = {field.name for field in Drawable.__layout__.fields} - old_looks.keys()
    _take_fields(drawn, fresh, but=own)
    for name, value in by_game.items():
        setattr(drawn, name, value)
    grid = entity.get(GridCollider)
    if grid is not None and parts[1:]:
        _take_fields(grid, parts[1], but={"_grid_edits", "layer", "mask", "_last_x", "_last_y", "_placed"})
        grid._grid_edits += 1
    elif grid is not None:
        entity.remove(GridCollider)
    else:
        entity.add(*parts[1:])
    if isinstance(drawn, TileLayer):
        for cell, gid in edits.items():
            if drawn[cell] == get_cell(old_cells, *cell) and (not gid or drawn._source.value.data.has(gid)):
                drawn[cell] = gid


def _edits(before: Blocks, now: Blocks) -> dict[tuple[int, int], int]:
    changed = [key for key in before.keys() | now.keys() if before.get(key) != now.get(key)]
    cells = {
        cell[:2]
        for blocks in (before, now)
        for cell in filled_cells({k: blocks[k] for k in changed if k in blocks})
    }
    return {cell: gid for cell in sorted(cells) if (gid := get_cell(now, *cell)) != get_cell(before, *cell)}


def _take_fields(target: Component, source: Component, but: set[str]) -> None:
    attributes = attributes_of(source)
    for field in source.__layout__.fields:
        if field.name not in but and (field.storage is not Storage.OBJECT or field.name in attributes):
            setattr(target, field.name, getattr(source, field.name))

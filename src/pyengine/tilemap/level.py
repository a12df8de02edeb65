"""A loaded map as a whole."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import field
from pathlib import Path
from typing import Any, Never

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import BadValueError, reject_keywords, suggest
from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.component import Component
from pyengine.physics.cell_blocks import FLIP_DIAGONAL, FLIP_X, FLIP_Y
from pyengine.tilemap.layers import Tile, TileLayer, describe_tile
from pyengine.tilemap.records import is_record
from pyengine.tilemap.source import MapFile
from pyengine.values.color import RGBA


class Level(Component):
    """What `world.load_map` returns. Destroying its entity destroys all that the map spawned."""

    _source: MapFile
    properties: dict[str, Any] = field(default_factory=dict, init=False)
    """The map's own."""
    warnings: tuple[str, ...] = field(default=(), init=False)
    """What was amiss in the map, but did not stop it from loading."""
    _entities: list[Entity] = field(default_factory=list, init=False)
    _layers: list[tuple[str, Entity]] = field(default_factory=list, init=False)  # each with its path
    _objects: dict[int, Entity] = field(default_factory=dict, init=False)

    __saved__ = be.tests(
        _source=be.stock("MapFile"),
        _entities=be.many(list, be.entity),
        _layers=be.many(list, be.row(be.text, be.entity)),
        _objects=be.table(be.a(int), be.entity),
        _record=lambda value: value is be.ABSENT or is_record(value),
    )

    @property
    def path(self) -> Path:
        """The map's file."""
        return self._source.path

    @property
    def bounds(self) -> Bounds:
        """The part of the world that the map's cells cover, as a camera takes it."""
        left, top, right, bottom = self._source.value.data.bounds()
        x, y = self.transform.x, self.transform.y
        return Bounds(left + x, top + y, right + x, bottom + y)

    @property
    def tile_size(self) -> tuple[int, int]:
        """The width and height of a cell, in pixels."""
        grid = self._source.value.data.grid
        return grid.tile_width, grid.tile_height

    @property
    def background(self) -> RGBA | None:
        """The map's background color, if it has one, as `game.background` takes it."""
        return self._source.value.data.background

    @property
    def entities(self) -> tuple[Entity, ...]:
        """Its living tile layers, image layers and objects, from the bottom up."""
        return tuple(entity for entity in self._entities if entity.alive)

    def layer(self, name: str) -> TileLayer:
        """The lowest tile layer of this name. One in a group also answers to "group/name"."""
        layers = [(path, entity) for path, entity in self._layers if entity.alive and TileLayer in entity]
        for path, entity in layers:
            if name in (path, entity.name):
                return entity[TileLayer]
        fix = suggest(str(name), (path for path, _ in layers))
        raise BadValueError(f"{self.path.name} has no tile layer {name!r}; {fix}")

    def object(self, id: int) -> Entity:
        """The entity of the object that has this id in Tiled."""
        if id not in self._objects:
            raise BadValueError(f"{self.path.name} has no object {id!r}; for a name use world.find()")
        return self._objects[id]

    def gid(
        self,
        tileset: str,
        id: int,
        *,
        flip_x: bool = False,
        flip_y: bool = False,
        flip_diagonal: bool = False,
        **unknown: Never,
    ) -> int:
        """The number by which this map's cells know a tile, from its tileset's name and its id there."""
        reject_keywords("gid()", unknown, ("flip_x", "flip_y", "flip_diagonal"))
        tilesets = self._source.value.data.tilesets
        found = next((each for each in tilesets if each.name == tileset), None)
        if found is None:
            fix = suggest(str(tileset), (each.name for each in tilesets))
            raise BadValueError(f"{self.path.name} has no tileset {tileset!r}; {fix}")
        if not isinstance(id, int) or not found.has(id):
            raise BadValueError(f"the tileset {tileset!r} has no tile {id!r}; give the id that Tiled shows")
        flips = FLIP_X * bool(flip_x) | FLIP_Y * bool(flip_y) | FLIP_DIAGONAL * bool(flip_diagonal)
        return found.first_gid + id | flips

    def tile(self, gid: int) -> Tile | None:
        """What the tilesets say of a gid; None if they have no such tile."""
        return describe_tile(self._source.value.data, gid)

    def destroy(self) -> None:
        """Destroy its entity, and so its layers and objects."""
        self.entity.destroy()

    def stop(self) -> None:
        """Destroy its layers and objects, the topmost first."""
        with ExitStack() as stack:  # every one goes, whichever of them raises
            if self._entities:  # the memo may hold some of them, and they hold the map
                stack.callback(self._source.value.placement.memo.clear)
            for entity in self._entities:
                stack.callback(entity.destroy)

    # These two import late because that work needs the builder, which makes levels.
    def __before_save__(self, attributes: dict[str, Any]) -> None:
        from pyengine.tilemap.saving import record_of

        if (record := record_of(self)) is not None:
            attributes["_record"] = record

    def __after_load__(self) -> None:
        from pyengine.tilemap.restoring import restore_levels

        restore_levels(self)

    def __repr__(self) -> str:
        return f"<Level {self.path.name!r}>"

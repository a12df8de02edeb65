"""What is seen of a map: its tile layers, its image layers and its tile objects."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from operator import index
from typing import Any

from pyengine._core.ecs.migration import remove_attribute
from pyengine._core.snapshot.object_state import numbers_of
from pyengine._core.snapshot.registry_state import is_present
from pyengine._core.storage.column_map import ColumnMap
from pyengine._core.support.errors import ArgumentError, BadValueError, RangeError
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked
from pyengine.graphics.drawable import Drawable
from pyengine.physics.cell_blocks import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    Blocks,
    are_blocks,
    filled_cells,
    get_cell,
    paste,
    renumbered,
    room_for,
)
from pyengine.physics.grid import GridCollider
from pyengine.tilemap.arguments import plain_properties
from pyengine.tilemap.editions import Renumbering, is_edition
from pyengine.tilemap.solids import Solidity, define_tile
from pyengine.tilemap.source import MapFile
from pyengine.tilemap.tiled import limits
from pyengine.tilemap.tiled.geometry import Affine, turn
from pyengine.tilemap.tiled.model import MapData
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color
from pyengine.values.points import Point, coordinates


@dataclass(frozen=True, slots=True)
class Tile:
    """What a map's tilesets say of a gid."""

    gid: int
    """The number that a cell holds, flips included."""
    tileset: str
    """Its tileset's name."""
    id: int
    """Its number within the tileset."""
    type: str
    """Its class."""
    properties: dict[str, Any] = field(compare=False)
    """The tile's own, from its tileset."""
    flip_x: bool
    """Whether it is mirrored from left to right."""
    flip_y: bool
    """Whether it is mirrored from top to bottom."""
    flip_diagonal: bool
    """Whether its x and y are swapped, before the other flips."""


def describe_tile(data: MapData, gid: int) -> Tile | None:
    if not data.has(gid := _as_gid(gid)):
        return None
    tileset, id = data.tileset_of(gid)
    tile = tileset.tile(id)
    flips = bool(gid & FLIP_X), bool(gid & FLIP_Y), bool(gid & FLIP_DIAGONAL)
    return Tile(gid, tileset.name, id, tile.type, plain_properties(tile.properties, {}), *flips)


class MapDrawable(Drawable):
    """Something drawn from a map's images."""

    _source: MapFile
    _: KW_ONLY
    tint: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Multiplies its colors; white leaves them as they are."""
    parallax_x: float = 1.0
    """How fast it passes as the camera moves sideways: 1 is with the world, 0 is not at all."""
    parallax_y: float = 1.0
    """The same, up and down."""
    _origin_x: float = 0.0
    _origin_y: float = 0.0  # where the camera looks when parallax shifts nothing

    _tint: int = field(default=WHITE, init=False)

    # Each role that src/core/render/tilemap.pyx reads, and the field that plays it.
    __tile_columns__ = ColumnMap(
        source="_source",
        tint="_tint",
        parallax_x="parallax_x",
        parallax_y="parallax_y",
        origin_x="_origin_x",
        origin_y="_origin_y",
    )

    __saved__ = be.tests(_source=be.stock("MapFile"), _edition=lambda v: v is be.ABSENT or is_edition(v))

    def __post_init__(self) -> None:
        if not isinstance(self._source, MapFile):
            raise ArgumentError(f"only a map makes a {type(self).__name__}; call world.load_map(path)")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._source.path.name!r}>"

    def __before_save__(self, attributes: dict[str, Any]) -> None:
        attributes["_edition"] = self._source.value.edition

    def __after_load__(self) -> None:
        if (renumbering := self._take_renumbering()) is not None:
            self._renumber(renumbering)

    def _take_renumbering(self) -> Renumbering | None:
        """Once after a load, if the map's file has changed since the save."""
        edition = getattr(self, "_edition", None)
        if edition is None:
            return None
        remove_attribute(self, "_edition")
        loaded = self._source.value
        return None if loaded.is_as(edition) else loaded.renumbering(edition)

    def _renumber(self, renumbering: Renumbering) -> None:
        """Follow a changed file, if no level has seen to that: the game may have copied or detached it."""

    def _carried(self, renumbering: Renumbering, gid: int) -> int:
        is_dead = numbers_of(self) is None and not is_present(self)  # so it will never be drawn again
        return renumbering.get(gid) if is_dead else renumbering.require(gid, f"a {type(self).__name__}")

    def _checked(self, gid: object) -> int:
        number = _as_gid(gid)
        if number and not self._source.value.data.has(number):
            raise BadValueError(
                f"{self._source.path.name} has no tile with the gid {number}; get one from level.gid(), "
                "or give 0 for none"
            )
        return number


class TileLayer(MapDrawable):
    """A grid of tiles, with its origin on the transform. `layer[column, row]` is a cell's gid, 0 if empty.

    Any cell may be assigned, beyond the map's edges too. Drawing and collision follow at once.
    """

    _blocks: Blocks
    _solid: bool | None
    _one_way: bool
    _: KW_ONLY
    properties: dict[str, Any] = field(default_factory=dict)
    """The layer's own, from the map."""

    __tile_columns__ = MapDrawable.__tile_columns__.plus(blocks="_blocks")

    __saved__ = be.tests(_blocks=are_blocks, _solid=be.maybe(be.flag))

    def __before_save__(self, attributes: dict[str, Any]) -> None:
        if self._is_placed():
            attributes["_blocks"] = {}  # its level saves the edits
        else:
            super().__before_save__(attributes)

    def __saves_grid__(self, grid: GridCollider) -> bool:
        return self._is_placed() and self.entity.get(GridCollider) is grid

    def _is_placed(self) -> bool:
        """Whether it is still a layer of a living level."""
        placement = self._source.value.placement
        return (
            is_present(self)
            and self.entity.id in placement.tile_layers
            and self.entity.get(TileLayer) is self
            and placement.is_live(self._source)
        )

    def _renumber(self, renumbering: Renumbering) -> None:
        self._blocks = renumbered(self._blocks, partial(self._carried, renumbering))

    def __getitem__(self, cell: tuple[int, int], /) -> int:
        return get_cell(self._blocks, *_as_cell(cell))

    def __setitem__(self, cell: tuple[int, int], gid: int, /) -> None:
        self.fill(*_as_cell(cell), 1, 1, gid)

    def fill(self, column: int, row: int, width: int, height: int, gid: int) -> None:
        """Set a rectangle of cells."""
        area = (*_as_cell((column, row)), *_as_cell((width, height)))
        gid = self._checked(gid)
        if min(area[2:]) < 0:
            raise BadValueError(f"{width} x {height} is not a size; give a width and a height of 0 or more")
        if max(map(abs, area)) > limits.COORDINATE or room_for(*area) > limits.CELLS:
            raise RangeError(
                f"a layer's cells lie within {limits.COORDINATE:,} of its origin, and at most "
                f"{limits.CELLS:,} are set at once; {area} is beyond that"
            )
        grid = self.entity.get(GridCollider) if self.entity.alive else None
        if grid is not None:
            define_tile(grid, self._source.value.data, gid, Solidity(self._solid, self._one_way))
            grid.paste(*area[:3], array("I", [gid]) * (area[2] * area[3]))
        paste(self._blocks, *area[:3], gid.to_bytes(4, "little") * (area[2] * area[3]))

    def tile(self, column: int, row: int) -> Tile | None:
        """The tile in a cell, or None."""
        return describe_tile(self._source.value.data, self[column, row])

    def cells(self) -> Iterator[tuple[int, int, int]]:
        """The (column, row, gid) of each cell that has a tile now, by rows. The loop may edit the layer."""
        return iter(sorted(filled_cells(self._blocks), key=lambda cell: (cell[1], cell[0])))

    def cell_at(self, x: float | Point, y: float | None = None) -> tuple[int, int]:
        """The (column, row) under a point of the world. Parallax is ignored."""
        x, y = coordinates("cell_at", x, y)
        pose = self.entity.world_transform
        x, y = turn(-pose.rotation)(x - pose.x, y - pose.y)
        if not (pose.scale_x and pose.scale_y and math.isfinite(x / pose.scale_x + y / pose.scale_y)):
            raise BadValueError("no cell is there; give a finite point, and keep the layer's scale above 0")
        return self._source.value.data.grid.lattice.cell_at(x / pose.scale_x, y / pose.scale_y)

    def center_of(self, column: int, row: int) -> tuple[float, float]:
        """The point of the world in the middle of a cell."""
        pose = self.entity.world_transform
        place = Affine(xx=pose.scale_x, yy=pose.scale_y).then(
            turn(pose.rotation)._replace(x=pose.x, y=pose.y)
        )
        return place(*self._source.value.data.grid.lattice.center(*_as_cell((column, row))))


class ImageLayer(MapDrawable):
    """A map's image layer, with its top left on the transform."""

    _index: int  # among the map's layers
    repeat_x: bool
    """Whether it repeats sideways."""
    repeat_y: bool
    """Whether it repeats up and down."""
    _: KW_ONLY
    properties: dict[str, Any] = field(default_factory=dict)
    """The layer's own, from the map."""

    __tile_columns__ = MapDrawable.__tile_columns__.plus(repeat_x="repeat_x", repeat_y="repeat_y")

    __saved_columns__ = be.tests(_index=lambda index: index >= 0)

    def _renumber(self, renumbering: Renumbering) -> None:
        self._index = renumbering.image_layer(self._index)


class TileSprite(MapDrawable):
    """The picture of a tile object, stretched over a box that is centered on the transform."""

    _gid: int
    width: float
    """In pixels."""
    height: float
    """In pixels."""

    __tile_columns__ = MapDrawable.__tile_columns__.plus(gid="_gid", width="width", height="height")

    @property
    def gid(self) -> int:
        """The tile that it shows, flips included; 0 for none."""
        return self._gid

    @gid.setter
    def gid(self, gid: int) -> None:
        self._gid = self._checked(gid)

    def _renumber(self, renumbering: Renumbering) -> None:
        self._gid = self._carried(renumbering, self._gid)


def _as_gid(gid: Any) -> int:
    try:
        number = index(gid)
    except TypeError:
        raise ArgumentError(f"{gid!r} is not a gid; give a whole number, or 0 for no tile") from None
    if not 0 <= number < 2**32:
        raise BadValueError(f"{number} is not a gid; get one from level.gid(), or give 0 for no tile")
    return number


def _as_cell(cell: Any) -> tuple[int, int]:
    try:
        column, row = map(index, cell)
    except (TypeError, ValueError):
        raise ArgumentError(
            f"{cell!r} is not a cell; give two whole numbers, which layer.cell_at(x, y) finds for a point"
        ) from None
    return column, row

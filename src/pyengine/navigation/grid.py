"""The grid of free cells and walls over which paths are found."""

from __future__ import annotations

import math
import sys
from array import array
from collections.abc import Iterable, Mapping, Sized
from dataclasses import field
from itertools import islice
from numbers import Real
from operator import index
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

from pyengine._core.navigation.clearance import LIMITS
from pyengine._core.navigation.obstacles import Obstacles
from pyengine._core.navigation.paths import find_path
from pyengine._core.navigation.terrain import Terrain
from pyengine._core.snapshot.registry_state import is_present
from pyengine._core.support.errors import ArgumentError, BadValueError, RangeError, StateError
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs import state_tests as be
from pyengine.ecs.component import Component
from pyengine.ecs.transients import transient
from pyengine.physics.body import Body
from pyengine.physics.cell_blocks import Blocks, are_blocks, get_cell, paste
from pyengine.physics.collider import Collider
from pyengine.physics.rigid_body import RigidBody
from pyengine.values.points import Point, coordinates, is_point

if TYPE_CHECKING:
    from pyengine.tilemap.level import Level

MOST_SIDE, MOST_CELLS = LIMITS
_MOST_COSTS = 255
_LEAST_COST, _GREATEST_COST = 0.001, 1000.0
_LEAST_CELL_SIZE, _GREATEST_CELL_SIZE = 0.01, 1e6


class _Cache:
    """A grid's `Terrain`, and the state that it was last told of. A restore may change any of that."""

    def __init__(self, layout: tuple[Any, ...], terrain: Terrain) -> None:
        self.layout, self.terrain = layout, terrain
        self.blocks: Blocks = {}
        self.source: object = None
        self.obstacles: Obstacles | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # a copy of the grid makes its own


def _are_costs(value: Any) -> bool:
    return be.many(tuple, be.row(be.whole, be.number))(value) and _is_valid(lambda: _as_costs(dict(value)))


def _is_size(value: Any) -> bool:
    return be.row(be.whole, be.whole)(value) and _is_valid(lambda: check_size(*value))


def _is_valid(check: Any) -> bool:
    try:
        check()
    except (ArgumentError, BadValueError):
        return False
    return True


class NavGrid(Component):
    """A grid to find paths on. The top left of cell (0, 0) is at the entity's world position.

    A cell is a whole number: 0 is free, and any other is a wall unless `costs` gives it a cost. Give either
    `rows` of cells, or a `size` of (columns, rows) for a free grid. `grid[column, row]` reads and writes a
    cell.
    """

    cell_width: float
    """In pixels."""
    cell_height: float
    """In pixels."""
    solids: bool = False
    """Whether a cell is also a wall while a solid collider overlaps it. Bodies and agents do not count."""
    mask: int = -1
    """The layers of the solids that it follows; by default, all."""

    _size: tuple[int, int] = field(default=(1, 1), init=False, repr=False)
    _blocks: Blocks = field(default_factory=dict, init=False, repr=False)
    _costs: tuple[tuple[int, float], ...] = field(default=(), init=False, repr=False)
    _outline: str = field(default="", init=False, repr=False)  # of its parent's map, if it was fitted to that
    _fitted_to: tuple[Any, str] | None = transient()  # the map that was last looked at, and its outline
    _cache: _Cache | None = transient()

    __saved__ = be.tests(_size=_is_size, _blocks=are_blocks, _costs=_are_costs, _outline=be.text)

    def __init__(
        self,
        cell_width: float,
        cell_height: float,
        rows: Iterable[Iterable[int]] | None = None,
        *,
        size: tuple[int, int] | None = None,
        costs: Mapping[int, float] | None = None,
        solids: bool = False,
        mask: int = -1,
        enabled: bool = True,
    ) -> None:
        self.cell_width, self.cell_height, self.solids, self.mask = cell_width, cell_height, solids, mask
        self.enabled = enabled
        self._check_cells()
        self.costs = {} if costs is None else costs
        if (rows is None) == (size is None):
            raise ArgumentError("NavGrid() needs either rows of cells or size=(columns, rows), and not both")
        if rows is None:
            self._size = check_size(*_as_pair("NavGrid()'s size", size))
        else:
            columns, cells = _read_rows(rows)
            self._size = check_size(columns, len(cells) // max(columns, 1))
            self._paste(0, 0, columns, cells)

    @classmethod
    def from_level(
        cls,
        level: Level,
        cell_width: float | None = None,
        cell_height: float | None = None,
        *,
        costs: Mapping[int, float] | None = None,
        mask: int = -1,
    ) -> Self:
        """Spawn a grid that covers a level and follows its solids, and is destroyed with it.

        By default a cell is one tile. If any solid is not a whole square tile, a tile has 4 by 4 cells.
        """
        from pyengine.navigation.levels import spawn_grid

        return spawn_grid(cls, level, cell_width, cell_height, costs, mask)

    @property
    def size(self) -> tuple[int, int]:
        """How many columns and rows it has."""
        self._fit()
        return self._size

    @property
    def costs(self) -> Mapping[int, float]:
        """For a cell's number, its cost to cross, where a free cell's is 1. Assign a dict to change it."""
        return MappingProxyType(dict(self._costs))

    @costs.setter
    def costs(self, costs: Mapping[int, float]) -> None:
        self._costs = _as_costs(costs)

    def __getitem__(self, place: tuple[int, int]) -> int:
        """The number in the cell at (column, row). It does not show solids, as `is_open` does."""
        column, row = _as_pair("a NavGrid's index", place)
        self._check_area(column, row, 1, 1)
        return get_cell(self._blocks, column, row)

    def __setitem__(self, place: tuple[int, int], cell: int) -> None:
        self.fill(*_as_pair("a NavGrid's index", place), 1, 1, cell)

    def fill(self, column: int, row: int, width: int, height: int, cell: int) -> None:
        """Set a rectangle of cells, which must lie within the grid."""
        column, row = _as_pair("fill()'s column and row", (column, row))
        width, height = _as_pair("fill()'s width and height", (width, height))
        self._check_area(column, row, width, height)
        self._paste(column, row, width, _as_cells([cell]) * (width * height))

    def cell_at(self, x: float | Point, y: float | None = None) -> tuple[int, int]:
        """The (column, row) of the cell that a point of the world is in, which may be outside the grid."""
        (x, y), (left, top) = as_point("cell_at()", coordinates("cell_at", x, y)), self._origin()
        self._check_cells()
        return math.floor((x - left) / self.cell_width), math.floor((y - top) / self.cell_height)

    def center_of(self, column: int, row: int) -> Vec2:
        """The point of the world at the middle of a cell."""
        (column, row), (left, top) = _as_pair("center_of()'s column and row", (column, row)), self._origin()
        return Vec2(left + (column + 0.5) * self.cell_width, top + (row + 0.5) * self.cell_height)

    def is_open(self, x: float | Point, y: float | None = None) -> bool:
        """Whether a point of the world is in a cell of the grid that paths can go through."""
        x, y = as_point("is_open()", coordinates("is_open", x, y))
        return self._synced().is_open(x, y)

    def path(
        self, start: Point, goal: Point, smooth: bool = True, *, radius: float = 0.0
    ) -> list[Vec2] | None:
        """Points of the world from `start` to `goal`, or None if there is no way for a walker of that radius.

        Unsmoothed, it goes through the centers of cells by the cheapest way in eight directions, and cuts no
        corner. Smoothing leaves out the points that a straight line can skip at no greater cost.
        """
        ends = *as_point("path()'s start", start), *as_point("path()'s goal", goal)
        if not isinstance(radius, float | int | Real):
            raise ArgumentError(f"path() got {radius!r} for radius; give it a number")
        if not 0 <= radius < math.inf:
            raise BadValueError(f"path() got {radius} for radius; give it a finite number, 0 or more")
        return find_path(self._synced(), *ends, radius, bool(smooth))

    def _synced(self) -> Terrain:
        """The native form of the grid, brought up to date."""
        origin = self._origin()
        cache, layout = self._cache, (self._size, self.cell_width, self.cell_height, self._costs)
        if cache is None or cache.layout != layout:
            self._check_cells()
            passable = {
                cell: cost for cell, cost in ({0: 1.0} | dict(self._costs)).items() if cost < math.inf
            }
            costs = tuple(sorted(set(passable.values()))) or (1.0,)
            ranks = {cell: costs.index(cost) for cell, cost in passable.items()}
            terrain = Terrain(*self._size, self.cell_width, self.cell_height, costs, ranks)
            cache = self._cache = _Cache(layout, terrain)
        if cache.blocks != self._blocks:  # quick, since an unchanged block is the same object
            for key in cache.blocks | self._blocks:
                if cache.blocks.get(key) != self._blocks.get(key):
                    cache.terrain.set_block(*key, self._blocks.get(key))
            cache.blocks = dict(self._blocks)
        if self.solids and not is_present(self):
            raise StateError("a NavGrid with solids=True must be in a world to follow them; spawn it first")
        source = (self.world, self.mask) if self.solids else None
        if source != cache.source:
            cache.obstacles, cache.source = source and self._obstacles(), source
        cache.terrain.place(*origin, cache.obstacles)
        return cache.terrain

    def _obstacles(self) -> Obstacles:
        from pyengine.navigation.agent import NavAgent

        return Obstacles(self.world, Collider, (Body, RigidBody, NavAgent), self.mask)

    def _fit(self) -> None:
        """Follow its level's map, if a reload or a patch has resized that."""
        if self._outline and is_present(self):
            from pyengine.navigation.levels import refit

            refit(self)

    def _origin(self) -> tuple[float, float]:
        if not is_present(self):
            return 0.0, 0.0
        self._fit()
        place = self.entity.world_transform
        if not (math.isfinite(place.x) and math.isfinite(place.y)):
            raise BadValueError(f"the NavGrid on {self.entity!r} is at ({place.x}, {place.y}); move it back")
        return place.x, place.y

    def _paste(self, column: int, row: int, width: int, cells: array[int]) -> None:
        if sys.byteorder == "big":
            cells.byteswap()
        paste(self._blocks, column, row, width, cells.tobytes())

    def _check_cells(self) -> None:
        check_cell_size(self.cell_width, self.cell_height)

    def _check_area(self, column: int, row: int, width: int, height: int) -> None:
        columns, rows = self.size
        if min(column, row, width, height) < 0 or column + width > columns or row + height > rows:
            area = "" if width == height == 1 else f"{width} by {height} cells from "
            raise BadValueError(f"{area}({column}, {row}) is not within the grid's {columns} by {rows} cells")

    def __repr__(self) -> str:
        columns, rows = self._size
        return f"<{type(self).__name__} of {columns} by {rows} cells>"


def as_point(what: str, point: object) -> tuple[float, float]:
    if not is_point(point) or not all(
        isinstance(number, float | int | Real) for number in (point[0], point[1])
    ):
        raise ArgumentError(f"{what}: {point!r} is not a point; give a Vec2 or a pair of numbers")
    x, y = float(point[0]), float(point[1])
    if not (math.isfinite(x) and math.isfinite(y)):
        raise BadValueError(f"{what}: ({x}, {y}) cannot be used; give finite numbers")
    return x, y


def check_cell_size(width: float, height: float) -> None:
    if not all(isinstance(side, float | int | Real) for side in (width, height)):
        raise ArgumentError(f"a NavGrid's cells are {width!r} by {height!r}; give two numbers of pixels")
    if not (
        _LEAST_CELL_SIZE <= width <= _GREATEST_CELL_SIZE and _LEAST_CELL_SIZE <= height <= _GREATEST_CELL_SIZE
    ):
        raise RangeError(
            f"a NavGrid's cells are {width} by {height}; "
            f"give sizes from {_LEAST_CELL_SIZE} to {_GREATEST_CELL_SIZE:,.0f} pixels"
        )


def _as_pair(what: str, pair: Any) -> tuple[int, int]:
    try:
        first, second = pair
        return index(first), index(second)
    except (TypeError, ValueError):
        raise ArgumentError(f"{what} must be two whole numbers, not {pair!r}") from None


def check_size(columns: int, rows: int) -> tuple[int, int]:
    if columns < 1 or rows < 1:
        raise BadValueError(f"a NavGrid of {columns} by {rows} cells is empty; give it at least one cell")
    if max(columns, rows) > MOST_SIDE or columns * rows > MOST_CELLS:
        raise RangeError(
            f"a NavGrid has at most {MOST_CELLS:,} cells, and {MOST_SIDE:,} on a side, but this one has at "
            f"least {columns:,} by {rows:,}; use larger cells, or several grids"
        )
    return columns, rows


def _read_rows(rows: Iterable[Iterable[int]]) -> tuple[int, array[int]]:
    """The number of columns, and all the cells. Too many are refused before they are read, where possible."""
    if not isinstance(rows, Iterable):
        raise ArgumentError(f"NavGrid() got {rows!r} for rows; give it lists of whole numbers")
    cells, columns = array("I"), 0
    promised = len(rows) if isinstance(rows, Sized) else 0
    for number, row in enumerate(rows):
        if isinstance(row, str) or not isinstance(row, Iterable):
            raise ArgumentError(f"a NavGrid's row {number} is {row!r:.40}; give it a list of whole numbers")
        if isinstance(row, Sized):
            check_size(max(len(row), 1), max(promised, number + 1))
        # tolist() is numpy's quick way, and gives its bools as Python's, which are whole numbers.
        line = _as_cells(row.tolist() if hasattr(row, "tolist") else list(islice(row, MOST_SIDE + 1)))
        if number and len(line) != columns:
            raise BadValueError(f"a NavGrid's row {number} has {len(line)} cells, but row 0 has {columns}")
        columns, _ = check_size(len(line), max(promised, number + 1))
        cells += line
    return columns, cells


def _as_cells(cells: list[int]) -> array[int]:
    try:
        return array("I", cells)
    except TypeError as error:
        raise ArgumentError(f"a NavGrid's cells are whole numbers, but {error}") from None
    except OverflowError:
        raise BadValueError("a NavGrid's cell is out of range; give numbers from 0 to 2**32 - 1") from None


def _as_costs(costs: Mapping[int, float]) -> tuple[tuple[int, float], ...]:
    if not isinstance(costs, Mapping) or not all(isinstance(cost, Real) for cost in costs.values()):
        raise ArgumentError(f"a NavGrid's costs are {costs!r}; give a dict from a cell's number to its cost")
    checked = dict(zip(_as_cells(list(costs)), map(float, costs.values()), strict=True))
    for cell, cost in checked.items():
        if not (_LEAST_COST <= cost <= _GREATEST_COST or cost == math.inf):
            raise RangeError(
                f"a NavGrid's cell {cell} costs {cost}; give a cost from {_LEAST_COST} to "
                f"{_GREATEST_COST:,.0f}, or math.inf for a wall"
            )
    if len(set(({0: 1.0} | checked).values()) - {math.inf}) > _MOST_COSTS:
        raise RangeError(f"a NavGrid has at most {_MOST_COSTS} different costs; round them")
    return tuple(sorted(checked.items()))

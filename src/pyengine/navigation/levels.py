"""Fitting a navigation grid to a Tiled level."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, TypeVar

from pyengine._core.support.errors import ArgumentError
from pyengine.ecs.component import Transform
from pyengine.navigation.grid import MOST_CELLS, MOST_SIDE, NavGrid, check_cell_size, check_size
from pyengine.physics.body import Body
from pyengine.physics.cell_blocks import filled_cells
from pyengine.physics.collider import Collider
from pyengine.physics.grid import GridCollider
from pyengine.tilemap.level import Level

if TYPE_CHECKING:
    from pyengine.tilemap.tiled.model import MapData

_Grid = TypeVar("_Grid", bound=NavGrid)
_OFF_THE_MAP = 2**32 - 1  # the number of a wall that is no cell of the game's


def spawn_grid(
    cls: type[_Grid],
    level: Level,
    width: float | None,
    height: float | None,
    costs: Mapping[int, float] | None,
    mask: int,
) -> _Grid:
    if not isinstance(level, Level):
        raise ArgumentError(f"from_level() got {level!r}; give it what world.load_map() returns")
    data = level._source.value.data
    left, top, right, bottom = data.bounds()
    if width is None and height is None:
        width, height = _usual_cell(level, right - left, bottom - top)
    width, height = (height if width is None else width), (width if height is None else height)
    assert width is not None and height is not None
    check_cell_size(width, height)
    grid = cls(width, height, size=(1, 1), costs=costs, solids=True, mask=mask)
    _cover(grid, data, 0, 0)
    level.world.spawn(Transform(left, top), grid, parent=level.entity)
    return grid


def refit(grid: NavGrid) -> None:
    """Cover the parent's map afresh if its outline has changed. The game's own cells stay where they are."""
    parent = grid.entity.parent
    level = None if parent is None else parent.get(Level)
    if level is None:
        return
    data = level._source.value.data
    if grid._fitted_to is None or grid._fitted_to[0] is not data:
        grid._fitted_to = data, _outline_of(data)
    if grid._outline != grid._fitted_to[1]:
        left, top, *_ = data.bounds()
        grid._check_cells()
        column = round((grid.transform.x - left) / grid.cell_width)
        row = round((grid.transform.y - top) / grid.cell_height)
        _cover(grid, data, column, row)
        grid.transform.position = left, top


def _outline_of(data: MapData) -> str:
    return " ".join(map(str, (*data.cell_bounds(), *data.grid.lattice)))


def _cover(grid: NavGrid, data: MapData, shift_x: int, shift_y: int) -> None:
    left, top, right, bottom = data.bounds()
    spans = (right - left) / grid.cell_width, (bottom - top) / grid.cell_height
    columns, rows = check_size(*(max(math.ceil(span), 1) for span in spans))
    kept = [
        (x + shift_x, y + shift_y, cell) for x, y, cell in filled_cells(grid._blocks) if cell != _OFF_THE_MAP
    ]
    grid._size, grid._blocks, grid._outline = (columns, rows), {}, _outline_of(data)
    for column, row, cell in kept:
        if 0 <= column < columns and 0 <= row < rows:
            grid[column, row] = cell
    if data.grid.orientation != "orthogonal":
        for column, row, count in _runs_off_the_map(data, grid):
            grid.fill(column, row, count, 1, _OFF_THE_MAP)


def _usual_cell(level: Level, across: float, down: float) -> tuple[float, float]:
    """A tile, or a fraction of one if whole tiles would close the gaps between the level's solids."""
    width, height = level.tile_size
    for parts in () if _has_only_whole_tiles(level) else (4, 2):
        columns, rows = math.ceil(across / width * parts), math.ceil(down / height * parts)
        if max(columns, rows) <= MOST_SIDE and columns * rows <= MOST_CELLS:
            return width / parts, height / parts
    return width, height


def _has_only_whole_tiles(level: Level) -> bool:
    if level._source.value.data.grid.orientation != "orthogonal":
        return False
    (width, height), bounds = level.tile_size, level.bounds
    for entity in level.entities:
        collider, place = entity.get(Collider), entity.world_transform
        if collider is None or Body in entity or not (collider.solid or collider.one_way):
            continue
        x, y = place.x - bounds.left, place.y - bounds.top
        if isinstance(collider, GridCollider):
            parts = [part for part in collider._defined_shapes() if part.solid or part.one_way]
            boxes = [(part.shape, part.left, part.top, part.right, part.bottom) for part in parts]
        else:
            half_x, half_y = collider.width / 2, collider.height / 2
            boxes = [(collider.shape, -half_x, -half_y, half_x, half_y)]
        for shape, left, top, right, bottom in boxes:
            offsets = (x + left) % width, (x + right) % width, (y + top) % height, (y + bottom) % height
            if shape != "box" or any(offsets) or left == right or top == bottom:
                return False
    return True


def _runs_off_the_map(data: MapData, grid: NavGrid) -> Iterator[tuple[int, int, int]]:
    """The (column, row, count) of the cells that are in the map's bounds but on none of its tiles."""
    (left, top, *_), lattice = data.bounds(), data.grid.lattice
    first_column, first_row, across, down = data.cell_bounds()
    columns, rows = grid.size

    def is_on(column: int, row: int) -> bool:
        for dx, dy in ((0.01, 0.01), (0.99, 0.01), (0.01, 0.99), (0.99, 0.99), (0.5, 0.5)):
            x, y = lattice.cell_at(
                left + (column + dx) * grid.cell_width, top + (row + dy) * grid.cell_height
            )
            if 0 <= x - first_column < across and 0 <= y - first_row < down:
                return True
        return False

    def ends(row: int, middle: int) -> Iterator[tuple[int, int, int]]:
        """For a row that is on the map for one stretch, which includes the column `middle`."""
        yield 0, row, _first(range(middle), lambda column: is_on(column, row))
        count = _first(range(columns - 1, middle, -1), lambda column: is_on(column, row))
        yield columns - count, row, count

    band = math.ceil(lattice.box[1] / grid.cell_height) + 1
    for row in range(rows):
        if data.grid.orientation == "isometric":  # along the line from the top corner to the bottom one
            share = (down + (across - down) * (row + 0.5) / rows) / (across + down)
            yield from ends(row, min(int(share * columns), columns - 1))
        elif band <= row < rows - band:
            yield from ends(row, columns // 2)
        else:  # the jagged top and bottom
            yield from ((column, row, 1) for column in range(columns) if not is_on(column, row))


def _first(columns: range, test: Callable[[int], bool]) -> int:
    """How many come before the first that passes, given that all later ones pass too."""
    return bisect_left(columns, True, key=test)

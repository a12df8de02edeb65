"""Noticing that a map was resized leftwards or upwards, which renumbers its cells and moves its objects.

Tiled does not record that. So a save keeps a few landmarks, cells on either side of a change of tile, and the
positions of the objects. `find_shift` looks for the one offset that explains where they are now. The level's
origin is then moved the other way, so all that the game has placed in the world stays on the same ground.
"""

import math
import struct
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from pyengine._core.ecs.entity import Entity
from pyengine.ecs import state_tests as be
from pyengine.physics.cell_blocks import SIDE, Blocks, get_cell, gids_of
from pyengine.tilemap.editions import is_count
from pyengine.tilemap.matching import Mark, Part
from pyengine.tilemap.tiled.geometry import turn
from pyengine.tilemap.tiled.grid import Grid
from pyengine.tilemap.tiled.model import MapData, Point

Survey: TypeAlias = tuple[int, int, bytes]
"""A map's columns and rows, and its landmarks."""

_Cell: TypeAlias = tuple[int, int]

_LANDMARK = struct.Struct("<IiiI")  # its layer's index among the parts, its column, its row and its gid
_MOST_PAIRS = 48
_MOST_BLOCKS = 12
_MOST_TRIED = 24  # offsets along an axis from each end of the range that a new size allows


class Shift(NamedTuple):
    """How far a map's old contents have moved within it."""

    cells: _Cell = (0, 0)
    objects: Point = (0.0, 0.0)  # in the file's coordinates
    pixels: Point = (0.0, 0.0)


def survey_of(data: MapData, parts: Sequence[Part]) -> Survey:
    blocks = [
        (index, key)
        for index, part in enumerate(parts)
        if part.item is None
        for key in sorted(part.layer.blocks)
    ]
    chosen, landmarks = _evenly(blocks, _MOST_BLOCKS), []
    for index, key in chosen:
        cells = parts[index].layer.blocks
        for pair in _evenly(list(_changes(cells, key)), _MOST_PAIRS // len(chosen)):
            inside = (cell for cell in pair if _holds(data, *cell))  # a patch may paint what is beyond
            landmarks += [_LANDMARK.pack(index, *cell, get_cell(cells, *cell)) for cell in inside]
    return data.grid.columns, data.grid.rows, b"".join(dict.fromkeys(landmarks))


def is_survey(value: Any) -> bool:
    """Whether something from a save is of the type `Survey`."""
    sizes = range(0, 2 * _MOST_PAIRS * _LANDMARK.size + 1, _LANDMARK.size)
    return be.row(is_count, is_count, be.a(bytes))(value) and len(value[2]) in sizes


def find_shift(
    survey: Survey,
    old: Sequence[Mark],
    new: Mapping[int, Part],
    data: MapData,
    renumber: Callable[[int], int],
) -> Shift:
    """`new` has the present part for an index in `old`. Without clear evidence, no cell has moved."""
    grid = data.grid
    landmarks = [
        (new[index].layer.blocks, column, row, gid and renumber(gid))
        for index, column, row, gid in _LANDMARK.iter_unpack(survey[2])
        if index in new
    ]
    moves = Counter(
        _rounded((part.item.x - old[index].x, part.item.y - old[index].y))
        for index, part in new.items()
        if part.item is not None
    )

    def misses(cell: _Cell, most: float) -> float:
        """How many landmarks are not there. Those that were cropped away do not count, unless many were."""
        wrong = lost = 0
        for blocks, column, row, gid in landmarks:
            x, y = column + cell[0], row + cell[1]
            if get_cell(blocks, x, y) != gid:
                lost += 1
                wrong += _holds(data, x, y)
                if lost > most:
                    return math.inf
        return wrong

    def followers(cell: _Cell) -> int:
        return moves[_rounded(_object_step(grid, cell))]

    growth = grid.columns - survey[0], grid.rows - survey[1]
    likeliest = [cell for move, _ in moves.most_common(2) for cell in _cells_near(grid, move)]
    best, unmoved, fewest = (0, 0), misses((0, 0), math.inf), math.inf
    for cell in (*likeliest, *product(_offsets(growth[0]), _offsets(growth[1]))):
        if (gain := followers(cell) - followers((0, 0))) < 0:
            continue
        suits_size = all(min(size, 0) <= at <= max(size, 0) for at, size in zip(cell, growth, strict=True))
        has_most_objects = gain > 0 and followers(cell) > max(moves.total() / 2, 1)
        count = misses(cell, math.inf if suits_size and has_most_objects else len(landmarks) / 3)
        if not suits_size:  # one side was cropped and the other extended, or everything was moved
            is_clear = 3 * count < unmoved and (has_most_objects or (gain > 0 and any(growth)))
        elif has_most_objects:
            is_clear = count <= 3 * unmoved
        else:
            is_clear = 3 * count < unmoved or (gain > 0 and count <= unmoved)
        if is_clear and count < fewest:
            best, fewest = cell, count
    # An isometric map's origin also moves when rows are added at the bottom.
    before, after = replace(grid, rows=survey[1]).lattice.corner(0, 0), grid.lattice.corner(*best)
    return Shift(best, _object_step(grid, best), (after[0] - before[0], after[1] - before[1]))


def move_origin(entity: Entity, pixels: Point) -> None:
    """Move an entity's origin back by so many of its own pixels, and leave its children where they are."""
    if entity.alive and any(pixels):
        transform = entity.transform
        x, y = turn(transform.rotation)(pixels[0] * transform.scale_x, pixels[1] * transform.scale_y)
        transform.x, transform.y = transform.x - x, transform.y - y
        for child in entity.children:
            child.transform.x += pixels[0]
            child.transform.y += pixels[1]


def _holds(data: MapData, column: int, row: int) -> bool:
    return data.infinite or (0 <= column < data.grid.columns and 0 <= row < data.grid.rows)


def _evenly(items: list[Any], most: int) -> list[Any]:
    return (
        items
        if len(items) <= most
        else [items[(2 * at + 1) * len(items) // (2 * most)] for at in range(most)]
    )


def _changes(blocks: Blocks, key: _Cell) -> Iterator[tuple[_Cell, _Cell]]:
    """The pairs of neighbours in a block, or just before it, that differ."""
    gids = gids_of(blocks[key])
    for index, gid in enumerate(gids):
        y, x = divmod(index, SIDE)
        column, row = key[0] * SIDE + x, key[1] * SIDE + y
        if gid != (gids[index - 1] if x else get_cell(blocks, column - 1, row)):
            yield (column - 1, row), (column, row)
        if gid != (gids[index - SIDE] if y else get_cell(blocks, column, row - 1)):
            yield (column, row - 1), (column, row)


def _offsets(growth: int) -> Iterable[int]:
    """Those that a change of size allows along an axis; for a great change, the ends and the middle."""
    whole = range(min(growth, 0), max(growth, 0) + 1)
    middle = len(whole) // 2
    return sorted({*whole[:_MOST_TRIED], *whole[-_MOST_TRIED:], *whole[middle - 1 : middle + 1]}, key=abs)


def _object_step(grid: Grid, cell: _Cell) -> Point:
    """How far Tiled moves the objects when it moves the cells by so many."""
    if grid.orientation == "isometric":
        return cell[0] * grid.tile_height, cell[1] * grid.tile_height
    first, last = grid.lattice.corner(-cell[0], -cell[1]), grid.lattice.corner(0, 0)
    return last[0] - first[0], last[1] - first[1]


def _cells_near(grid: Grid, move: Point) -> Iterable[_Cell]:
    x, y = (distance / size for distance, size in zip(move, _pitch(grid), strict=True))
    return product((math.floor(x), math.ceil(x)), (math.floor(y), math.ceil(y)))


def _pitch(grid: Grid) -> Point:
    if grid.orientation == "isometric":
        return grid.tile_height, grid.tile_height
    return grid.lattice.across[0], grid.lattice.down[1]


def _rounded(move: Point) -> Point:
    """Tiled saves positions to six figures."""
    return (round(move[0], 0), round(move[1], 0)) if math.isfinite(move[0] + move[1]) else (0.5, 0.5)

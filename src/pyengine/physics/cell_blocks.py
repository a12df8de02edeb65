"""A tile layer's cells, kept in square blocks so that empty land costs nothing, however far it reaches."""

import struct
from array import array
from collections.abc import Iterator
from typing import TypeAlias

from pyengine.ecs import state_tests as be

FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
TILE_BITS = TURN_120 - 1

SIDE = 32

Blocks: TypeAlias = dict[tuple[int, int], bytes]
"""By (column // SIDE, row // SIDE), rows of little-endian gids. An edit replaces a block, so copies share."""

_EMPTY = bytes(4 * SIDE * SIDE)
_BLOCK = struct.Struct(f"<{SIDE * SIDE}I")


def get_cell(blocks: Blocks, column: int, row: int) -> int:
    start = 4 * (row % SIDE * SIDE + column % SIDE)
    return int.from_bytes(blocks.get((column // SIDE, row // SIDE), _EMPTY)[start : start + 4], "little")


def paste(blocks: Blocks, column: int, row: int, width: int, data: bytes) -> None:
    """Overwrite a rectangle with rows of little-endian gids."""
    height = len(data) // (4 * width) if width else 0
    for x, y in blocks_under(column, row, width, height):
        block = bytearray(blocks.get((x, y), _EMPTY))
        left, right = max(column, x * SIDE), min(column + width, (x + 1) * SIDE)
        size = 4 * (right - left)
        for line in range(max(row, y * SIDE), min(row + height, (y + 1) * SIDE)):
            source = 4 * ((line - row) * width + left - column)
            target = 4 * (line % SIDE * SIDE + left % SIDE)
            block[target : target + size] = data[source : source + size]
        if block == _EMPTY:
            blocks.pop((x, y), None)
        else:
            blocks[x, y] = bytes(block)


def blocks_under(column: int, row: int, width: int, height: int) -> Iterator[tuple[int, int]]:
    for y in _span(row, height):
        for x in _span(column, width):
            yield x, y


def room_for(column: int, row: int, width: int, height: int) -> int:
    """How many cells the blocks under a rectangle hold."""
    return len(_span(column, width)) * len(_span(row, height)) * SIDE * SIDE


def gids_of(block: bytes) -> tuple[int, ...]:
    return _BLOCK.unpack(block)


def distinct_gids(blocks: Blocks) -> set[int]:
    found: set[int] = set()
    for block in set(blocks.values()):
        found.update(gids_of(block))
    return found - {0}


def count_filled(blocks: Blocks) -> int:
    return sum(SIDE * SIDE - array("I", block).count(0) for block in blocks.values())


def filled_cells(blocks: Blocks) -> Iterator[tuple[int, int, int]]:
    """The (column, row, gid) of each cell that is not empty, a block at a time."""
    for (x, y), block in sorted(blocks.items()):
        for index, gid in enumerate(gids_of(block)):
            if gid:
                yield x * SIDE + index % SIDE, y * SIDE + index // SIDE, gid


def extent(blocks: Blocks) -> tuple[int, int, int, int] | None:
    """The (column, row, width, height) of the least rectangle that holds every tile."""
    if not blocks:
        return None
    xs, ys = zip(*blocks, strict=True)
    edge_x, edge_y = (min(xs), max(xs)), (min(ys), max(ys))
    rim = {(x, y): block for (x, y), block in blocks.items() if x in edge_x or y in edge_y}
    columns, rows, _ = zip(*filled_cells(rim), strict=True)
    return min(columns), min(rows), max(columns) - min(columns) + 1, max(rows) - min(rows) + 1


def _span(first: int, count: int) -> range:
    return range(first // SIDE, (first + count - 1) // SIDE + 1) if count else range(0)


def are_blocks(value: object) -> bool:
    """Whether something from a save is of the type `Blocks`."""
    test = be.table(
        be.row(be.whole, be.whole), lambda block: type(block) is bytes and len(block) == len(_EMPTY)
    )
    return test(value)

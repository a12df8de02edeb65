"""A tile layer's cells, kept in square blocks so that empty land costs nothing, however far it reaches."""

import struct
from array import array
from collections.abc import Callable, Iterator
from itertools import compress
from operator import ne
from typing import Any, TypeAlias

from pyengine.ecs import state_tests as be

FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
TILE_BITS = TURN_120 - 1

SIDE = 32

Blocks: TypeAlias = dict[tuple[int, int], bytes]
"""By (column // SIDE, row // SIDE), rows of little-endian gids. An edit replaces a block, so copies share."""

Edits: TypeAlias = tuple[tuple[tuple[int, int, bytes, bytes], ...], tuple[tuple[int, int], ...]]
"""For each block that differs: its key, a byte for each cell that is 1 if it differs, and those cells' gids.
Then the keys that go to the end of the dict, whose order a digest includes."""

_FURTHEST_BLOCK = (1 << 31) // SIDE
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


def renumbered(blocks: Blocks, renumber: Callable[[int], int]) -> Blocks:
    """A copy with other gids. `renumber` is asked once about each gid but 0."""
    table = {0: 0} | {gid: renumber(gid) for gid in sorted(distinct_gids(blocks))}
    if all(old == new for old, new in table.items()):
        return dict(blocks)
    made = {key: _BLOCK.pack(*map(table.__getitem__, gids_of(block))) for key, block in blocks.items()}
    return {key: block for key, block in made.items() if block != _EMPTY}


def edits_between(before: Blocks, after: Blocks) -> Edits:
    """What `with_edits` needs to make `after` from `before`, with its blocks in the same order."""
    places = {key: place for place, key in enumerate(before)}
    keys, in_order, last = list(after), 0, -1
    while in_order < len(keys) and places.get(keys[in_order], -1) > last:
        last, in_order = places[keys[in_order]], in_order + 1
    changes = []
    for key in before | after:
        if (old := before.get(key, _EMPTY)) != (new := after.get(key, _EMPTY)):
            gids = gids_of(new)
            mask = bytes(map(ne, gids_of(old), gids))
            changes.append((*key, mask, _packed(list(compress(gids, mask)))))
    return tuple(changes), tuple(keys[in_order:])


def with_edits(blocks: Blocks, edits: Edits) -> Blocks:
    """A copy in which the edited cells are overwritten."""
    made = dict(blocks)
    for x, y, mask, values in edits[0]:
        gids = list(gids_of(made.get((x, y), _EMPTY)))
        for index, gid in zip(compress(range(SIDE * SIDE), mask), _unpacked(values), strict=True):
            gids[index] = gid
        made[x, y] = _BLOCK.pack(*gids)
        if made[x, y] == _EMPTY:
            del made[x, y]
    for key in edits[1]:
        if key in made:
            made[key] = made.pop(key)
    return made


def edited_cells(edits: Edits) -> Iterator[tuple[int, int, int]]:
    """The (column, row, gid) of each edit, a block at a time. An erased cell's gid is 0."""
    for x, y, mask, values in edits[0]:
        for index, gid in zip(compress(range(SIDE * SIDE), mask), _unpacked(values), strict=True):
            yield x * SIDE + index % SIDE, y * SIDE + index // SIDE, gid


def edited_gids(edits: Edits) -> set[int]:
    return {gid for *_, values in edits[0] for gid in _unpacked(values)} - {0}


def renumbered_edits(edits: Edits, renumber: Callable[[int], int]) -> Edits:
    """As `renumbered`."""
    table = {0: 0} | {gid: renumber(gid) for gid in sorted(edited_gids(edits))}
    changes = (
        (x, y, mask, _packed([table[gid] for gid in _unpacked(values)])) for x, y, mask, values in edits[0]
    )
    return tuple(changes), edits[1]


def shifted_edits(edits: Edits, columns: int, rows: int) -> Edits:
    """The same edits, so many cells further right and down."""
    if not (columns or rows):
        return edits
    blocks: dict[tuple[int, int], dict[int, int]] = {}
    for column, row, gid in edited_cells(edits):
        (x, across), (y, down) = divmod(column + columns, SIDE), divmod(row + rows, SIDE)
        blocks.setdefault((x, y), {})[down * SIDE + across] = gid
    changes = (
        (*key, bytes(at in cells for at in range(SIDE * SIDE)), _packed([cells[at] for at in sorted(cells)]))
        for key, cells in blocks.items()
    )
    return tuple(changes), ()


def _packed(gids: list[int]) -> bytes:
    return struct.pack(f"<{len(gids)}I", *gids)


def _unpacked(values: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(values) // 4}I", values)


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


def are_edits(value: Any) -> bool:
    """Whether something from a save is of the type `Edits`."""

    def near(number: object) -> bool:
        return type(number) is int and abs(number) <= _FURTHEST_BLOCK

    change = be.row(near, near, be.a(bytes), be.a(bytes))
    return be.row(be.many(tuple, change), be.many(tuple, be.row(near, near)))(value) and all(
        len(mask) == SIDE * SIDE and len(values) == 4 * (len(mask) - mask.count(0))
        for _, _, mask, values in value[0]
    )

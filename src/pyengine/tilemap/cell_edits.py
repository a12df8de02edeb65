"""The game's edits to a tile layer and its grid collider: finding them, and laying them over a file's cells.

The tiles' edits are against the file, and the grid's are against the tiles. So a patch reaches the collision
of every cell but those that the game set in the grid itself.
"""

import contextlib
from itertools import count
from typing import Any

from pyengine._core.support.errors import BadValueError, LimitError
from pyengine.physics.cell_blocks import (
    SIDE,
    Blocks,
    Edits,
    distinct_gids,
    edited_cells,
    edited_gids,
    edits_between,
    gids_of,
    renumbered_edits,
    with_edits,
)
from pyengine.physics.grid import GridCollider
from pyengine.tilemap.editions import Renumbering
from pyengine.tilemap.layers import TileLayer
from pyengine.tilemap.records import CellRecord
from pyengine.tilemap.solids import Solidity, collider_of_layer, define_tile

_NO_EDITS: Edits = (), ()


def find_edits(layer: TileLayer, given: Blocks) -> CellRecord:
    """`given` is the cells that the layer has in its file."""
    loaded, solidity = layer._source.value, _solidity(layer)
    memo = loaded.placement.memo
    if solidity not in memo:  # a grid that only collects the shapes which the file gives to tiles
        memo[solidity] = collider_of_layer(loaded.data, {}, solidity)
    model: GridCollider | None = memo[solidity]
    tiles, grid = edits_between(given, layer._blocks), layer.entity.get(GridCollider)
    if grid is None:
        return CellRecord(tiles, model is not None, None, ())
    if model is None:
        return CellRecord(tiles, False, edits_between({}, grid._blocks), tuple(grid._table))
    for number in grid._table:
        with contextlib.suppress(BadValueError, LimitError):
            define_tile(model, loaded.data, number, solidity)
    defined = tuple(number for number, shapes in grid._table.items() if model._table.get(number) != shapes)
    return CellRecord(tiles, True, edits_between(layer._blocks, grid._blocks), defined)


def restore_cells(layer: TileLayer, given: Blocks, record: CellRecord) -> None:
    """The reverse of `find_edits`, for a file that has not changed."""
    layer._blocks = with_edits(given, record.tiles)
    if record.grid is not None and (grid := layer.entity.get(GridCollider)) is not None:
        _replace_cells(grid, with_edits(layer._blocks if record.collides else {}, record.grid))


def patch_cells(
    layer: TileLayer, given: Blocks, record: CellRecord, renumbering: Renumbering, cell_size: tuple[int, int]
) -> None:
    """The same, for a file that has. `cell_size` is the old edition's."""
    entity, data = layer.entity, layer._source.value.data
    tiles = _carried(record.tiles, renumbering, f"the layer {entity.name!r}")
    layer._blocks = with_edits(given, tiles)
    fresh, grid = collider_of_layer(data, layer._blocks, _solidity(layer)), entity.get(GridCollider)
    if grid is None or record.grid is None:
        if fresh is not None and grid is None and not record.collides:  # else the game removed it
            entity.add(fresh)
        return
    fits = (grid.width, grid.height) == cell_size
    if not record.collides and (fresh is None or not fits):  # the grid is all the game's own
        _replace_cells(grid, with_edits({}, record.grid))
    elif fresh is None and not edited_gids(record.grid):
        entity.remove(type(grid))
    else:
        if fits:
            grid.width, grid.height = data.grid.tile_width, data.grid.tile_height
            if fresh is not None and fresh._lattice != grid._lattice:
                grid._lattice = fresh._lattice
        _rebuild_grid(layer, grid, fresh, record, renumbering)


def _replace_cells(grid: GridCollider, blocks: Blocks) -> None:
    grid._blocks = blocks
    grid._grid_edits += 0  # any write has `world.space` read the grid again, and this one changes no digest


def _carried(edits: Edits, renumbering: Renumbering, user: str) -> Edits:
    def carry(gid: int) -> int:
        if found := renumbering.get(gid):
            return found
        cell = next((column, row) for column, row, other in edited_cells(edits) if other == gid)
        return renumbering.require(gid, f"the game's edit to cell {cell} of {user}")

    return renumbered_edits(edits, carry)


def _rebuild_grid(
    layer: TileLayer, grid: GridCollider, fresh: GridCollider | None, record: CellRecord, tiles: Renumbering
) -> None:
    """In place, so that its other fields stay, as do references to it."""
    data, edits = layer._source.value.data, record.grid or _NO_EDITS
    shapes = {number: grid._table[number] for number in record.defined if number in grid._table}
    numbers = _grid_numbers(layer, record, shapes, tiles)
    edits = renumbered_edits(edits, numbers.__getitem__)
    spread = grid._spread if shapes else (0, 0, 0, 0)
    table, grid._table = grid._table, {} if fresh is None else fresh._table
    grid._spread = spread if fresh is None else _around(spread, fresh._spread)
    for old, new in numbers.items():
        if old in shapes:
            grid._table[new] = shapes[old]
        elif old in table:
            # Where the layer no longer collides, the cells that the game set still do.
            define_tile(
                grid, data, new, Solidity(True, layer._one_way) if fresh is None else _solidity(layer)
            )
    grid._blocks, grid._extent = {}, (0, 0, 0, 0)
    base = {} if fresh is None else fresh._blocks
    for (x, y), block in with_edits(base, edits).items():
        grid.paste(x * SIDE, y * SIDE, SIDE, gids_of(block))
    grid._grid_edits += 1


def _grid_numbers(
    layer: TileLayer, record: CellRecord, shapes: dict[int, bytes], tiles: Renumbering
) -> dict[int, int]:
    """The new number for each that the game has defined in a grid, or put in its cells."""
    numbers, own = {}, []
    for number in sorted(edited_gids(record.grid or _NO_EDITS) | shapes.keys()):
        if not (record.collides and tiles.was_tile(number)) or (number in shapes and not tiles.get(number)):
            own.append(number)
        else:
            user = f"the game's edit to the collider of the layer {layer.entity.name!r}"
            numbers[number] = tiles.require(number, user)
    # One of the game's own stays, unless a tile that is in use has taken it.
    taken = distinct_gids(layer._blocks) | set(numbers.values())
    used = taken | set(own)
    spare = (number for number in count(2**32 - 1, -1) if number not in used)
    return numbers | {number: next(spare) if number in taken else number for number in own}


def _around(first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[float, ...]:
    return *map(min, first[:2], second[:2]), *map(max, first[2:], second[2:])


def _solidity(layer: TileLayer) -> Solidity:
    return Solidity(layer._solid, layer._one_way)

"""Where the cells of a grid lie, whether they are boxes, diamonds or hexagons.

A map's drawing and its collider share one `Lattice`, so they agree. The core repeats `corner`.
"""

import math
from typing import Any, NamedTuple, TypeAlias

from pyengine.ecs import state_tests as be

_Pair: TypeAlias = tuple[float, float]


class Lattice(NamedTuple):
    """A cell's box begins at origin + column * across + row * down, plus `shift` if it is a staggered one.

    The core and the save format rely on the order of these fields.
    """

    origin: _Pair
    across: _Pair
    down: _Pair
    shift: _Pair
    box: _Pair
    staggers_columns: bool = False  # else rows
    staggers_odd: bool = True

    def corner(self, column: int, row: int) -> _Pair:
        """The top left of the box around a cell."""
        origin, across, down, shift, *_ = self
        shifted = (column if self.staggers_columns else row) % 2 == self.staggers_odd
        x, y = (origin[i] + column * across[i] + row * down[i] + shifted * shift[i] for i in (0, 1))
        return x, y

    def center(self, column: int, row: int) -> _Pair:
        x, y = self.corner(column, row)
        return x + self.box[0] / 2, y + self.box[1] / 2

    def outline(self) -> list[_Pair]:
        """The corners of a cell, from the top left of its box. Neighbours share their edges exactly."""
        (width, height), x, y = self.box, self.across[0], self.down[1]
        if self.staggers_columns:
            middle = height / 2
            return [(0, middle), (width - x, 0), (x, 0), (width, middle), (x, height), (width - x, height)]
        middle = width / 2
        return [(middle, 0), (width, height - y), (width, y), (middle, height), (0, y), (0, height - y)]

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """The (column, row) of the cell that a point is in."""
        origin, across, down, shift, (width, height), *_ = self
        if across[1]:  # isometric
            u, v = (x - origin[0]) / width - 0.5, (y - origin[1]) / height
            return math.floor(v + u), math.floor(v - u)
        column, row = math.floor((x - origin[0]) / across[0]), math.floor((y - origin[1]) / down[1])
        if not any(shift):
            return column, row

        def distance(cell: tuple[int, int]) -> float:  # 1 on the cell's outline
            center_x, center_y = self.center(*cell)
            u, v = abs(x - center_x) * 2 / width, abs(y - center_y) * 2 / height
            if self.staggers_columns:
                return max(v, u + 2 * v * (1 - across[0] / width))
            return max(u, v + 2 * u * (1 - down[1] / height))

        return min(((column - i, row - j) for i in (0, 1) for j in (0, 1)), key=distance)


def is_lattice(value: Any) -> bool:
    """Whether something from a save is a `Lattice` as a plain tuple."""
    pair = be.row(*[lambda number: type(number) in (int, float) and abs(number) < 1e18] * 2)
    if not be.row(*[pair] * 5, be.flag, be.flag)(value):
        return False
    _, across, down, _, box, *_ = value
    return bool(min(across[0], down[1], *box) >= 0.5 and across[1] >= 0 >= down[0])

"""Where a map's cells lie, in each orientation.

Every orientation reduces to a `Lattice`, so placing a cell is one formula. The rounding follows Tiled's, so
that the engine and the editor agree on positions.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pyengine._core.values.bounds import Bounds


class Lattice(NamedTuple):
    """A cell's box begins at origin + column * across + row * down, plus `shift` if it is a staggered one."""

    origin: tuple[float, float]
    across: tuple[float, float]
    down: tuple[float, float]
    shift: tuple[float, float]
    box: tuple[float, float]


@dataclass(frozen=True)
class Grid:
    orientation: str
    columns: int
    rows: int
    tile_width: int
    tile_height: int
    render_order: str = "right-down"
    stagger_axis: str = "y"
    stagger_index: str = "odd"
    hex_side: int = 0

    @cached_property
    def lattice(self) -> Lattice:
        width, height = self.tile_width, self.tile_height
        if self.orientation == "orthogonal":
            return Lattice((0, 0), (width, 0), (0, height), (0, 0), (width, height))
        if self.orientation == "isometric":
            origin = (self.rows * width // 2 - width // 2, 0)
            return Lattice(origin, (width / 2, height / 2), (-width / 2, height / 2), (0, 0), (width, height))
        width, height = max(width & ~1, 2), max(height & ~1, 2)  # as Tiled rounds them
        side = self.hex_side if self.orientation == "hexagonal" else 0
        if self.stagger_axis == "x":
            step = int((width - side) / 2) + side
            return Lattice((0, 0), (step, 0), (0, height), (0, height // 2), (width, height))
        step = int((height - side) / 2) + side
        return Lattice((0, 0), (width, 0), (0, step), (width // 2, 0), (width, height))

    def corner(self, column: int, row: int) -> tuple[float, float]:
        """The top left of the box around a cell."""
        origin, across, down, shift, _ = self.lattice
        shifted = (column if self.stagger_axis == "x" else row) % 2 == (self.stagger_index == "odd")
        x, y = (origin[i] + column * across[i] + row * down[i] + shifted * shift[i] for i in (0, 1))
        return x, y

    def center(self, column: int, row: int) -> tuple[float, float]:
        x, y = self.corner(column, row)
        return x + self.lattice.box[0] / 2, y + self.lattice.box[1] / 2

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """The (column, row) of the cell that a point is in."""
        origin, across, down, _, (width, height) = self.lattice
        if self.orientation == "isometric":
            u, v = (x - origin[0]) / width - 0.5, y / height
            return math.floor(v + u), math.floor(v - u)
        column, row = math.floor(x / across[0]), math.floor(y / down[1])
        if self.orientation == "orthogonal":
            return column, row
        side = self.hex_side if self.orientation == "hexagonal" else 0

        def distance(cell: tuple[int, int]) -> float:  # 1 on the cell's outline
            center_x, center_y = self.center(*cell)
            u, v = abs(x - center_x) * 2 / width, abs(y - center_y) * 2 / height
            if self.stagger_axis == "x":
                return max(v, u + v * (1 - side / width))
            return max(u, v + u * (1 - side / height))

        return min(((column - i, row - j) for i in (0, 1) for j in (0, 1)), key=distance)

    def project(self, x: float, y: float) -> tuple[float, float]:
        """An object's position in pixels. On an isometric map, x and y run along the grid's axes."""
        if self.orientation != "isometric":
            return x, y
        return (x - y) * self.tile_width / self.tile_height / 2 + self.rows * self.tile_width // 2, (
            x + y
        ) / 2

    def area(self, column: int, row: int, width: int, height: int) -> Bounds:
        """The box around a rectangle of cells."""
        columns = {min(max(at, column), column + width - 1) for at in (column, column + 1)}
        rows = {min(max(at, row), row + height - 1) for at in (row, row + 1)}
        columns |= {column + width - 1, max(column + width - 2, column)}
        rows |= {row + height - 1, max(row + height - 2, row)}
        xs, ys = zip(*(self.corner(i, j) for i in columns for j in rows), strict=True)
        _, across, down, _, (box_width, box_height) = self.lattice
        if self.orientation == "hexagonal":  # Tiled rounds both points of a hexagon down
            if self.stagger_axis == "x":
                box_width = 2 * across[0] - self.hex_side
            else:
                box_height = 2 * down[1] - self.hex_side
        return Bounds(min(xs), min(ys), max(xs) + box_width, max(ys) + box_height)

"""Where a map's cells lie, in each orientation.

Every orientation reduces to a `Lattice`, so placing a cell is one formula. The rounding follows Tiled's, so
that the engine and the editor agree on positions.
"""

from dataclasses import dataclass
from functools import cached_property

from pyengine._core.values.bounds import Bounds
from pyengine.physics.lattice import Lattice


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
        side = self.hex_side if self.orientation == "hexagonal" else 0
        columns, odd = self.stagger_axis == "x", self.stagger_index == "odd"
        (x, width), (y, height) = _pitch(width, side * columns), _pitch(height, side * (not columns))
        if columns:
            return Lattice((0, 0), (x, 0), (0, height), (0, y), (width, height), True, odd)
        return Lattice((0, 0), (width, 0), (0, y), (x, 0), (width, height), False, odd)

    def project(self, x: float, y: float) -> tuple[float, float]:
        """An object's position in pixels. On an isometric map, x and y run along the grid's axes."""
        if self.orientation != "isometric":
            return x, y
        step_x, step_y = self.project_step(x, y)
        return step_x + self.rows * self.tile_width // 2, step_y

    def project_step(self, x: float, y: float) -> tuple[float, float]:
        """The same, for the way from one position to another."""
        if self.orientation != "isometric":
            return x, y
        return (x - y) * self.tile_width / self.tile_height / 2, (x + y) / 2

    def area(self, column: int, row: int, width: int, height: int) -> Bounds:
        """The box around a rectangle of cells."""
        columns = {min(max(at, column), column + width - 1) for at in (column, column + 1)}
        rows = {min(max(at, row), row + height - 1) for at in (row, row + 1)}
        columns |= {column + width - 1, max(column + width - 2, column)}
        rows |= {row + height - 1, max(row + height - 2, row)}
        xs, ys = zip(*(self.lattice.corner(i, j) for i in columns for j in rows), strict=True)
        box_width, box_height = self.lattice.box
        return Bounds(min(xs), min(ys), max(xs) + box_width, max(ys) + box_height)


def _pitch(size: int, side: int) -> tuple[int, int]:
    """Along one axis of a staggered grid, the step to a slanting neighbour and the size of a cell."""
    point = int((size - side) / 2)  # Tiled rounds both points of a hexagon down
    return max(point + side, 1), max(2 * point + side, 2)

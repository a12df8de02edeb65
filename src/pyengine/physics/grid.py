"""One collider for a whole layer of tiles."""

import math
import struct
import sys
from array import array
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from typing import Any, cast

from pyengine._core.ecs.entity import Entity
from pyengine._core.snapshot.registry_state import is_present
from pyengine._core.support.errors import ArgumentError, BadValueError, LimitError, suggest
from pyengine.ecs import state_tests as be
from pyengine.physics.cell_blocks import Blocks, are_blocks, get_cell, paste
from pyengine.physics.collider import SHAPES, Collider
from pyengine.physics.lattice import Lattice, is_lattice
from pyengine.values.points import Point, coordinates

_PART = struct.Struct("=4d3q")  # as the core reads it: the edges, the shape, solid, one-way
_FURTHEST_CELL = 1 << 31
_FURTHEST_REACH = 256  # cells, from a shape's own


@dataclass(frozen=True, slots=True)
class CellShape:
    """One shape of a grid's cell, which it may overhang.

    `left`, `top`, `right` and `bottom` are its edges, in pixels from the cell's top left.
    `shape`, `solid` and `one_way` are as in a `Collider`, but it is solid unless told otherwise.
    """

    left: float
    top: float
    right: float
    bottom: float
    _: KW_ONLY
    shape: str = "box"
    solid: bool = True
    one_way: bool = False

    def __post_init__(self) -> None:
        edges = self.left, self.top, self.right, self.bottom
        if not all(isinstance(edge, Real) for edge in edges):
            raise ArgumentError(f"CellShape() got {edges}; give it four numbers: left, top, right, bottom")
        if not all(map(math.isfinite, edges)) or self.right < self.left or self.bottom < self.top:
            raise BadValueError(f"CellShape() got {edges}; give it a finite left, top, right and bottom")
        if self.shape not in SHAPES:
            raise BadValueError(f"CellShape: {self.shape!r} is not known; {suggest(str(self.shape), SHAPES)}")


class GridCollider(Collider):
    """A collider of any number of cells. The top left of cell (0, 0) is at the entity's world position.

    A cell is a number from 0 to 2**32 - 1, which `shapes` or `define` gives a meaning; 0, and a number with
    no shapes, is empty. `rows` fills cells from (0, 0); `grid[column, row]` reads and writes one at any time.
    `width` and `height` are a cell's. With `solid = False` all its shapes are triggers.
    """

    # The core reads these. Every edit also counts itself in a column, which is how the core sees it.
    _blocks: Blocks = field(default_factory=dict, init=False, repr=False)
    _table: dict[int, bytes] = field(default_factory=dict, init=False, repr=False)
    _spread: tuple[float, ...] = field(default=(0, 0, 0, 0), init=False, repr=False)  # around all shapes
    _extent: tuple[int, ...] = field(default=(0, 0, 0, 0), init=False, repr=False)  # around all cells
    _grid_edits: int = field(default=0, init=False, repr=False)

    # A `Lattice` as a plain tuple, on the grid of an isometric, staggered or hexagonal map. It is not a
    # field, so that it is in no other grid's digest or save.
    _lattice = cast("tuple[Any, ...] | None", None)

    __collider_columns__ = Collider.__collider_columns__.plus(
        grid_blocks="_blocks", grid_table="_table", grid_spread="_spread", grid_extent="_extent"
    )

    __saved__ = be.tests(
        _blocks=are_blocks,
        _table=be.table(be.whole, be.a(bytes)),
        _spread=be.edges,
        _extent=be.edges,
        _lattice=lambda value: value is be.ABSENT or value is None or is_lattice(value),
    )
    __saved_required__ = ("_blocks", "_table", "_spread", "_extent")  # the core reads them from the instance

    def __init__(
        self,
        width: float,
        height: float,
        shapes: Mapping[int, CellShape | Iterable[CellShape]] | None = None,
        rows: Iterable[Iterable[int]] = (),
        *,
        solid: bool = True,
        layer: int = 1,
        mask: int = -1,
    ) -> None:
        self.width, self.height, self.solid, self.layer, self.mask = width, height, solid, layer, mask
        if not (0 < self.width < math.inf and 0 < self.height < math.inf):
            raise BadValueError(f"GridCollider's cells are {width} by {height}; give finite sizes above 0")
        if not isinstance(shapes, Mapping | None):
            raise ArgumentError(f"GridCollider() got {shapes!r} for shapes; give a dict of cell to CellShape")
        for cell, parts in (shapes or {}).items():
            self.define(cell, parts)
        lines = [_as_cells(line) for line in rows]
        cells, columns = array("I"), max(map(len, lines), default=0)
        for line in lines:
            cells += line + array("I", [0]) * (columns - len(line))
        self.paste(0, 0, columns, cells)

    def define(self, cell: int, shapes: CellShape | Iterable[CellShape]) -> None:
        """Say what shapes a cell's number stands for, wherever it is or will be."""
        if _as_cells([cell])[0] == 0:
            raise BadValueError("cell 0 is always empty; define a number from 1 up")
        parts = list(shapes) if isinstance(shapes, Iterable) else [shapes]
        left, top, right, bottom = self._spread
        for part in parts:
            if not isinstance(part, CellShape):
                raise ArgumentError(
                    f"cell {cell} was given {part!r}; give it a pe.CellShape or a list of them"
                )
            left, top = min(left, part.left), min(top, part.top)
            right, bottom = max(right, part.right), max(bottom, part.bottom)
        if (
            max(-left, right) > _FURTHEST_REACH * self.width
            or max(-top, bottom) > _FURTHEST_REACH * self.height
        ):
            raise LimitError(
                f"cell {cell} has a shape over {_FURTHEST_REACH} cells long; make it a Collider of its own"
            )
        self._table[int(cell)] = b"".join(map(_packed, parts))
        self._spread = left, top, right, bottom
        self._grid_edits += 1

    def __getitem__(self, place: tuple[int, int]) -> int:
        """The cell at (column, row)."""
        return get_cell(self._blocks, *_as_place(place))

    def __setitem__(self, place: tuple[int, int], cell: int) -> None:
        self.paste(*_as_place(place), 1, [cell])

    def paste(self, column: int, row: int, width: int, cells: Iterable[int]) -> None:
        """Overwrite a rectangle from (column, row) with rows of `width` cells, best in an `array("I")`."""
        column, row = _as_place((column, row))
        numbers = _as_cells(cells)
        if not numbers:
            return
        if not isinstance(width, int) or width < 1 or len(numbers) % width:
            raise BadValueError(f"paste() got {len(numbers)} cells in rows of {width!r}; give it whole rows")
        right, bottom = _as_place((column + width - 1, row + len(numbers) // width - 1))
        if sys.byteorder == "big":
            numbers.byteswap()
        old = self._extent if self._blocks else (column, row, right, bottom)
        paste(self._blocks, column, row, width, numbers.tobytes())
        self._extent = min(old[0], column), min(old[1], row), max(old[2], right), max(old[3], bottom)
        self._grid_edits += 1

    def cell_at(self, x: float | Point, y: float | None = None) -> tuple[int, int]:
        """The (column, row) of the cell that a point of the world is in."""
        x, y = coordinates("cell_at", x, y)
        origin = self.entity.world_transform
        if self._lattice is not None:
            return Lattice(*self._lattice).cell_at(x - origin.x, y - origin.y)
        if not (self.width > 0 and self.height > 0):
            raise BadValueError(f"cells of {self.width} by {self.height} hold no point; give them a size")
        return math.floor((x - origin.x) / self.width), math.floor((y - origin.y) / self.height)

    def cells_under(self, entity: Entity) -> list[tuple[int, int]]:
        """The (column, row) of each cell that has a shape which the entity's collider overlaps, sorted."""
        if not isinstance(entity, Entity):
            raise ArgumentError(f"cells_under() got {entity!r}; give it an entity")
        return self.world.space._cells_under(self.entity.id, entity.id)

    def _defined_shapes(self) -> list[CellShape]:
        """The shapes of all the numbers that have been defined."""
        parts = (part for packed in self._table.values() for part in _PART.iter_unpack(packed))
        return [
            CellShape(*edges, shape=SHAPES[shape], solid=bool(solid), one_way=bool(one_way))
            for *edges, shape, solid, one_way in parts
        ]

    def _layout(self) -> Lattice:
        """Where its cells lie."""
        size = width, height = self.width, self.height
        return Lattice(*self._lattice or ((0, 0), (width, 0), (0, height), (0, 0), size))

    def __before_save__(self, attributes: dict[str, Any]) -> None:
        # A map's layer makes its grid's cells again from the file, so they need not be written.
        siblings = self.entity.components if is_present(self) else ()
        if any(hasattr(type(each), "__saves_grid__") and each.__saves_grid__(self) for each in siblings):  # type: ignore[attr-defined]
            attributes["_blocks"] = {}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.width} by {self.height} cells, {len(self._table)} defined>"


def _packed(part: CellShape) -> bytes:
    left, top, right, bottom = part.left, part.top, part.right, part.bottom
    if part.shape == "circle":
        x, y, radius = (left + right) / 2, (top + bottom) / 2, min(right - left, bottom - top) / 2
        left, top, right, bottom = x - radius, y - radius, x + radius, y + radius
    return _PART.pack(
        left, top, right, bottom, SHAPES.index(part.shape), bool(part.solid), bool(part.one_way)
    )


def _as_cells(cells: Iterable[int]) -> "array[int]":
    try:
        return array("I", iter(cells) if isinstance(cells, bytes | bytearray) else cells)
    except TypeError as error:
        raise ArgumentError(f"a grid's cells are whole numbers, but {error}") from None
    except OverflowError:
        raise BadValueError("a grid's cell is out of range; give numbers from 0 to 2**32 - 1") from None


def _as_place(place: tuple[int, int]) -> tuple[int, int]:
    if not isinstance(place, tuple) or len(place) != 2 or not all(hasattr(n, "__index__") for n in place):
        raise ArgumentError(f"{place!r} is no place in a grid; give a column and a row, as whole numbers")
    column, row = map(int, place)
    if max(abs(column), abs(row)) > _FURTHEST_CELL:
        raise LimitError(f"cell {place} is too far out; columns and rows run from -2**31 to 2**31")
    return column, row

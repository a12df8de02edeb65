# cython: cdivision=True
"""The convex pieces of colliders near some place. A grid's are made here, as they are needed."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from cpython.mem cimport PyMem_Free
from libc.math cimport floor
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from pyengine._core.collision.colliders cimport Grid
from pyengine._core.collision.narrowphase cimport GRID, usable_form
from pyengine._core.support.aabb cimport Span, hull, meets, padded, shifted, skin_of, span_y
from pyengine._core.support.memory cimport grown_capacity, resize

cdef enum:
    SIDE = 32  # of a block, in cells


cdef struct Part:  # as physics/grid.py packs it
    Aabb box
    int64_t form, solid, one_way


cdef struct Search:
    Aabb box  # where the move begins
    double dx, dy
    Aabb reach  # all that it covers
    int64_t left, top, right, bottom  # the cells that may reach that, both ends included


@cython.final
cdef class Pieces:
    """A list to fill: set `count` to 0, and `add`. Pointers into it last until the next `add`."""

    def __cinit__(self, Colliders colliders not None):
        self.colliders = colliders

    def __dealloc__(self):
        PyMem_Free(self.items)

    cdef int add(self, Shape* shape, Aabb box, double dx, double dy) except -1:
        """Add the shape; or, of a grid, at least the parts that a box meets as it moves."""
        cdef Piece whole
        if shape.figure.form != GRID:
            whole.figure, whole.owner, whole.column, whole.row = shape.figure, shape, 0, 0
            whole.blocks, whole.one_way = shape.blocks, shape.one_way
            return append(self, whole)
        cdef Search search
        cdef Grid grid = self.colliders.grids[shape.grid]
        search.reach = hull(box, shifted(box, dx, dy))
        search.box, search.dx, search.dy = padded(box, 4 * skin_of(search.reach)), dx, dy
        search.reach = padded(search.reach, 4 * skin_of(search.reach))
        if not meets(search.reach, shape.figure.box):
            return 0
        search.left = cell_at(search.reach.left - shape.x - grid.spread.right, grid.width)
        search.right = cell_at(search.reach.right - shape.x - grid.spread.left, grid.width)
        search.top = cell_at(search.reach.top - shape.y - grid.spread.bottom, grid.height)
        search.bottom = cell_at(search.reach.bottom - shape.y - grid.spread.top, grid.height)
        return add_blocks(self, shape, grid, &search)


cdef inline int append(Pieces pieces, Piece piece) except -1:
    if pieces.count == pieces.capacity:
        resize(&pieces.items, grown_capacity(pieces.capacity, 0), sizeof(Piece))
        pieces.capacity = grown_capacity(pieces.capacity, 0)
    pieces.items[pieces.count] = piece
    pieces.count += 1
    return 0


cdef inline int64_t cell_at(double offset, double size) noexcept:
    cdef double cell = floor(offset / size)
    return <int64_t>cell if -4e9 < cell < 4e9 else (4000000000 if cell > 0 else -4000000000)


cdef inline int64_t block_of(int64_t cell) noexcept:
    return (cell - (cell & (SIDE - 1))) // SIDE


cdef int add_blocks(Pieces pieces, Shape* shape, Grid grid, const Search* search) except -1:
    cdef int64_t x, y, left = block_of(search.left), right = block_of(search.right)
    cdef int64_t top = block_of(search.top), bottom = block_of(search.bottom)
    if (right - left + 1) * (bottom - top + 1) <= len(grid.blocks) + 4:
        for y in range(top, bottom + 1):
            for x in range(left, right + 1):
                add_block(pieces, shape, grid, search, x, y, grid.blocks.get((x, y)))
        return 0
    # In the same order as above, so that ties never depend on the order of edits.
    for y, x in sorted([(y, x) for x, y in grid.blocks if left <= x <= right and top <= y <= bottom]):
        add_block(pieces, shape, grid, search, x, y, grid.blocks[x, y])
    return 0


cdef int add_block(
    Pieces pieces, Shape* shape, Grid grid, const Search* search, int64_t x, int64_t y, bytes block
) except -1:
    if block is None or len(block) != 4 * SIDE * SIDE:
        return 0
    cdef const uint8_t* cells = <const uint8_t*>PyBytes_AS_STRING(block)
    cdef const uint8_t* at
    cdef int64_t column, row, left, right
    cdef uint32_t cell, latest = 0
    cdef bytes parts = None
    for row in range(max(search.top, y * SIDE), min(search.bottom + 1, (y + 1) * SIDE)):
        left, right = search.left, search.right
        if search.dx != 0 and search.dy != 0 and right - left > 3:
            narrow(shape, grid, search, row, &left, &right)
        for column in range(max(left, x * SIDE), min(right + 1, (x + 1) * SIDE)):
            at = cells + 4 * ((row - y * SIDE) * SIDE + column - x * SIDE)
            cell = at[0] | at[1] << 8 | at[2] << 16 | <uint32_t>at[3] << 24
            if cell == 0:
                continue
            if cell != latest:
                latest, parts = cell, grid.table.get(cell)
            if parts is not None:
                add_cell(pieces, shape, grid, search, column, row, parts)
    return 0


cdef void narrow(
    const Shape* shape, Grid grid, const Search* search, int64_t row, int64_t* left, int64_t* right
) noexcept:
    """The columns of one row that a diagonal move crosses, so that it costs its length and not its area."""
    cdef Aabb strip = shifted(grid.spread, 0, shape.y + row * grid.height)
    cdef Span span = span_y(search.box, strip, search.dy, 0)
    cdef double enter = max(span.enter, 0.0) * search.dx, leave = min(span.leave, 1.0) * search.dx
    left[0] = cell_at(search.box.left + min(enter, leave) - shape.x - grid.spread.right, grid.width)
    right[0] = cell_at(search.box.right + max(enter, leave) - shape.x - grid.spread.left, grid.width)


cdef int add_cell(
    Pieces pieces, Shape* shape, Grid grid, const Search* search, int64_t column, int64_t row, bytes parts
) except -1:
    cdef Part part
    cdef Piece piece
    cdef Py_ssize_t index
    piece.owner, piece.column, piece.row = shape, column, row
    for index in range(len(parts) // <Py_ssize_t>sizeof(Part)):
        memcpy(&part, PyBytes_AS_STRING(parts) + index * sizeof(Part), sizeof(Part))
        piece.figure.box = shifted(part.box, shape.x + column * grid.width, shape.y + row * grid.height)
        if meets(piece.figure.box, search.reach):
            piece.figure.form = usable_form(
                part.form, part.box.right - part.box.left, part.box.bottom - part.box.top
            )
            piece.blocks = shape.blocks and (part.solid or part.one_way)
            piece.one_way = shape.one_way or part.one_way
            append(pieces, piece)
    return 0

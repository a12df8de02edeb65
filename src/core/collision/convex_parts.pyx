# cython: cdivision=True
"""Breaks colliders into the convex parts that the narrowphase can test.

Contacts, solids and spatial queries use this. An ordinary collider is one part. A tile grid gives the parts
of just the cells that a moving box may meet, made on demand and in an order that does not depend on edits.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from cpython.mem cimport PyMem_Free
from libc.math cimport floor
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from pyengine._core.collision.colliders cimport Grid, Lattice, Point, lattice_point
from pyengine._core.collision.narrowphase cimport GRID, usable_form
from pyengine._core.support.aabb cimport Span, hull, meets, padded, shifted, skin_of, span_y
from pyengine._core.support.memory cimport grown_capacity, resize

cdef enum:
    SIDE = 32  # of a block, in cells


cdef struct PackedPart:  # as physics/grid.py packs it
    Aabb box
    int64_t form, solid, one_way


cdef struct Search:
    Aabb box  # the moving box, at the start of the move
    double dx, dy
    Aabb reach  # the box around the whole move
    int64_t left, top, right, bottom  # the range of cells whose parts may meet `reach`, inclusive
    Aabb start  # on a lattice: the columns and rows whose parts may meet `box`
    Point step  # on a lattice: the move, in columns and rows


@cython.final
cdef class ConvexParts:
    """A reusable list of ConvexParts: set `count` to 0, then `add`. Pointers last until the next `add`."""

    def __cinit__(self, Colliders colliders not None):
        self.colliders = colliders

    def __dealloc__(self):
        PyMem_Free(self.items)

    cdef int add(self, Shape* shape, Aabb box, double dx, double dy) except -1:
        """Add the shape; or, of a grid, at least the parts that a box meets as it moves."""
        cdef ConvexPart whole
        if shape.convex.form != GRID:
            whole.convex, whole.owner, whole.column, whole.row = shape.convex, shape, 0, 0
            whole.blocks, whole.one_way = shape.blocks, shape.one_way
            return append(self, whole)
        cdef Search search
        cdef Grid grid = self.colliders.grids[shape.grid]
        search.reach = hull(box, shifted(box, dx, dy))
        search.box, search.dx, search.dy = padded(box, 4 * skin_of(search.reach)), dx, dy
        search.reach = padded(search.reach, 4 * skin_of(search.reach))
        if not meets(search.reach, shape.convex.box):
            return 0
        if grid.has_lattice:
            search_lattice(shape, grid, &search)
            return add_blocks(self, shape, grid, &search)
        search.left = cell_at(search.reach.left - shape.x - grid.spread.right, grid.width)
        search.right = cell_at(search.reach.right - shape.x - grid.spread.left, grid.width)
        search.top = cell_at(search.reach.top - shape.y - grid.spread.bottom, grid.height)
        search.bottom = cell_at(search.reach.bottom - shape.y - grid.spread.top, grid.height)
        return add_blocks(self, shape, grid, &search)


cdef inline int append(ConvexParts parts, ConvexPart part) except -1:
    if parts.count == parts.capacity:
        resize(&parts.items, grown_capacity(parts.capacity, 0), sizeof(ConvexPart))
        parts.capacity = grown_capacity(parts.capacity, 0)
    parts.items[parts.count] = part
    parts.count += 1
    return 0


cdef inline int64_t cell_at(double offset, double size) noexcept:
    cdef double cell = floor(offset / size)
    return <int64_t>cell if -4e9 < cell < 4e9 else (4000000000 if cell > 0 else -4000000000)


cdef inline Point in_cells(const Lattice* lattice, double x, double y) noexcept:
    """An offset in pixels, as columns and rows."""
    cdef Point across = lattice.across, down = lattice.down
    cdef double area = across.x * down.y - across.y * down.x
    return Point((x * down.y - y * down.x) / area, (y * across.x - x * across.y) / area)


cdef Aabb cells_near(const Shape* shape, Grid grid, Aabb box) noexcept:
    """The range of a lattice's columns and rows, with their fractions, whose parts may meet a box."""
    cdef const Lattice* lattice = &grid.lattice
    cdef Aabb spread = hull(grid.spread, shifted(grid.spread, lattice.shift.x, lattice.shift.y))
    cdef Aabb found = box, dot
    cdef Point cell
    cdef int index
    box = shifted(box, -shape.x - lattice.origin.x, -shape.y - lattice.origin.y)
    for index in range(4):
        cell = in_cells(
            lattice,
            box.right - spread.left if index & 1 else box.left - spread.right,
            box.bottom - spread.top if index & 2 else box.top - spread.bottom,
        )
        dot = Aabb(cell.x, cell.y, cell.x, cell.y)
        found = hull(found, dot) if index else dot
    return found


cdef void search_lattice(const Shape* shape, Grid grid, Search* search) noexcept:
    cdef Aabb whole = shape.convex.box, reach = search.reach  # which may be infinite, so it is clipped
    cdef Aabb cells = cells_near(shape, grid, Aabb(
        max(reach.left, whole.left), max(reach.top, whole.top),
        min(reach.right, whole.right), min(reach.bottom, whole.bottom),
    ))
    search.left, search.right = cell_at(cells.left, 1), cell_at(cells.right, 1)
    search.top, search.bottom = cell_at(cells.top, 1), cell_at(cells.bottom, 1)
    search.start = cells_near(shape, grid, search.box)
    search.step = in_cells(&grid.lattice, search.dx, search.dy)


cdef inline int64_t block_of(int64_t cell) noexcept:
    return (cell - (cell & (SIDE - 1))) // SIDE


cdef inline object block_at(ConvexParts parts, const Shape* shape, Grid grid, int64_t x, int64_t y):
    cdef Block* known = &parts.blocks[(x + 8 * y + 27 * shape.grid) & (REMEMBERED - 1)]
    if parts.batch and known.batch == parts.batch and (
        known.x == x and known.y == y and known.grid == shape.grid
    ):
        return <object>known.cells
    cells = grid.blocks.get((x, y))
    known[0] = Block(x, y, parts.batch, shape.grid, <PyObject*>cells)
    return cells


cdef int add_blocks(ConvexParts parts, Shape* shape, Grid grid, const Search* search) except -1:
    cdef int64_t x, y, left = block_of(search.left), right = block_of(search.right)
    cdef int64_t top = block_of(search.top), bottom = block_of(search.bottom)
    if (right - left + 1) * (bottom - top + 1) <= len(grid.blocks) + 4:
        for y in range(top, bottom + 1):
            for x in range(left, right + 1):
                add_block(parts, shape, grid, search, x, y, block_at(parts, shape, grid, x, y))
        return 0
    # In the same order as above, so that ties never depend on the order of edits.
    for y, x in sorted([(y, x) for x, y in grid.blocks if left <= x <= right and top <= y <= bottom]):
        add_block(parts, shape, grid, search, x, y, grid.blocks[x, y])
    return 0


cdef int add_block(
    ConvexParts parts, Shape* shape, Grid grid, const Search* search, int64_t x, int64_t y, bytes block
) except -1:
    if block is None or len(block) != 4 * SIDE * SIDE:
        return 0
    cdef const uint8_t* cells = <const uint8_t*>PyBytes_AS_STRING(block)
    cdef const uint8_t* at
    cdef int64_t column, row, left, right
    cdef uint32_t cell, latest = 0
    cdef bytes cell_parts = None
    for row in range(max(search.top, y * SIDE), min(search.bottom + 1, (y + 1) * SIDE)):
        left, right = search.left, search.right
        if grid.has_lattice:
            if search.step.x != 0 and search.step.y != 0 and right - left > 3:
                narrow_on_lattice(search, row, &left, &right)
        elif search.dx != 0 and search.dy != 0 and right - left > 3:
            narrow(shape, grid, search, row, &left, &right)
        for column in range(max(left, x * SIDE), min(right + 1, (x + 1) * SIDE)):
            at = cells + 4 * ((row - y * SIDE) * SIDE + column - x * SIDE)
            cell = at[0] | at[1] << 8 | at[2] << 16 | <uint32_t>at[3] << 24
            if cell == 0:
                continue
            if cell != latest:
                latest, cell_parts = cell, grid.table.get(cell)
            if cell_parts is not None:
                add_cell(parts, shape, grid, search, column, row, cell_parts)
    return 0


cdef void narrow(
    const Shape* shape, Grid grid, const Search* search, int64_t row, int64_t* left, int64_t* right
) noexcept:
    """Narrow one row to the columns that a diagonal move crosses, so the cost is its length, not its area."""
    cdef Aabb strip = shifted(grid.spread, 0, shape.y + row * grid.height)
    cdef Span span = span_y(search.box, strip, search.dy, 0)
    cdef double enter = max(span.enter, 0.0) * search.dx, leave = min(span.leave, 1.0) * search.dx
    left[0] = cell_at(search.box.left + min(enter, leave) - shape.x - grid.spread.right, grid.width)
    right[0] = cell_at(search.box.right + max(enter, leave) - shape.x - grid.spread.left, grid.width)


cdef void narrow_on_lattice(const Search* search, int64_t row, int64_t* left, int64_t* right) noexcept:
    cdef Span span = span_y(search.start, Aabb(0, row, 0, row), search.step.y, 0)
    cdef double enter = max(span.enter, 0.0) * search.step.x, leave = min(span.leave, 1.0) * search.step.x
    left[0] = cell_at(search.start.left + min(enter, leave), 1)
    right[0] = cell_at(search.start.right + max(enter, leave), 1)


cdef inline Point corner_of(Grid grid, int64_t column, int64_t row) noexcept:
    if not grid.has_lattice:
        return Point(column * grid.width, row * grid.height)
    cdef const Lattice* lattice = &grid.lattice
    cdef Point corner = lattice_point(lattice, column, row)
    if (column if lattice.staggers_columns else row) & 1 == lattice.staggers_odd:
        return Point(corner.x + lattice.shift.x, corner.y + lattice.shift.y)
    return corner


cdef int add_cell(
    ConvexParts parts, Shape* shape, Grid grid, const Search* search, int64_t column, int64_t row,
    bytes cell_parts,
) except -1:
    cdef PackedPart packed
    cdef ConvexPart part
    cdef Py_ssize_t index
    cdef Point corner = corner_of(grid, column, row)
    part.owner, part.column, part.row = shape, column, row
    for index in range(len(cell_parts) // <Py_ssize_t>sizeof(PackedPart)):
        memcpy(&packed, PyBytes_AS_STRING(cell_parts) + index * sizeof(PackedPart), sizeof(PackedPart))
        part.convex.box = shifted(packed.box, shape.x + corner.x, shape.y + corner.y)
        if meets(part.convex.box, search.reach):
            part.convex.form = usable_form(
                packed.form, packed.box.right - packed.box.left, packed.box.bottom - packed.box.top
            )
            part.blocks = shape.blocks and (packed.solid or packed.one_way)
            part.one_way = shape.one_way or packed.one_way
            append(parts, part)
    return 0

# cython: cdivision=True
"""Where a walker of a given size can stand, and which straight lines it can follow.

A walker that is 2 by 3 cells large needs a free block of that size. A `Layer` has one node for each such
block, named by its top left cell and ranked as its dearest cell, so the searches treat every walker as a
point. The layer whose blocks are single cells is the grid itself, and the others are made from it by erosion.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport fabs
from libc.string cimport memcpy, memset

from pyengine._core.support.memory cimport resize

cdef enum:
    MOST_SIDE = 1 << 14
    MOST_CELLS = 1 << 24

LIMITS = (MOST_SIDE, MOST_CELLS)


@cython.final
cdef class Layer:
    """A rank for each node. It begins as all walls."""

    def __cinit__(self, int32_t columns, int32_t rows):
        if not (0 < columns <= MOST_SIDE and 0 < rows <= MOST_SIDE and columns * rows <= MOST_CELLS):
            raise ValueError(f"a grid cannot have {columns} by {rows} cells")
        self.columns, self.rows, self.stride = columns, rows, columns + 2
        self.span_x = self.span_y = 1
        resize(&self.memory, self.stride * (rows + 2), 1)
        memset(self.memory, WALL, self.stride * (rows + 2))
        self.ranks = self.memory + self.stride + 1

    def __dealloc__(self):
        PyMem_Free(self.memory)
        PyMem_Free(self.regions)

    cdef Layer eroded(self, int32_t span_x, int32_t span_y):
        """The layer for larger blocks, from that of single cells."""
        cdef Layer layer = Layer(self.columns, self.rows)
        cdef Py_ssize_t size = self.stride * (self.rows + 2)
        layer.span_x, layer.span_y = span_x, span_y
        if span_x <= self.columns and span_y <= self.rows:
            memcpy(layer.memory, self.memory, size)
            take_maxima(layer.memory, size, span_x, 1)
            take_maxima(layer.memory, size, span_y, self.stride)
        return layer

    cdef int find_regions(self) except -1:
        """Label the connected components. No corner is cut, so they are those of four directions."""
        cdef Py_ssize_t first, at, beside, count, size = self.stride * self.rows
        cdef Py_ssize_t[4] steps = [1, -1, self.stride, -self.stride]
        cdef int32_t* stack = NULL
        cdef int way
        if self.regions != NULL:
            return 0
        resize(&stack, size, sizeof(int32_t))
        try:
            resize(&self.regions, size, sizeof(int32_t))
            memset(self.regions, 0, size * sizeof(int32_t))
            for first in range(size):
                if self.ranks[first] == WALL or self.regions[first]:
                    continue
                stack[0], self.regions[first], count = <int32_t>first, <int32_t>first + 1, 1
                while count:
                    count -= 1
                    at = stack[count]
                    for way in range(4):
                        beside = at + steps[way]
                        if self.ranks[beside] != WALL and not self.regions[beside]:
                            stack[count], self.regions[beside] = <int32_t>beside, <int32_t>first + 1
                            count += 1
        finally:
            PyMem_Free(stack)
        return 0

    cdef void forget_regions(self) noexcept:
        PyMem_Free(self.regions)
        self.regions = NULL

    cdef bint is_clear(self, Spot start, Spot end, Spot half, int dearest) noexcept:
        """Whether a box that moves in a straight line meets no cell ranked above `dearest`.

        A box may graze a wall, but a point may not pass through a wall's corner. Nothing is outside the grid.
        """
        start, end = off_edges(start), off_edges(end)
        half = Spot(max(half.x - 1e-5, 1e-8), max(half.y - 1e-5, 1e-8))
        cdef double top = min(start.y, end.y), bottom = max(start.y, end.y), near, far
        cdef bint level = bottom - top < 1e-9
        cdef double slope = 0 if level else (end.x - start.x) / (end.y - start.y)
        cdef int32_t first = max(cell_in(top - half.y, self.rows), 0)
        cdef int32_t last = min(cell_in(bottom + half.y, self.rows), self.rows - 1)
        cdef int32_t count, row, column
        cdef const uint8_t* ranks
        for count in range(last - first + 1):
            row = first + count if start.y <= end.y else last - count  # a wall is likeliest near the start
            near = start.x + (max(row - half.y, top) - start.y) * slope
            far = end.x if level else start.x + (min(row + 1 + half.y, bottom) - start.y) * slope
            ranks = self.ranks + row * self.stride
            for column in range(
                max(cell_in(min(near, far) - half.x, self.columns), 0),
                min(cell_in(max(near, far) + half.x, self.columns) + 1, self.columns),
            ):
                if ranks[column] > dearest:
                    return False
        return True


cdef inline Spot off_edges(Spot spot) noexcept:
    return Spot(off_edge(spot.x), off_edge(spot.y))


cdef inline double off_edge(double place) noexcept:
    """A point on the edge of its cell moves just inside, so that it does not touch the cell beyond."""
    if not fabs(place) < MOST_SIDE:
        return place
    cdef double cell = <int32_t>(place + MOST_SIDE) - MOST_SIDE
    return min(max(place, cell + 1e-6), cell + 1 - 1e-6)


cdef void take_maxima(uint8_t* ranks, Py_ssize_t size, Py_ssize_t span, Py_ssize_t step) noexcept:
    """Replace each rank by the greatest of `span` that lie `step` apart, doubling the window in each pass."""
    cdef Py_ssize_t index, offset, covered = 1
    while covered < span:
        offset = min(covered, span - covered)
        covered += offset
        offset *= step
        for index in range(size - offset):
            ranks[index] = max(ranks[index], ranks[index + offset])

cimport cython
from libc.stdint cimport uint32_t

from pyengine._core.render.quads cimport Affine, DrawOrder, Quads
from pyengine._core.support.aabb cimport Aabb


cdef struct Edge:
    double x, top, bottom, slope  # `x` is at the edge's top; `slope` is dx / dy
    int winding                   # 1 if the edge runs down, -1 if up


cdef struct Crossing:
    double x
    int winding


@cython.final
cdef class Scanlines:
    cdef Quads quads
    cdef Edge* edges          # the outline being traced, in screen coordinates
    cdef Crossing* crossings  # scratch for one scanline, with room for every edge
    cdef Py_ssize_t count, capacity
    cdef Aabb bounds          # of the outline, with the parts that are off the screen

    cdef void start(self) noexcept
    cdef int ellipse(
        self, Affine* at, double width, double height, double outline, uint32_t color, DrawOrder depth
    ) except -1
    cdef int rectangle(
        self, Affine* at, double width, double height, double outline, uint32_t color, DrawOrder depth
    ) except -1
    cdef int edge(self, double x0, double y0, double x1, double y1) except -1
    cdef int stroke(self, double x0, double y0, double x1, double y1, double width) except -1
    cdef int fill(self, uint32_t color, DrawOrder depth) except -1

cimport cython
from libc.stdint cimport uint32_t

from pyengine._core.render.quads cimport Depth, Placement, Quads


cdef struct Edge:
    double x, top, bottom, slope  # `x` is at its top
    int winding


cdef struct Crossing:
    double x
    int winding


@cython.final
cdef class Scanlines:
    cdef Quads quads
    cdef Edge* edges          # of the outline that is being traced, on the screen
    cdef Crossing* crossings  # room for one an edge
    cdef Py_ssize_t count, capacity

    cdef int ellipse(
        self, Placement* at, double width, double height, double outline, uint32_t color, Depth depth
    ) except -1
    cdef int rectangle(
        self, Placement* at, double width, double height, double outline, uint32_t color, Depth depth
    ) except -1
    cdef int edge(self, double x0, double y0, double x1, double y1) except -1
    cdef int stroke(self, double x0, double y0, double x1, double y1, double width) except -1
    cdef int fill(self, uint32_t color, Depth depth) except -1

cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint32_t


cdef struct Vertex:
    float x, y
    uint8_t[4] color
    float u, v


cdef struct Placement:  # takes an entity's own (x, y) to the screen's
    double x, y         # where its origin lands
    double xx, xy       # where a step along its x axis goes
    double yx, yy       # and one along its y axis


cdef struct Depth:  # compared field by field; the greater is drawn later
    bint screen
    int64_t layer, serial
    int64_t part  # 0 for an entity's own components; else the id of a part of its representation


cdef enum Turn:
    UPRIGHT, SIDEWAYS, OBLIQUE


cdef struct Item:
    Depth depth
    Turn turn                # always UPRIGHT, unless it is a picture and turns are kept apart
    Py_ssize_t first, count  # its quads
    PyObject* page           # borrowed from its Picture; None for plain color


@cython.final
cdef class Picture:
    cdef readonly object page  # what its pixels are on, of which the core knows nothing
    cdef readonly double width, height
    cdef readonly double origin_x, origin_y  # the point, in pixels, that lies on the transform
    cdef object __weakref__


@cython.final
cdef class Quads:
    cdef bint turns_apart
    cdef double width, height  # of the screen
    cdef Vertex* vertices      # four a quad, in order of arrival
    cdef Py_ssize_t count, capacity
    cdef Item* items
    cdef Py_ssize_t item_count, item_capacity

    cdef void begin(self, double width, double height) noexcept
    cdef int box(self, Placement* at, double width, double height, uint32_t color, Depth depth) except -1
    cdef int ellipse(self, Placement* at, double width, double height, uint32_t color, Depth depth) except -1
    cdef int picture(self, Placement* at, Picture picture, uint32_t color, Depth depth) except -1
    cdef tuple finish(self)

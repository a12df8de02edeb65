cimport cython
from cpython.object cimport PyObject
from libc.math cimport fabs, floor
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t


cdef struct Vertex:
    float x, y
    uint32_t color  # red, green, blue and alpha, in that order in memory
    float u, v


cdef struct Placement:  # takes an entity's own (x, y) to the screen's
    double x, y         # where its origin lands
    double xx, xy       # where a step along its x axis goes
    double yx, yy       # and one along its y axis


cdef enum:
    NORMAL, ADD, MULTIPLY  # in the order of a drawable's `blend`


cdef struct Depth:  # compared field by field, up to `part`; the greater is drawn later
    bint screen
    int64_t layer
    double y        # minus infinity unless it is sorted by y
    int64_t serial
    int64_t part    # 0 for an entity's own components; else the id of a part of its representation
    uint8_t blend


cdef enum:
    UPRIGHT, SIDEWAYS, OBLIQUE


cdef struct Item:
    Depth depth
    PyObject* page        # None for plain color
    int32_t first, count  # its quads
    uint8_t turn          # always UPRIGHT, unless it is a picture and turns are kept apart
    uint8_t has_white     # its page starts with a white pixel, so plain color can be drawn from it


cdef struct Corners:  # clockwise from the top left, before any turn or flip
    double[4] x
    double[4] y


@cython.final
cdef class Picture:
    cdef readonly object page  # what its pixels are on, of which the core knows nothing
    cdef readonly double width, height
    cdef readonly double origin_x, origin_y  # the point, in pixels, that lies on the transform
    cdef float[2] u, v         # its edges, as shares of the page
    cdef object lease          # keeps its place on a shared page; None if it has the page to itself
    cdef object __weakref__


@cython.final
cdef class Frames:
    cdef readonly tuple pictures
    cdef double reach  # no corner of any is further from its origin
    cdef double span   # and none has a longer side
    cdef object __weakref__


@cython.final
cdef class Quads:
    cdef bint turns_apart
    cdef double width, height  # of the screen
    cdef Vertex* vertices      # four a quad, in order of arrival
    cdef Py_ssize_t count, capacity
    cdef Item* items
    cdef Item* spare           # as many again, for sorting
    cdef Py_ssize_t item_count, item_capacity
    cdef list pages            # keeps alive those that items point to
    cdef PyObject* last_page

    cdef int begin(self, double width, double height) except -1
    cdef int box(self, Placement* at, double width, double height, uint32_t color, Depth depth) except -1
    cdef int picture(self, Placement* at, Picture picture, uint32_t color, Depth depth) except -1
    cdef Vertex* add_quad(self, Corners* corners, uint32_t color, uint8_t blend) except NULL
    cdef Item* add_item(self, Depth* depth, Py_ssize_t count) except NULL
    cdef tuple finish(self)


cdef inline double snap(double position) noexcept:
    # Odd sizes put edges exactly between two pixels, where rounding errors alone would make them flicker.
    cdef double nudged = position + (0.5 + 1e-6), whole
    if not fabs(nudged) < 1e15:
        return floor(nudged)
    whole = <double><int64_t>nudged  # several times faster than a call to floor
    return whole - (whole > nudged)


cdef inline bint overlaps(Quads quads, double x, double y, double reach_x, double reach_y) noexcept:
    """False for a NaN, too."""
    return x + reach_x > 0 and x - reach_x < quads.width and y + reach_y > 0 and y - reach_y < quads.height


cdef inline void shift(Placement* at, double x, double y) noexcept:
    """Move the origin to its own (x, y)."""
    at.x += x * at.xx + y * at.yx
    at.y += x * at.xy + y * at.yy


cdef inline uint32_t faded(uint32_t color, double alpha) noexcept:
    """0xRRGGBBAA with its alpha multiplied."""
    return color >> 8 << 8 | <uint32_t>((color & 255) * (min(alpha, 1.0) if alpha > 0 else 0.0) + 0.5)

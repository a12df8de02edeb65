cimport cython
from cpython.object cimport PyObject
from libc.math cimport fabs, floor
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t


cdef extern from "Python.h":
    const bint PY_LITTLE_ENDIAN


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


cdef struct Item:
    Depth depth
    PyObject* page        # None for plain color
    int32_t first, count  # its quads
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
    cdef double width, height  # of the screen
    cdef Vertex* vertices      # four a quad, in order of arrival
    cdef Py_ssize_t count, capacity
    cdef Item* items
    cdef Item* spare           # for sorting; each of these three has room for `capacity` quads
    cdef Py_ssize_t item_count
    cdef list pages            # keeps alive those that items point to
    cdef PyObject* last_page

    cdef int begin(self, double width, double height) except -1
    cdef int box(self, Placement* at, double width, double height, uint32_t color, Depth depth) except -1
    cdef int picture(self, Placement* at, Picture picture, uint32_t color, Depth depth) except -1
    cdef int prepare(self, object page) except -1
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


cdef inline uint32_t in_memory_order(uint32_t color) noexcept:
    if not PY_LITTLE_ENDIAN:
        return color
    return color >> 24 | (color >> 8 & 0xFF00) | (color & 0xFF00) << 8 | color << 24


cdef inline Item* add_upright(
    Quads quads, Picture picture, float left, float top, float right, float bottom, uint32_t color
) except NULL:
    """Add a picture by its snapped edges. The caller sets the item's depth, and not to multiply."""
    if quads.count == quads.capacity or <PyObject*>picture.page != quads.last_page:
        quads.prepare(picture.page)
    cdef Vertex* quad = &quads.vertices[quads.count * 4]
    cdef Item* item = &quads.items[quads.item_count]
    quad[0].x, quad[0].y, quad[0].u, quad[0].v = left, top, picture.u[0], picture.v[0]
    quad[1].x, quad[1].y, quad[1].u, quad[1].v = right, top, picture.u[1], picture.v[0]
    quad[2].x, quad[2].y, quad[2].u, quad[2].v = right, bottom, picture.u[1], picture.v[1]
    quad[3].x, quad[3].y, quad[3].u, quad[3].v = left, bottom, picture.u[0], picture.v[1]
    quad[0].color = quad[1].color = quad[2].color = quad[3].color = in_memory_order(color)
    item.page, item.has_white = <PyObject*>picture.page, picture.lease is not None
    item.first, item.count = <int32_t>quads.count, 1
    quads.count += 1
    quads.item_count += 1
    return item

cimport cython
from cpython.object cimport PyObject
from libc.math cimport fabs, floor
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t


cdef extern from "Python.h":
    const bint PY_LITTLE_ENDIAN


cdef struct Spot:
    float x, y


cdef struct Entry:  # one quad; it is small because a frame costs what it moves through memory
    int16_t[4] edges  # left, top, right and bottom before any flip, if its detail is shared
    uint32_t color    # red, green, blue and alpha, in that order in memory
    int32_t detail


cdef struct Detail:
    Spot[2] texels   # of the first corner and the third, as shares of the page
    Spot[4] corners  # clockwise from the top left, before any turn or flip; unless it is shared
    bint shared      # by the upright sprites of one picture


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
    int64_t entity_id
    int64_t part    # 0 for an entity's own components; else the id of a part of its representation
    uint8_t blend


cdef struct Run:  # neighbors in order of arrival that differ only in the `y` and `entity_id` of their depths
    int64_t layer, part
    PyObject* page     # None for plain color
    int32_t first      # of its quads, which end where the next run's begin
    uint8_t screen, blend, has_ys
    uint8_t has_white  # its page starts with a white pixel, so plain color can be drawn from it


cdef struct Corners:  # in the order of a Detail's
    double[4] x
    double[4] y


@cython.final
cdef class Picture:
    cdef readonly object page  # what its pixels are on, of which the core knows nothing
    cdef readonly double width, height
    cdef readonly double origin_x, origin_y  # the point, in pixels, that lies on the transform
    cdef Spot[2] texels        # its top left and bottom right, as shares of the page
    cdef object lease          # keeps its place on a shared page; None if it has the page to itself
    cdef uint64_t view         # the last in which it had a shared Detail,
    cdef int32_t detail        # and which that was
    cdef object __weakref__


@cython.final
cdef class Frames:
    cdef readonly tuple pictures
    cdef str title     # of their image, for errors
    cdef double reach  # no corner of any is further from its origin
    cdef double span   # and none has a longer side
    cdef object __weakref__


@cython.final
cdef class Quads:
    cdef double width, height  # of the screen
    cdef uint64_t view         # different after each `begin`, and from that of any other Quads

    # In order of arrival. Each has room for `capacity`, but is only touched as far as needed.
    cdef Entry* entries
    cdef int64_t* entity_ids      # one for each entry
    cdef double* ys            # the same, in runs that have them
    cdef Detail* details
    cdef Run* runs
    cdef Py_ssize_t count, detail_count, run_count, capacity
    cdef list pages            # keeps alive those that runs point to

    cdef int begin(self, double width, double height) except -1
    cdef int box(self, Placement* at, double width, double height, uint32_t color, Depth depth) except -1
    cdef int picture(self, Placement* at, Picture picture, uint32_t color, Depth depth) except -1
    cdef int add(self, const Corners* corners, Picture picture, uint32_t color, const Depth* depth) except -1
    cdef int join_run(self, Picture picture, const Depth* depth) except -1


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


cdef inline void share_detail(Quads quads, Picture picture) noexcept:
    """Give a picture its `detail` in this view, for an entry that there is room for."""
    cdef Detail* detail = &quads.details[quads.detail_count]
    detail.texels, detail.shared = picture.texels, True
    picture.view, picture.detail = quads.view, <int32_t>quads.detail_count
    quads.detail_count += 1

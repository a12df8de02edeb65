cimport cython
from cpython.object cimport PyObject
from libc.math cimport fabs, floor
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t

from pyengine._core.support.aabb cimport Aabb


cdef extern from "Python.h":
    const bint PY_LITTLE_ENDIAN


cdef struct Float2:
    float x, y


cdef struct PackedQuad:  # kept to 16 bytes, because memory traffic is most of a frame's cost
    int16_t[4] edges  # left, top, right and bottom before any flip; used only if the Detail is shared
    uint32_t color    # red, green, blue and alpha, in that order in memory
    int32_t detail    # the index in `Quads.details`; its complement, and so below 0, if that is shared


cdef enum:
    # Set in `detail` if the device turns the quad. Its Detail then starts with two opposite corners, from
    # the pivot. Its edges are two words, whose top 22 bits are the pivot's x and y in 64ths of a pixel, and
    # whose low 10 bits are the high and the low half of the angle, in 2 ** 20ths of a turn.
    TURNED = 1 << 30


cdef struct Detail:  # the rest of a quad; all the axis-aligned sprites of one picture share one
    Float2[2] texels   # the texture coordinates of the first and third corners, from 0 to 1
    Float2[4] corners  # clockwise from the top left before any rotation or flip; unused if shared


cdef struct Affine:  # a 2D affine transform from local coordinates to the screen
    double x, y    # the translation
    double xx, xy  # the image of the local x axis
    double yx, yy  # the image of the local y axis


cdef enum:
    NORMAL, ADD, MULTIPLY  # in the order of a drawable's `blend`


cdef struct DrawOrder:  # what batching.pyx makes its sort keys from, in this order up to `part`
    bint screen
    int64_t layer
    double y      # minus infinity unless y-sorted
    int64_t entity_id
    int64_t part  # 0 for an entity's own components; else the id of a part of its representation
    uint8_t blend


cdef struct Run:  # consecutive quads with one page, whose DrawOrders differ only in `y` and `entity_id`
    int64_t layer, part
    PyObject* page     # the texture page; None for plain color
    PyObject* style    # the entity's materials (styles.pyx), or None
    int32_t first      # the index of the first quad; the run ends where the next begins
    int32_t clip       # an index in `Quads.clips`
    uint8_t screen, blend, has_ys
    uint8_t has_white  # whether the page starts with a white pixel, from which plain color can be drawn


cdef struct Corners:  # in the order of a Detail's
    double[4] x
    double[4] y


@cython.final
cdef class Picture:
    cdef readonly object page  # the texture page (atlas), which is opaque to the core
    cdef readonly double width, height
    cdef readonly double origin_x, origin_y  # the point, in pixels, that lies on the transform
    cdef Float2[2] texels      # the texture coordinates of the top left and bottom right, from 0 to 1
    cdef readonly object lease  # reserves the picture's area of a shared page; None if the page is its own
    cdef uint64_t view         # the last view in which the picture had a shared Detail
    cdef int32_t detail        # the complement of that Detail's index
    cdef uint64_t turned_view  # likewise for its latest TURNED quad, whose Detail the next may share
    cdef int32_t turned_detail
    cdef object __weakref__


@cython.final
cdef class Frames:
    cdef readonly tuple pictures
    cdef str title     # the image's name, for errors
    cdef double reach  # the greatest distance from any picture's origin to a corner
    cdef double span   # the longest side of any picture
    cdef object __weakref__


@cython.final
cdef class Quads:
    cdef double width, height  # of the screen
    cdef double slack          # how far off the screen a quad is kept, since a material may enlarge it
    cdef bint device_turns     # whether quads may be TURNED
    cdef uint64_t view         # different after each `begin`, and from that of any other Quads

    # In order of arrival. Each array has room for `capacity`.
    cdef PackedQuad* entries
    cdef int64_t* entity_ids  # one for each entry
    cdef double* ys           # one for each entry, but valid only in runs with `has_ys`
    cdef int32_t* slots       # one for each entry, but valid only in runs with a style
    cdef Detail* details
    cdef Run* runs
    cdef Py_ssize_t count, detail_count, run_count, capacity
    cdef bytes entry_memory, detail_memory  # objects, so that a device can read them with no copy
    cdef list pages           # keeps alive the pages and the styles that runs point to
    cdef list clips           # scissor rectangles, as (left, top, right, bottom); the first is None

    # For the quads that are added next.
    cdef int32_t clip  # an index in `clips`
    cdef object style  # or None
    cdef int32_t slot  # of the entity that has the style

    cdef int begin(self, double width, double height) except -1
    cdef int32_t add_clip(
        self, int32_t outer, Affine* at, double left, double top, double right, double bottom
    ) except -1
    cdef int box(self, Affine* at, double width, double height, uint32_t color, DrawOrder depth) except -1
    cdef int picture(self, Affine* at, Picture picture, uint32_t color, DrawOrder depth) except -1
    cdef int add(
        self, const Corners* corners, Picture picture, uint32_t color, const DrawOrder* depth
    ) except -1
    cdef int join_run(self, Picture picture, const DrawOrder* depth) except -1
    cdef void map_shape(self, Py_ssize_t first, Aabb bounds) noexcept


cdef inline Detail* detail_of(Detail* details, const PackedQuad* entry) noexcept:
    return &details[~entry.detail if entry.detail < 0 else entry.detail & ~TURNED]


cdef inline void end_entity(Quads quads) noexcept:
    quads.clip, quads.style = 0, None


cdef inline double snap(double position) noexcept:
    # Odd sizes put edges exactly between two pixels, where rounding errors alone would make them flicker.
    cdef double nudged = position + (0.5 + 1e-6), whole
    if not fabs(nudged) < 1e15:
        return floor(nudged)
    whole = <double><int64_t>nudged  # several times faster than a call to floor
    return whole - (whole > nudged)


cdef inline bint overlaps(Quads quads, double x, double y, double reach_x, double reach_y) noexcept:
    """Whether a box, given by its center and half size, is partly on the screen. False for a NaN."""
    reach_x, reach_y = reach_x + quads.slack, reach_y + quads.slack
    return x + reach_x > 0 and x - reach_x < quads.width and y + reach_y > 0 and y - reach_y < quads.height


cdef inline bint is_aligned(const Affine* at) noexcept:
    return (at.xy == 0 and at.yx == 0) or (at.xx == 0 and at.yy == 0)


cdef inline void shift(Affine* at, double x, double y) noexcept:
    """Move the transform's origin to the local point (x, y)."""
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
    """Give a picture its shared Detail for this view. There must be room for one more quad."""
    cdef Detail* detail = &quads.details[quads.detail_count]
    detail.texels = picture.texels
    picture.view, picture.detail = quads.view, ~<int32_t>quads.detail_count
    quads.detail_count += 1

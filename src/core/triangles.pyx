"""Quads as a GPU takes them: two triangles each, a few at a time, so that they never leave the cache."""

from libc.stdint cimport int16_t, int32_t, uint32_t

from pyengine._core.lineup cimport Lineup, check_span
from pyengine._core.quads cimport Detail, Entry, Spot


cdef extern from "triangles.h":
    void spread_box(float* out, const float* edges) noexcept
    void spread_whole_box(float* out, const int16_t* edges) noexcept

cdef enum:
    QUADS = 2048
    VERTICES = 6 * QUADS


cdef struct Triangles:
    Spot[VERTICES] positions
    Spot[VERTICES] texels
    uint32_t[VERTICES] colors


QUADS_AT_ONCE = <int>QUADS
TEXELS_OFFSET = VERTICES * sizeof(Spot)
COLORS_OFFSET = 2 * VERTICES * sizeof(Spot)
TRIANGLES_SIZE = sizeof(Triangles)


def triangulate(bytearray target not None, Lineup lineup not None, Py_ssize_t first, Py_ssize_t count):
    """Write six vertices for each quad: positions and texels as pairs of floats, and colors as RGBA bytes."""
    check_span(lineup, first, count)
    if count > QUADS or <size_t>len(target) < sizeof(Triangles):
        raise ValueError("there is no room for that many quads")
    cdef Triangles* out = <Triangles*><char*>target
    cdef const int32_t* order = lineup.order
    cdef const Entry* entries = lineup.quads.entries
    cdef const Detail* details = lineup.quads.details
    cdef Py_ssize_t index
    for index in range(count):
        write(out, 6 * index, &entries[order[first + index]], details)


cdef inline void write(Triangles* out, Py_ssize_t vertex, const Entry* entry, const Detail* details) noexcept:
    cdef const Detail* detail = &details[entry.detail]
    cdef Spot* spots = &out.positions[vertex]
    cdef uint32_t* colors = &out.colors[vertex]
    if detail.shared:
        spread_whole_box(<float*>spots, &entry.edges[0])
    else:
        spots[0], spots[1], spots[2] = detail.corners[0], detail.corners[1], detail.corners[2]
        spots[3], spots[4], spots[5] = detail.corners[0], detail.corners[2], detail.corners[3]
    spread_box(<float*>&out.texels[vertex], <const float*>&detail.texels[0])
    colors[0] = colors[1] = colors[2] = colors[3] = colors[4] = colors[5] = entry.color

"""Quads as a GPU takes them: two triangles each, a few at a time, so that they never leave the cache."""

from libc.stdint cimport uint32_t

from pyengine._core.lineup cimport Lineup, check_span, quad_at
from pyengine._core.quads cimport Quad, Spot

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
    cdef Triangles* out = <Triangles*><char*>target
    cdef Py_ssize_t index
    cdef Quad quad
    cdef Spot start, end
    cdef Spot* spots
    cdef uint32_t* colors
    check_span(lineup, first, count)
    if count > QUADS or <size_t>len(target) < sizeof(Triangles):
        raise ValueError("there is no room for that many quads")
    for index in range(count):
        quad = quad_at(lineup, first + index)[0]
        spots = &out.positions[6 * index]
        spots[0], spots[1], spots[2] = quad.corners[0], quad.corners[1], quad.corners[2]
        spots[3], spots[4], spots[5] = quad.corners[0], quad.corners[2], quad.corners[3]
        spots = &out.texels[6 * index]
        start, end = quad.texels[0], quad.texels[1]
        spots[0], spots[1], spots[2] = start, Spot(end.x, start.y), end
        spots[3], spots[4], spots[5] = start, end, Spot(start.x, end.y)
        colors = &out.colors[6 * index]
        colors[0] = colors[1] = colors[2] = colors[3] = colors[4] = colors[5] = quad.color

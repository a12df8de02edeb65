"""Expands sorted quads into the vertex arrays that a GPU takes: two triangles each, with no indices.

The SDL back end calls this for each batch. raster.pyx is the counterpart that needs no GPU.
"""

from libc.stdint cimport int16_t, int32_t, uint32_t

from pyengine._core.render.batching cimport Batcher, check_span
from pyengine._core.render.quads cimport Detail, Float2, PackedQuad, detail_of


cdef extern from "render/triangles.h":
    void spread_box(float* out, const float* edges) noexcept
    void spread_whole_box(float* out, const int16_t* edges) noexcept


def write_vertices(
    Batcher batcher not None, Py_ssize_t first, Py_ssize_t count, bytearray positions not None,
    bytearray texels not None, bytearray colors not None,
):
    """Six vertices a quad. A position or a texel is two floats, and a color is four bytes, red first."""
    cdef const int32_t* order = batcher.order
    cdef const PackedQuad* entries = batcher.quads.entries
    cdef Detail* details = batcher.quads.details
    cdef Float2* position = <Float2*><char*>positions
    cdef Float2* texel = <Float2*><char*>texels
    cdef uint32_t* color = <uint32_t*><char*>colors
    cdef Py_ssize_t index
    check_span(batcher, first, count)
    if min(len(positions), len(texels), 2 * len(colors)) < 6 * count * <Py_ssize_t>sizeof(Float2):
        raise ValueError("there is no room for that many vertices")
    for index in range(first, first + count):
        write_quad(&entries[order[index]], details, position, texel, color)
        position, texel, color = position + 6, texel + 6, color + 6


cdef inline void write_quad(
    const PackedQuad* entry, Detail* details, Float2* positions, Float2* texels, uint32_t* colors
) noexcept:
    cdef const Detail* detail = detail_of(details, entry)
    if entry.detail < 0:
        spread_whole_box(<float*>positions, &entry.edges[0])
    else:
        positions[0], positions[1], positions[2] = detail.corners[0], detail.corners[1], detail.corners[2]
        positions[3], positions[4], positions[5] = detail.corners[0], detail.corners[2], detail.corners[3]
    spread_box(<float*>texels, <const float*>&detail.texels[0])
    colors[0] = colors[1] = colors[2] = colors[3] = colors[4] = colors[5] = entry.color

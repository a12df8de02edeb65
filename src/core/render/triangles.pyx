"""Quads for a GPU: two triangles each, sent a few at a time so that they never leave the first-level cache.

That takes too many calls for ctypes, so this calls SDL itself, at an address that it is given. Nothing else
in the core does, and it needs neither SDL's headers nor linking.
"""

from libc.stdint cimport int16_t, int32_t, uint32_t, uintptr_t

from pyengine._core.render.batching cimport Batcher, check_span
from pyengine._core.render.quads cimport Detail, Entry, Spot


cdef extern from "render/triangles.h":
    void spread_box(float* out, const float* edges) noexcept
    void spread_whole_box(float* out, const int16_t* edges) noexcept

cdef enum:
    QUADS = 256
    VERTICES = 6 * QUADS


cdef struct Triangles:
    Spot[VERTICES] positions
    Spot[VERTICES] texels
    uint32_t[VERTICES] colors


ctypedef int (*RenderGeometryRaw)(
    void* renderer, void* texture, const void* positions, int position_stride, const void* colors,
    int color_stride, const void* texels, int texel_stride, int vertices, const void* indices,
    int index_count, int index_size,
) noexcept


def send(
    uintptr_t function, uintptr_t renderer, uintptr_t texture, Batcher batcher not None, Py_ssize_t first,
    Py_ssize_t count,
):
    """Draw quads with SDL_RenderGeometryRaw, and return what it does. The texture is 0 for plain color."""
    cdef Triangles out
    cdef const int32_t* order = batcher.order
    cdef const Entry* entries = batcher.quads.entries
    cdef const Detail* details = batcher.quads.details
    cdef int index, some, result = 0
    check_span(batcher, first, count)
    if function == 0:
        raise ValueError("there is no function to draw with")
    while count and result >= 0:
        some = <int>min(count, <Py_ssize_t>QUADS)
        for index in range(some):
            write(&out, 6 * index, &entries[order[first + index]], details)
        # With no indices, which SDL would only check and then expand.
        result = (<RenderGeometryRaw>function)(
            <void*>renderer, <void*>texture, out.positions, sizeof(Spot), out.colors, sizeof(uint32_t),
            out.texels, sizeof(Spot), 6 * some, NULL, 0, 0,
        )
        first, count = first + some, count - some
    return result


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

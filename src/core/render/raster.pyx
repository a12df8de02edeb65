# cython: cdivision=True
"""The software rasterizer: draws batches of quads into memory, where there is no GPU.

Like a GPU, it samples the nearest texel at the center of each pixel. SDL's software renderer is slower, and
goes wrong at quarter turns, with tints and when magnifying.
"""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from pyengine._core.render.batching cimport Batcher, check_span
from pyengine._core.render.quads cimport Detail, Float2, PackedQuad, detail_of, snap


cdef extern from "render/blending.h":
    void blend_row(uint32_t* out, const uint8_t* pixels, int count, const uint8_t* tint, int mode) noexcept

cdef extern from "support/prefetch.h":
    void prefetch(const void* address) noexcept

cdef enum:
    STRETCH = 256  # pixels that are sampled before they are blended


cdef struct Quad:
    Float2[4] corners
    Float2[2] texels
    uint32_t color


cdef struct Job:
    uint32_t* frame  # the viewport's top left pixel
    Py_ssize_t stride
    int left, top, right, bottom  # the clip, in the viewport's pixels
    const uint8_t* page  # NULL for plain color
    int page_width, page_height, page_stride
    int blend


def rasterize(
    bytearray frame not None, int stride, port, page, int page_width, int page_stride,
    Batcher batcher not None, Py_ssize_t first, Py_ssize_t count, int blend, clip=None,
):
    """Draw quads into the (x, y, width, height) of 0xAARRGGBB words, from RGBA bytes or in plain color."""
    cdef Job job
    cdef int x, y
    cdef Py_ssize_t index
    cdef Quad[2] quads  # the current quad and the next, alternating
    cdef int right, bottom
    x, y, job.right, job.bottom = port
    job.left, job.top, right, bottom = clip or (0, 0, job.right, job.bottom)
    job.right, job.bottom = min(job.right, right), min(job.bottom, bottom)
    if page is not None and type(page) not in (bytes, bytearray):
        raise TypeError("a page is bytes or a bytearray")
    if page is not None and not 0 < page_width <= page_stride <= len(page) // 4:
        raise ValueError("a page has at least one row")
    if not (x >= 0 and y >= 0 and job.left >= 0 and job.top >= 0 and stride > 0):
        raise ValueError("a position is negative")
    check_span(batcher, first, count)
    job.right, job.bottom = min(job.right, stride - x), min(job.bottom, len(frame) // 4 // stride - y)
    if job.right <= job.left or job.bottom <= job.top:
        return
    job.frame, job.stride, job.blend = <uint32_t*><char*>frame + <Py_ssize_t>y * stride + x, stride, blend
    job.page, job.page_width, job.page_height, job.page_stride = NULL, page_width, 0, page_stride
    if page is not None:
        job.page, job.page_height = page, len(page) // 4 // page_stride
    for index in range(count + 1):
        if index < count:
            read_quad(batcher, first + index, &quads[index & 1])
            prefetch_target(&job, quads[index & 1].corners)
        if index:
            draw_quad(&job, &quads[~index & 1])


cdef inline void read_quad(Batcher batcher, Py_ssize_t place, Quad* quad) noexcept:
    cdef PackedQuad* entry = &batcher.quads.entries[batcher.order[place]]
    cdef Detail* detail = detail_of(batcher.quads.details, entry)
    cdef float left = entry.edges[0], top = entry.edges[1], right = entry.edges[2], bottom = entry.edges[3]
    quad.texels, quad.color = detail.texels, entry.color
    if entry.detail < 0:
        quad.corners[:] = [Float2(left, top), Float2(right, top), Float2(right, bottom), Float2(left, bottom)]
    else:
        quad.corners = detail.corners


cdef inline int clamp_int(double value, int low, int high) noexcept:
    """Truncate to an int between `low` and `high`; `low` for a NaN."""
    return low if not value > low else high if value >= high else <int>value


cdef inline void prefetch_target(Job* job, const Float2* corners) noexcept:
    """Prefetch the top rows under the next quad, since scattered sprites mostly wait for memory."""
    cdef int row, top = clamp_int(corners[0].y, 0, job.bottom)
    cdef int left = clamp_int(corners[0].x, 0, job.right - 1)
    cdef int right = clamp_int(corners[2].x - 1, 0, job.right - 1)
    for row in range(top, min(clamp_int(corners[2].y, 0, job.bottom), top + 32)):
        prefetch(job.frame + row * job.stride + left)
        prefetch(job.frame + row * job.stride + right)


cdef inline bint copy_quad(Job* job, const Quad* quad) noexcept:
    """The fast path: blit an unrotated, unscaled picture. False if the quad is not one."""
    cdef const Float2* corners = &quad.corners[0]
    cdef const Float2* texels = &quad.texels[0]
    cdef double u = texels[0].x * job.page_width, v = texels[0].y * job.page_height
    cdef double width = corners[2].x - corners[0].x, height = corners[2].y - corners[0].y
    if not (
        corners[0].y == corners[1].y and corners[0].x == corners[3].x
        and fabs(corners[0].x) + fabs(corners[0].y) < 1e7
        and u >= 0 and v >= 0 and 0 < width <= job.page_width - u and 0 < height <= job.page_height - v
        and (texels[1].x - texels[0].x) * job.page_width == width
        and (texels[1].y - texels[0].y) * job.page_height == height
    ):
        return False
    cdef int row, x = <int>corners[0].x, y = <int>corners[0].y
    cdef int left = max(x, job.left), count = min(x + <int>width, job.right) - left
    if count > 0:
        for row in range(max(y, job.top), min(y + <int>height, job.bottom)):
            blend_row(
                job.frame + row * job.stride + left,
                job.page + 4 * ((<Py_ssize_t>v + row - y) * job.page_stride + <int>u + left - x),
                count, <const uint8_t*>&quad.color, job.blend,
            )
    return True


cdef inline void find_span(const Float2* corners, double y, double* left, double* right) noexcept:
    """Where a scanline crosses a quad. Edges run top down, so that two quads agree on a shared edge."""
    cdef const Float2* top
    cdef const Float2* bottom
    cdef double x
    cdef int index
    left[0], right[0] = INFINITY, -INFINITY
    for index in range(4):
        top, bottom = &corners[index], &corners[(index + 1) & 3]
        if bottom.y < top.y:
            top, bottom = bottom, top
        if top.y <= y < bottom.y:
            x = top.x + (y - top.y) * (<double>bottom.x - top.x) / (<double>bottom.y - top.y)
            left[0], right[0] = min(left[0], x), max(right[0], x)


cdef void draw_quad(Job* job, const Quad* quad) noexcept:
    """Draw any quad: a parallelogram, with the page's u along its first side and v along its last."""
    cdef const Float2* corners = &quad.corners[0]
    cdef const Float2* texels = &quad.texels[0]
    cdef uint8_t[4 * STRETCH] pixels
    cdef double left, right, u = 0, v = 0, u_x = 0, u_y = 0, v_x = 0, v_y = 0, area
    cdef int row, x, end, index, count, least_u = 0, most_u = 0, least_v = 0, most_v = 0
    cdef double ax = corners[1].x - corners[0].x, ay = corners[1].y - corners[0].y
    cdef double bx = corners[3].x - corners[0].x, by = corners[3].y - corners[0].y
    cdef bint plain = job.page == NULL or texels[0].x == texels[1].x
    if plain:
        memset(pixels, 255, sizeof(pixels))
    elif copy_quad(job, quad):
        return
    else:
        area = ax * by - ay * bx
        u = (texels[1].x - texels[0].x) * job.page_width / area
        v = (texels[1].y - texels[0].y) * job.page_height / area
        u_x, u_y, v_x, v_y = u * by, -u * bx, -v * ay, v * ax
        least_u = clamp_int(texels[0].x * job.page_width + 0.5, 0, job.page_width - 1)
        most_u = clamp_int(texels[1].x * job.page_width - 0.5, least_u, job.page_width - 1)
        least_v = clamp_int(texels[0].y * job.page_height + 0.5, 0, job.page_height - 1)
        most_v = clamp_int(texels[1].y * job.page_height - 0.5, least_v, job.page_height - 1)
    for row in range(
        clamp_int(min(corners[0].y, corners[1].y, corners[2].y, corners[3].y), job.top, job.bottom),
        clamp_int(max(corners[0].y, corners[1].y, corners[2].y, corners[3].y) + 1, job.top, job.bottom),
    ):
        find_span(corners, row + 0.5, &left, &right)
        x, end = clamp_int(snap(left), job.left, job.right), clamp_int(snap(right), job.left, job.right)
        while x < end:
            count = min(end - x, <int>STRETCH)
            if not plain:
                u = least_u + (x + 0.5 - corners[0].x) * u_x + (row + 0.5 - corners[0].y) * u_y + 1e-6
                v = least_v + (x + 0.5 - corners[0].x) * v_x + (row + 0.5 - corners[0].y) * v_y + 1e-6
                for index in range(count):
                    memcpy(
                        &pixels[4 * index],
                        job.page + 4 * (
                            <Py_ssize_t>clamp_int(v + index * v_x, least_v, most_v) * job.page_stride
                            + clamp_int(u + index * u_x, least_u, most_u)
                        ),
                        4,
                    )
            blend_row(job.frame + row * job.stride + x, pixels, count, <const uint8_t*>&quad.color, job.blend)
            x += count

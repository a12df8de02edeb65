# cython: cdivision=True
"""The quad buffer: one view's geometry, culled and snapped to pixels, in order of arrival.

The draw list, the brush and the sprite fast path add to it, and batching.pyx sorts it. A quad is written once
and never moved. Consecutive quads with the same page, layer and blend mode form a run, which can usually be
sorted as a unit.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free
from libc.math cimport INFINITY, fabs, sqrt
from libc.string cimport memcpy, memset

from pyengine._core.support.memory cimport grown_capacity, resize

from pyengine._core.support.errors import LimitError

cdef enum:
    MOST_QUADS = 4000000

cdef double FARTHEST = 1e6  # pixels; rasterizers overflow not far beyond
cdef uint64_t views = 0     # the number of views that all Quads have begun


@cython.final
cdef class Picture:
    """An image as drawing needs it. Neighbors in the draw order that share a `page` share a batch.

    `edges` are its left, top, right and bottom texture coordinates, from 0 to 1. With a `lease`, the page is
    a shared atlas whose top left pixel is white.
    """

    def __cinit__(
        self, page, double width, double height, double origin_x, double origin_y,
        edges=(0, 0, 1, 1), lease=None,
    ):
        self.page = page
        self.width = width
        self.height = height
        self.origin_x = origin_x
        self.origin_y = origin_y
        self.texels[0].x, self.texels[0].y, self.texels[1].x, self.texels[1].y = edges
        self.lease = lease

    def move_to(self, page):
        """Be the whole of this page from now on. Call it between views."""
        self.page, self.lease, self.view, self.turned_view = page, None, 0, 0
        self.texels[0], self.texels[1] = Float2(0, 0), Float2(1, 1)

    def crop(self, double left, double top, double right, double bottom):
        """The part between these edges, in pixels from its top left, with its origin at its own center."""
        cdef double across = (self.texels[1].x - self.texels[0].x) / self.width
        cdef double down = (self.texels[1].y - self.texels[0].y) / self.height
        if not (0 <= left < right <= self.width and 0 <= top < bottom <= self.height):
            raise ValueError("a crop lies within its picture")
        x, y, width, height = self.texels[0].x, self.texels[0].y, right - left, bottom - top
        edges = x + left * across, y + top * down, x + right * across, y + bottom * down
        return Picture(self.page, width, height, width / 2, height / 2, edges, self.lease)


@cython.final
cdef class Frames:
    """The pictures among which a component's `frame` chooses. With none, nothing is drawn."""

    def __cinit__(self, pictures, str title not None="its image"):
        cdef Picture picture
        cdef double x, y
        self.title = title
        self.pictures = tuple(pictures)
        for item in self.pictures:
            if not isinstance(item, Picture):
                raise TypeError(f"{item!r} is not a Picture")
            picture = <Picture>item
            x = max(fabs(picture.origin_x), fabs(picture.width - picture.origin_x))
            y = max(fabs(picture.origin_y), fabs(picture.height - picture.origin_y))
            self.reach = max(self.reach, sqrt(x * x + y * y))
            self.span = max(self.span, picture.width, picture.height)


@cython.final
cdef class Quads:
    """The quads of one view, from one `begin` to the next."""

    def __cinit__(self):
        self.pages, self.clips = [], [None]

    def __dealloc__(self):
        PyMem_Free(self.entity_ids)
        PyMem_Free(self.ys)
        PyMem_Free(self.slots)
        PyMem_Free(self.runs)

    cdef int begin(self, double width, double height) except -1:
        global views
        self.view = views = views + 1
        self.width = width
        self.height = height
        self.count = self.detail_count = self.run_count = 0
        self.pages, self.clips = [], [None]
        end_entity(self)
        return 0

    cdef int32_t add_clip(
        self, int32_t outer, Affine* at, double left, double top, double right, double bottom
    ) except -1:
        """Add the part of clip `outer` that a local rectangle's bounding box covers. Returns its index."""
        cdef Corners corners
        cdef double x0, y0, x1, y1
        x0, y0, x1, y1 = self.clips[outer] or (0, 0, self.width, self.height)
        cdef double width = right - left, height = bottom - top
        if not (width > 0 and height > 0 and place(self, at, left, top, width, height, &corners)):
            x1 = x0
        else:
            x0 = max(x0, min(x1, corners.x[0], corners.x[1], corners.x[2], corners.x[3]))
            y0 = max(y0, min(y1, corners.y[0], corners.y[1], corners.y[2], corners.y[3]))
            x1 = min(x1, max(x0, corners.x[0], corners.x[1], corners.x[2], corners.x[3]))
            y1 = min(y1, max(y0, corners.y[0], corners.y[1], corners.y[2], corners.y[3]))
        self.clips.append((<int>snap(x0), <int>snap(y0), <int>snap(x1), <int>snap(y1)))
        return <int32_t>len(self.clips) - 1

    cdef int box(self, Affine* at, double width, double height, uint32_t color, DrawOrder depth) except -1:
        cdef Corners corners
        cdef int index
        if not place(self, at, -width / 2, -height / 2, width, height, &corners):
            return 0
        if is_aligned(at) and self.style is None:
            for index in range(4):
                corners.x[index] = min(max(corners.x[index], 0), self.width)
                corners.y[index] = min(max(corners.y[index], 0), self.height)
        if is_near(&corners):
            self.add(&corners, None, color, &depth)
        return 0

    cdef int picture(self, Affine* at, Picture picture, uint32_t color, DrawOrder depth) except -1:
        cdef Corners corners
        if not place(self, at, -picture.origin_x, -picture.origin_y, picture.width, picture.height, &corners):
            return 0
        if is_near(&corners):
            self.add(&corners, picture, color, &depth)
        return 0

    cdef int add(
        self, const Corners* corners, Picture picture, uint32_t color, const DrawOrder* depth
    ) except -1:
        """Add a quad; with no picture, in plain color."""
        cdef uint32_t alpha = color & 255, given = color
        cdef int index
        self.join_run(picture, depth)
        if depth.blend == MULTIPLY:  # this mode takes premultiplied alpha
            color = alpha
            for index in range(1, 4):
                color |= ((given >> 8 * index & 255) * alpha + 127) // 255 << 8 * index
        cdef Detail* detail = &self.details[self.detail_count]
        for index in range(4):
            detail.corners[index] = Float2(<float>corners.x[index], <float>corners.y[index])
        if picture is not None:
            detail.texels = picture.texels
        elif self.style is None:
            memset(detail.texels, 0, sizeof(detail.texels))
        else:  # see `map_shape`
            detail.texels[0], detail.texels[1] = Float2(-2, -2), Float2(-3, -3)
        cdef PackedQuad* entry = &self.entries[self.count]
        memset(entry.edges, 0, sizeof(entry.edges))
        entry.color, entry.detail = in_memory_order(color), <int32_t>self.detail_count
        self.entity_ids[self.count], self.ys[self.count] = depth.entity_id, depth.y
        self.slots[self.count] = self.slot
        self.detail_count += 1
        self.count += 1
        return 0

    cdef void map_shape(self, Py_ssize_t first, Aabb bounds) noexcept:
        """Tell a material where in one shape's bounds each plain quad from `first` on lies.

        That goes in its texels as -2 - uv. The sign marks the quad as plain, whichever page it is drawn with.
        """
        cdef Detail* detail
        cdef Py_ssize_t index, end
        cdef double width = max(bounds.right - bounds.left, 1), height = max(bounds.bottom - bounds.top, 1)
        for index in range(first, self.count if self.style is not None else 0):
            detail = &self.details[self.entries[index].detail]
            for end in range(2):
                detail.texels[end].x = <float>(-2 - (detail.corners[2 * end].x - bounds.left) / width)
                detail.texels[end].y = <float>(-2 - (detail.corners[2 * end].y - bounds.top) / height)

    cdef int join_run(self, Picture picture, const DrawOrder* depth) except -1:
        """Make room for a quad, and start a new run unless the last one fits. The caller must add the quad.
        """
        cdef PyObject* page = <PyObject*>None if picture is None else <PyObject*>picture.page
        cdef uint8_t has_white = picture is not None and picture.lease is not None
        cdef uint8_t has_ys = depth.y > -INFINITY
        if self.count == self.capacity:
            grow(self)
        cdef Run* last = &self.runs[self.run_count - 1] if self.run_count else NULL
        if last == NULL or last.page != page or last.style != <PyObject*>self.style:
            self.pages.append(<object>page)
            if self.style is not None:
                self.pages.append(self.style)
        elif (
            last.layer == depth.layer and last.part == depth.part and last.screen == depth.screen
            and last.blend == depth.blend and last.has_ys == has_ys and last.has_white == has_white
            and last.clip == self.clip
        ):
            return 0
        self.runs[self.run_count] = Run(
            depth.layer, depth.part, page, <PyObject*>self.style, <int32_t>self.count, self.clip,
            depth.screen, depth.blend, has_ys, has_white,
        )
        self.run_count += 1
        return 0


cdef int grow(Quads quads) except -1:
    cdef Py_ssize_t capacity = min(grown_capacity(quads.capacity, 0), <Py_ssize_t>MOST_QUADS)
    if quads.count == capacity:
        raise LimitError(f"a view shows at most {<int>MOST_QUADS:,} rectangles; draw fewer things at once")
    quads.entry_memory = enlarged(quads.entries, quads.capacity, capacity, sizeof(PackedQuad))
    quads.entries = <PackedQuad*>PyBytes_AS_STRING(quads.entry_memory)
    quads.detail_memory = enlarged(quads.details, quads.detail_count, capacity, sizeof(Detail))
    quads.details = <Detail*>PyBytes_AS_STRING(quads.detail_memory)
    resize(&quads.entity_ids, capacity, sizeof(int64_t))
    resize(&quads.ys, capacity, sizeof(double))
    resize(&quads.slots, capacity, sizeof(int32_t))
    resize(&quads.runs, capacity, sizeof(Run))
    quads.capacity = capacity
    return 0


cdef bytes enlarged(const void* items, Py_ssize_t count, Py_ssize_t capacity, Py_ssize_t size):
    cdef bytes memory = PyBytes_FromStringAndSize(NULL, capacity * size)
    if count:
        memcpy(PyBytes_AS_STRING(memory), items, count * size)
    return memory


cdef inline bint is_near(Corners* corners) noexcept:
    cdef int index
    for index in range(4):
        if not (fabs(corners.x[index]) < FARTHEST and fabs(corners.y[index]) < FARTHEST):
            return False
    return True


cdef inline bint place(
    Quads quads, Affine* at, double left, double top, double width, double height, Corners* corners
) noexcept:
    """Find a box's corners on the screen; False if none of it can be seen."""
    cdef double x = at.x + left * at.xx + top * at.yx, y = at.y + left * at.xy + top * at.yy
    cdef double ax = width * at.xx, ay = width * at.xy, bx = height * at.yx, by = height * at.yy
    cdef double far_x = x + ax + bx, far_y = y + ay + by
    if not overlaps(
        quads, x + (ax + bx) / 2, y + (ay + by) / 2, (fabs(ax) + fabs(bx)) / 2, (fabs(ay) + fabs(by)) / 2
    ):
        return False
    if not is_aligned(at):
        corners.x[:] = [x, x + ax, far_x, x + bx]
        corners.y[:] = [y, y + ay, far_y, y + by]
        return True
    # Snap each edge separately, so that adjacent boxes leave no gap at any zoom.
    x, y, far_x, far_y = snap(x), snap(y), snap(far_x), snap(far_y)
    if ay == 0:
        corners.x[:] = [x, far_x, far_x, x]
        corners.y[:] = [y, y, far_y, far_y]
    else:
        corners.x[:] = [x, x, far_x, far_x]
        corners.y[:] = [y, far_y, far_y, y]
    return x != far_x and y != far_y

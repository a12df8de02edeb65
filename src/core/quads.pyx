# cython: cdivision=True
"""One frame's geometry: culled, snapped to pixels, sorted and cut into batches. It knows no entities."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free
from libc.math cimport fabs, sqrt
from libc.string cimport memcpy

from pyengine._core.memory cimport grown_capacity, resize

from pyengine._core.errors import LimitError

cdef enum:
    BATCH_LIMIT = 16384  # so that a batch's vertices can be numbered in 16 bits
    MOST_QUADS = 4000000

VERTEX_SIZE = sizeof(Vertex)

cdef double FARTHEST = 1e6  # pixels; rasterizers overflow not far beyond


def quad_indices():
    """The 16-bit indices of two triangles a quad, for the largest batch."""
    indices = PyBytes_FromStringAndSize(NULL, BATCH_LIMIT * 6 * sizeof(unsigned short))
    cdef unsigned short* out = <unsigned short*>PyBytes_AS_STRING(indices)
    cdef (unsigned short)[6] corners = [0, 1, 2, 0, 2, 3]
    cdef int index
    for index in range(BATCH_LIMIT * 6):
        out[index] = index // 6 * 4 + corners[index % 6]
    return indices


@cython.final
cdef class Picture:
    """An image as drawing needs it. Neighbors in the drawing order that share a `page` share a batch.

    `edges` are its left, top, right and bottom as shares of the page. A page on which it has a `lease`
    is shared, and its top left pixel is white.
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
        self.u[0], self.v[0], self.u[1], self.v[1] = edges
        self.lease = lease


@cython.final
cdef class Frames:
    """The pictures among which a component's `frame` chooses. With none, nothing is drawn."""

    def __cinit__(self, pictures):
        cdef Picture picture
        cdef double x, y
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
    """Collects between `begin` and `finish`. An item is one thing's quads, and has at least one."""

    def __cinit__(self):
        self.pages = []

    def __dealloc__(self):
        PyMem_Free(self.vertices)
        PyMem_Free(self.items)
        PyMem_Free(self.spare)

    cdef int begin(self, double width, double height) except -1:
        self.width = width
        self.height = height
        self.count = self.item_count = 0
        self.last_page = NULL
        self.pages = []
        return 0

    cdef int box(self, Placement* at, double width, double height, uint32_t color, Depth depth) except -1:
        cdef Corners corners
        cdef int index
        if not place(self, at, -width / 2, -height / 2, width, height, &corners):
            return 0
        if is_aligned(at):
            for index in range(4):
                corners.x[index] = min(max(corners.x[index], 0), self.width)
                corners.y[index] = min(max(corners.y[index], 0), self.height)
        if is_near(&corners):
            self.add_quad(&corners, color, depth.blend)
            self.add_item(&depth, 1)
        return 0

    cdef int picture(self, Placement* at, Picture picture, uint32_t color, Depth depth) except -1:
        cdef Corners corners
        if not place(self, at, -picture.origin_x, -picture.origin_y, picture.width, picture.height, &corners):
            return 0
        if not is_near(&corners):
            return 0
        self.prepare(picture.page)
        cdef Vertex* quad = self.add_quad(&corners, color, depth.blend)
        cdef Item* item = self.add_item(&depth, 1)
        item.page, item.has_white = <PyObject*>picture.page, picture.lease is not None
        quad[0].u = quad[3].u = picture.u[0]
        quad[1].u = quad[2].u = picture.u[1]
        quad[0].v = quad[1].v = picture.v[0]
        quad[2].v = quad[3].v = picture.v[1]
        return 0

    cdef int prepare(self, object page) except -1:
        """Make room for a quad, and keep its page alive."""
        if <PyObject*>page != self.last_page:
            self.pages.append(page)
            self.last_page = <PyObject*>page
        if self.count == self.capacity:
            grow(self)
        return 0

    cdef Vertex* add_quad(self, Corners* corners, uint32_t color, uint8_t blend) except NULL:
        """One of plain color, which `add_item` must then claim."""
        cdef uint32_t alpha = color & 255, given = color
        cdef int index
        if self.count == self.capacity:
            grow(self)
        if blend == MULTIPLY:  # which takes its colors already multiplied by their alpha
            color = alpha
            for index in range(1, 4):
                color |= ((given >> 8 * index & 255) * alpha + 127) // 255 << 8 * index
        cdef Vertex* quad = &self.vertices[self.count * 4]
        self.count += 1
        for index in range(4):
            quad[index].x = <float>corners.x[index]
            quad[index].y = <float>corners.y[index]
            quad[index].color = in_memory_order(color)
            quad[index].u = quad[index].v = 0
        return quad

    cdef Item* add_item(self, Depth* depth, Py_ssize_t count) except NULL:
        """Make one item of the last `count` quads."""
        cdef Item* item = &self.items[self.item_count]
        item.depth = depth[0]
        item.page, item.has_white = <PyObject*>None, False
        item.first, item.count = <int32_t>(self.count - count), <int32_t>count
        self.item_count += 1
        return item

    cdef tuple finish(self):
        """The vertices in drawing order, and for each batch (page, blend, first quad, count)."""
        cdef Py_ssize_t index, count, start = 0, done = 0
        cdef Item* item
        cdef Item* lead = NULL  # the item whose page the batch is drawn from
        cdef list batches = []
        cdef bint moved = sort(self)
        vertices = PyBytes_FromStringAndSize(NULL, self.count * 4 * sizeof(Vertex))
        cdef Vertex* out = <Vertex*>PyBytes_AS_STRING(vertices)
        if not moved and self.count:
            memcpy(out, self.vertices, self.count * 4 * sizeof(Vertex))
        for index in range(self.item_count):
            item = &self.items[index]
            if moved:
                memcpy(&out[done * 4], &self.vertices[item.first * 4], item.count * 4 * sizeof(Vertex))
            done += item.count
            if lead == NULL or item.page != <PyObject*>None:
                lead = item
            if index + 1 == self.item_count or not can_join(lead, &item[1]):
                while start < done:
                    count = min(done - start, BATCH_LIMIT)
                    batches.append((<object>lead.page, lead.depth.blend, start, count))
                    start += count
                lead = NULL
        self.begin(0, 0)
        return vertices, batches


cdef inline bint can_join(Item* lead, Item* item) noexcept:
    if lead.depth.blend != item.depth.blend:
        return False
    if lead.page == item.page:
        return True
    return item.has_white if lead.page == <PyObject*>None else lead.has_white and item.page == <PyObject*>None


cdef int grow(Quads quads) except -1:
    cdef Py_ssize_t capacity = min(grown_capacity(quads.capacity, 0), <Py_ssize_t>MOST_QUADS)
    if quads.count == capacity:
        raise LimitError(f"a view shows at most {<int>MOST_QUADS:,} rectangles; draw fewer things at once")
    resize(&quads.vertices, capacity, 4 * sizeof(Vertex))
    resize(&quads.items, capacity, sizeof(Item))
    resize(&quads.spare, capacity, sizeof(Item))
    quads.capacity = capacity
    return 0


cdef inline bint is_aligned(Placement* at) noexcept:
    return (at.xy == 0 and at.yx == 0) or (at.xx == 0 and at.yy == 0)


cdef inline bint is_near(Corners* corners) noexcept:
    cdef int index
    for index in range(4):
        if not (fabs(corners.x[index]) < FARTHEST and fabs(corners.y[index]) < FARTHEST):
            return False
    return True


cdef inline bint place(
    Quads quads, Placement* at, double left, double top, double width, double height, Corners* corners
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
    # Each edge by itself, so that boxes that touch leave no gap at any zoom.
    x, y, far_x, far_y = snap(x), snap(y), snap(far_x), snap(far_y)
    if ay == 0:
        corners.x[:] = [x, far_x, far_x, x]
        corners.y[:] = [y, y, far_y, far_y]
    else:
        corners.x[:] = [x, x, far_x, far_x]
        corners.y[:] = [y, far_y, far_y, y]
    return x != far_x and y != far_y


cdef inline bint is_before(Item* a, Item* b) noexcept:
    if a.depth.screen != b.depth.screen:
        return b.depth.screen
    if a.depth.layer != b.depth.layer:
        return a.depth.layer < b.depth.layer
    if a.depth.y != b.depth.y:
        return a.depth.y < b.depth.y
    if a.depth.serial != b.depth.serial:
        return a.depth.serial < b.depth.serial
    return a.depth.part < b.depth.part


cdef inline Py_ssize_t end_of_run(Item* items, Py_ssize_t start, Py_ssize_t count) noexcept:
    cdef Py_ssize_t end = min(start + 1, count)
    while end < count and not is_before(&items[end], &items[end - 1]):
        end += 1
    return end


cdef bint sort(Quads quads) noexcept:
    """A stable merge of the runs that are in order, as most of a pool's rows are. False if all are."""
    cdef Py_ssize_t left, middle, right, end, index, merges = 2, count = quads.item_count
    cdef Item* items
    if end_of_run(quads.items, 0, count) == count:
        return False
    while merges > 1:
        items, end, merges = quads.items, 0, 0
        while end < count:
            left = end
            right = middle = end_of_run(items, left, count)
            end = end_of_run(items, middle, count)
            for index in range(left, end):
                if left == middle or (right < end and is_before(&items[right], &items[left])):
                    quads.spare[index] = items[right]
                    right += 1
                else:
                    quads.spare[index] = items[left]
                    left += 1
            merges += 1
        quads.items, quads.spare = quads.spare, items
    return True

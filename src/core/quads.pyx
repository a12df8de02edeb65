# cython: cdivision=True
"""One frame's geometry: culled, snapped to pixels, sorted and cut into batches. It knows no entities."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free
from libc.math cimport fabs, floor, sqrt
from libc.stdlib cimport qsort
from libc.string cimport memcpy

from pyengine._core.memory cimport grown_capacity, resize

cdef enum:
    BATCH_LIMIT = 16384  # so that a batch's vertices can be numbered in 16 bits

VERTEX_SIZE = sizeof(Vertex)

cdef double FARTHEST = 1e6  # pixels; rasterizers overflow not far beyond
# Odd sizes put edges exactly between two pixels, where rounding errors alone would make them flicker.
cdef double ROUNDING = 0.5 + 1e-6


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
    """An image as drawing needs it. Neighbors in the drawing order that share a `page` share a batch."""

    def __cinit__(self, page, double width, double height, double origin_x, double origin_y):
        self.page = page
        self.width = width
        self.height = height
        self.origin_x = origin_x
        self.origin_y = origin_y


@cython.final
cdef class Quads:
    """Between `begin` and `finish`, the caller keeps alive the pictures that it has added.

    `turns_apart` suits a renderer that copies rectangles and rasterizes the rest: pictures that are upright,
    sideways and oblique get batches of their own, and the sideways ones are mapped for a transposed page.
    """

    def __cinit__(self, bint turns_apart):
        self.turns_apart = turns_apart

    def __dealloc__(self):
        PyMem_Free(self.vertices)
        PyMem_Free(self.items)

    cdef void begin(self, double width, double height) noexcept:
        self.width = width
        self.height = height
        self.count = self.item_count = 0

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
            add_quad(self, &corners, color)
            add_item(self, depth, 1, None, UPRIGHT)
        return 0

    cdef int ellipse(self, Placement* at, double width, double height, uint32_t color, Depth depth) except -1:
        """Rows of whole pixels, which every renderer fills alike; a fan of triangles comes out lumpy."""
        cdef double ax = at.xx * width / 2, ay = at.xy * width / 2
        cdef double bx = at.yx * height / 2, by = at.yy * height / 2
        cdef double reach_x = sqrt(ax * ax + bx * bx), reach_y = sqrt(ay * ay + by * by)
        cdef double y, rise, middle, half, left, right
        cdef Py_ssize_t first = self.count
        cdef Vertex* last = NULL
        cdef Corners corners
        if not (reach_y > 0 and overlaps(self, at.x, at.y, reach_x, reach_y)):
            return 0
        # Moved as a box of its size would be, so that its outline does not change as it goes.
        cdef double center_x = snap(at.x - reach_x) + reach_x, center_y = snap(at.y - reach_y) + reach_y
        cdef double slant = (ax * ay + bx * by) / reach_y, widest = fabs(ax * by - ay * bx) / reach_y
        y = max(floor(center_y - reach_y), 0)
        while y < min(center_y + reach_y, self.height):
            rise = (y + 0.5 - center_y) / reach_y
            middle, half = center_x + slant * rise, widest * sqrt(max(1 - rise * rise, 0))
            left, right = max(snap(middle - half), 0), min(snap(middle + half), self.width)
            if 0 <= left < right <= self.width and half > 0:
                if last != NULL and last[0].x == left and last[1].x == right and last[2].y == y:
                    last[2].y = last[3].y = <float>(y + 1)
                else:
                    corners.x[:] = [left, right, right, left]
                    corners.y[:] = [y, y, y + 1, y + 1]
                    last = add_quad(self, &corners, color)
            y += 1
        if self.count > first:
            add_item(self, depth, self.count - first, None, UPRIGHT)
        return 0

    cdef int picture(self, Placement* at, Picture picture, uint32_t color, Depth depth) except -1:
        cdef Corners corners
        cdef Turn turn = UPRIGHT
        cdef int index
        if not place(self, at, -picture.origin_x, -picture.origin_y, picture.width, picture.height, &corners):
            return 0
        if not is_near(&corners):
            return 0
        cdef Vertex* quad = add_quad(self, &corners, color)
        if self.turns_apart and (at.xy != 0 or at.yx != 0):
            turn = SIDEWAYS if is_aligned(at) else OBLIQUE
        if turn == SIDEWAYS:
            for index in range(4):
                quad[index].u, quad[index].v = quad[index].v, quad[index].u
        add_item(self, depth, 1, picture.page, turn)
        return 0

    cdef tuple finish(self):
        """The vertices in drawing order, and for each batch (page, is sideways, first quad, count)."""
        cdef Py_ssize_t index, count, start = 0, done = 0
        cdef Item* item
        cdef list batches = []
        for index in range(1, self.item_count):
            if compare(&self.items[index - 1], &self.items[index]) > 0:
                qsort(self.items, self.item_count, sizeof(Item), compare)
                break
        vertices = PyBytes_FromStringAndSize(NULL, self.count * 4 * sizeof(Vertex))
        cdef Vertex* out = <Vertex*>PyBytes_AS_STRING(vertices)
        for index in range(self.item_count):
            item = &self.items[index]
            memcpy(&out[done * 4], &self.vertices[item.first * 4], item.count * 4 * sizeof(Vertex))
            done += item.count
            if index + 1 == self.item_count or item[1].page != item.page or item[1].turn != item.turn:
                while start < done:
                    count = min(done - start, BATCH_LIMIT)
                    batches.append((<object>item.page, item.turn == SIDEWAYS, start, count))
                    start += count
        return vertices, batches


cdef struct Corners:  # clockwise from the top left, before any turn or flip
    double[4] x
    double[4] y


cdef inline double snap(double position) noexcept:
    return floor(position + ROUNDING)


cdef inline bint is_aligned(Placement* at) noexcept:
    return (at.xy == 0 and at.yx == 0) or (at.xx == 0 and at.yy == 0)


cdef inline bint overlaps(Quads quads, double x, double y, double reach_x, double reach_y) noexcept:
    """False for a NaN, too."""
    return x + reach_x > 0 and x - reach_x < quads.width and y + reach_y > 0 and y - reach_y < quads.height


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
    cdef int index
    if not overlaps(
        quads, x + (ax + bx) / 2, y + (ay + by) / 2, (fabs(ax) + fabs(bx)) / 2, (fabs(ay) + fabs(by)) / 2
    ):
        return False
    corners.x[:] = [x, x + ax, x + ax + bx, x + bx]
    corners.y[:] = [y, y + ay, y + ay + by, y + by]
    if not is_aligned(at):
        return True
    # Each edge by itself, so that boxes that touch leave no gap at any zoom.
    for index in range(4):
        corners.x[index] = snap(corners.x[index])
        corners.y[index] = snap(corners.y[index])
    return corners.x[0] != corners.x[2] and corners.y[0] != corners.y[2]


cdef Vertex* add_quad(Quads quads, Corners* corners, uint32_t color) except NULL:
    cdef int index
    if quads.count == quads.capacity:
        resize(&quads.vertices, grown_capacity(quads.capacity, 0), 4 * sizeof(Vertex))
        quads.capacity = grown_capacity(quads.capacity, 0)
    cdef Vertex* quad = &quads.vertices[quads.count * 4]
    quads.count += 1
    # A software renderer knows a rectangle, and copies it exactly, only if it is cut from the top left.
    cdef int corner, first = (corners.x[2] < corners.x[0]) != (corners.y[2] < corners.y[0])
    for index in range(4):
        corner = (first + index) & 3
        quad[index].x = <float>corners.x[corner]
        quad[index].y = <float>corners.y[corner]
        quad[index].color[:] = [color >> 24, color >> 16 & 255, color >> 8 & 255, color & 255]
        quad[index].u = corner == 1 or corner == 2
        quad[index].v = corner >= 2
    return quad


cdef int add_item(Quads quads, Depth depth, Py_ssize_t count, object page, Turn turn) except -1:
    """Make one item of the last `count` quads."""
    if quads.item_count == quads.item_capacity:
        resize(&quads.items, grown_capacity(quads.item_capacity, 0), sizeof(Item))
        quads.item_capacity = grown_capacity(quads.item_capacity, 0)
    cdef Item* item = &quads.items[quads.item_count]
    item.depth = depth
    item.turn = turn
    item.first = quads.count - count
    item.count = count
    item.page = <PyObject*>page
    quads.item_count += 1
    return 0


cdef int compare(const void* left, const void* right) noexcept nogil:
    cdef const Item* a = <const Item*>left
    cdef const Item* b = <const Item*>right
    if a.depth.screen != b.depth.screen:
        return 1 if a.depth.screen else -1
    if a.depth.layer != b.depth.layer:
        return 1 if a.depth.layer > b.depth.layer else -1
    if a.depth.serial != b.depth.serial:
        return 1 if a.depth.serial > b.depth.serial else -1
    if a.depth.part != b.depth.part:
        return 1 if a.depth.part > b.depth.part else -1
    return (a.first > b.first) - (a.first < b.first)

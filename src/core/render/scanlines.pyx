# cython: cdivision=True
"""Scanline conversion: turns ellipses, outlines, lines and polygons into quads of whole pixels.

The brush and the draw list call this for shapes. Polygons are filled by the nonzero winding rule. The output
is plain axis-aligned quads, so every renderer gives the same pixels.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport INFINITY, M_PI, cos, fabs, floor, sin, sqrt
from libc.stdlib cimport qsort

from pyengine._core.render.quads cimport Corners, Float2, overlaps, snap
from pyengine._core.support.aabb cimport box_at, hull
from pyengine._core.support.memory cimport grown_capacity, resize

cdef enum:
    FEW_CROSSINGS = 64  # up to this many in a row, insertion sort is faster


cdef struct Oval:
    double x, y, reach_x, reach_y
    double slant, widest  # how far a row's middle shifts from center to bottom; half the longest row


@cython.final
cdef class Scanlines:
    """After `start`, `edge` and `stroke` trace an outline, and `fill` draws what it winds around."""

    def __cinit__(self, Quads quads not None):
        self.quads = quads

    def __dealloc__(self):
        PyMem_Free(self.edges)
        PyMem_Free(self.crossings)

    cdef void start(self) noexcept:
        self.count, self.bounds = 0, Aabb(INFINITY, INFINITY, -INFINITY, -INFINITY)

    cdef int ellipse(
        self, Affine* at, double width, double height, double outline, uint32_t color, DrawOrder depth
    ) except -1:
        cdef Oval outer = oval(at, width, height), inner
        cdef double y, left, right, hole_left, hole_right
        cdef Py_ssize_t first = self.quads.count
        if not (outer.reach_y > 0 and overlaps(self.quads, at.x, at.y, outer.reach_x, outer.reach_y)):
            return 0
        outline = thickness(at, outline)
        cdef bint hollow = 0 < 2 * outline < min(width, height)
        inner = oval(at, width - 2 * outline, height - 2 * outline)
        # Snap as a box of this size would, so that the outline does not shimmer as the ellipse moves.
        inner.x = outer.x = snap(at.x - outer.reach_x) + outer.reach_x
        inner.y = outer.y = snap(at.y - outer.reach_y) + outer.reach_y
        y = max(floor(outer.y - outer.reach_y), 0)
        while y < min(outer.y + outer.reach_y, self.quads.height):
            if cut(&outer, y, &left, &right):
                if hollow and cut(&inner, y, &hole_left, &hole_right):
                    add_row(self.quads, first, left, hole_left, y, color, &depth)
                    left = hole_right
                add_row(self.quads, first, left, right, y, color, &depth)
            y += 1
        self.quads.map_shape(first, box_at(outer.x, outer.y, outer.reach_x, outer.reach_y))
        return 0

    cdef int rectangle(
        self, Affine* at, double width, double height, double outline, uint32_t color, DrawOrder depth
    ) except -1:
        outline = thickness(at, outline)
        if not 0 < 2 * outline < min(width, height):
            return self.quads.box(at, width, height, color, depth)
        self.start()
        trace_box(self, at, width / 2, height / 2)
        trace_box(self, at, outline - width / 2, height / 2 - outline)  # mirrored, so it winds the other way
        return self.fill(color, depth)

    cdef int edge(self, double x0, double y0, double x1, double y1) except -1:
        cdef Py_ssize_t capacity
        cdef int winding = 1
        self.bounds = hull(self.bounds, box_at(x1, y1, 0, 0))
        if y1 < y0:
            x0, y0, x1, y1, winding = x1, y1, x0, y0, -1
        if not (y0 < y1 and y1 > 0 and y0 < self.quads.height and fabs(x1 - x0) + (y1 - y0) < INFINITY):
            return 0
        if self.count == self.capacity:
            capacity = grown_capacity(self.capacity, 0)
            resize(&self.edges, capacity, sizeof(Edge))
            resize(&self.crossings, capacity, sizeof(Crossing))
            self.capacity = capacity
        self.edges[self.count] = Edge(x0, y0, y1, (x1 - x0) / (y1 - y0), winding)
        self.count += 1
        return 0

    cdef int stroke(self, double x0, double y0, double x1, double y1, double width) except -1:
        """Trace a line with round caps, at least a pixel wide. All strokes wind one way, so they merge."""
        cdef double radius = max(width, 1.0) / 2, length = sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0))
        cdef double along_x = 1, along_y = 0, ahead, aside, x, y, last_x = 0, last_y = 0
        cdef int index, steps = 3 if radius <= 1 else 8
        cdef double reach_x = fabs(x1 - x0) / 2 + radius + 1, reach_y = fabs(y1 - y0) / 2 + radius + 1
        if not overlaps(self.quads, (x0 + x1) / 2, (y0 + y1) / 2, reach_x, reach_y):
            self.bounds = hull(self.bounds, box_at((x0 + x1) / 2, (y0 + y1) / 2, reach_x - 1, reach_y - 1))
            return 0
        if radius < 1:  # whole coordinates are corners of pixels, and a thin line needs their middles
            x0, y0, x1, y1 = x0 + 0.5, y0 + 0.5, x1 + 0.5, y1 + 0.5
        if length > 0:
            along_x, along_y = (x1 - x0) / length, (y1 - y0) / length
        for index in range(2 * steps + 3):
            ahead = radius * sin(index % (steps + 1) * M_PI / steps)
            aside = radius * cos(index % (steps + 1) * M_PI / steps)
            if index // (steps + 1) == 1:
                x, y = x0 - ahead * along_x - aside * along_y, y0 - ahead * along_y + aside * along_x
            else:
                x, y = x1 + ahead * along_x + aside * along_y, y1 + ahead * along_y - aside * along_x
            if index:
                self.edge(last_x, last_y, x, y)
            last_x, last_y = x, y
        return 0

    cdef int fill(self, uint32_t color, DrawOrder depth) except -1:
        cdef Py_ssize_t index, first = self.quads.count
        cdef double y, left = 0, top = self.quads.height, bottom = 0
        cdef int winding
        for index in range(self.count):
            top, bottom = min(top, self.edges[index].top), max(bottom, self.edges[index].bottom)
        y = max(floor(top), 0)
        while y < min(bottom, self.quads.height):
            winding = 0
            for index in range(cross(self, y + 0.5 - 1e-6)):
                if winding == 0:
                    left = self.crossings[index].x
                winding += self.crossings[index].winding
                if winding == 0:
                    add_row(self.quads, first, left, self.crossings[index].x, y, color, &depth)
            y += 1
        self.quads.map_shape(first, self.bounds)
        return 0


cdef inline double thickness(Affine* at, double outline) noexcept:
    """The outline, widened if it would be under a pixel on the screen."""
    if not outline > 0:
        return 0
    return max(outline, 1 / sqrt(min(at.xx * at.xx + at.xy * at.xy, at.yx * at.yx + at.yy * at.yy)))


cdef Oval oval(Affine* at, double width, double height) noexcept:
    cdef double ax = at.xx * width / 2, ay = at.xy * width / 2
    cdef double bx = at.yx * height / 2, by = at.yy * height / 2
    cdef double reach_x = sqrt(ax * ax + bx * bx), reach_y = sqrt(ay * ay + by * by)
    cdef double slant = (ax * ay + bx * by) / reach_y, widest = fabs(ax * by - ay * bx) / reach_y
    return Oval(at.x, at.y, reach_x, reach_y, slant, widest)


cdef inline bint cut(Oval* shape, double row, double* left, double* right) noexcept:
    cdef double rise = (row + 0.5 - shape.y) / shape.reach_y
    cdef double middle = shape.x + shape.slant * rise, half = shape.widest * sqrt(max(1 - rise * rise, 0))
    left[0], right[0] = middle - half, middle + half
    return half > 0


cdef int trace_box(Scanlines scanlines, Affine* at, double reach_x, double reach_y) except -1:
    cdef double ax = at.xx * reach_x, ay = at.xy * reach_x, bx = at.yx * reach_y, by = at.yy * reach_y
    cdef double[4] x = [at.x - ax - bx, at.x + ax - bx, at.x + ax + bx, at.x - ax + bx]
    cdef double[4] y = [at.y - ay - by, at.y + ay - by, at.y + ay + by, at.y - ay + by]
    cdef int index
    for index in range(4):
        scanlines.edge(x[index], y[index], x[(index + 1) % 4], y[(index + 1) % 4])
    return 0


cdef Py_ssize_t cross(Scanlines scanlines, double y) noexcept:
    """Find where the edges cross this height, from left to right, and say how many do."""
    cdef Py_ssize_t index, place, count = 0
    cdef Edge* edge
    cdef double x
    for index in range(scanlines.count):
        edge = &scanlines.edges[index]
        if edge.top <= y < edge.bottom:
            x, place = edge.x + (y - edge.top) * edge.slope, count
            while place > 0 and count < FEW_CROSSINGS and scanlines.crossings[place - 1].x > x:
                scanlines.crossings[place] = scanlines.crossings[place - 1]
                place -= 1
            scanlines.crossings[place] = Crossing(x, edge.winding)
            count += 1
    if count > FEW_CROSSINGS:
        qsort(scanlines.crossings, count, sizeof(Crossing), compare_crossings)
    return count


cdef int compare_crossings(const void* one, const void* two) noexcept nogil:
    cdef double first = (<const Crossing*>one).x, second = (<const Crossing*>two).x
    return (first > second) - (first < second)


cdef int add_row(
    Quads quads, Py_ssize_t first, double left, double right, double y, uint32_t color, const DrawOrder* depth
) except -1:
    """Fill part of a row, by extending a recent quad of the same shape downwards if one fits."""
    cdef Py_ssize_t index
    cdef Float2* above
    cdef Corners corners
    left, right = max(snap(left), 0), min(snap(right), quads.width)
    if not 0 <= left < right <= quads.width:
        return 0
    for index in range(max(first, quads.count - 2), quads.count):
        above = quads.details[quads.entries[index].detail].corners
        if above[0].x == left and above[1].x == right and above[2].y == y:
            above[2].y = above[3].y = <float>(y + 1)
            return 0
    corners.x[:] = [left, right, right, left]
    corners.y[:] = [y, y, y + 1, y + 1]
    return quads.add(&corners, None, color, depth)

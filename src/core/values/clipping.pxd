"""Cohen-Sutherland line clipping, for Box.clipline().

As in pygame, a box is a block of pixels, so a line is cut at `right - 1` and `bottom - 1`.
"""

cimport cython

from pyengine._core.values.vec2 cimport Point


cdef enum:
    ABOVE = 1
    BELOW = 2
    LEFT = 4
    RIGHT = 8
    # Four are enough, unless the box is less than a pixel across, when the cuts go round for ever.
    MOST_CUTS = 8


cdef inline int outcode(Point point, Point low, Point end) noexcept:
    return (
        (ABOVE if point.y < low.y else BELOW if point.y >= end.y else 0)
        | (LEFT if point.x < low.x else RIGHT if point.x >= end.x else 0)
    )


cdef inline double clamped(double value, double low, double high) noexcept:
    return low if value < low else high if value > high else value


@cython.cdivision(True)
cdef inline bint clip_line(Point low, Point end, Point* a, Point* b) noexcept:
    """Move `a` and `b` into the box from `low` to `end`; false if the line misses it."""
    cdef Point high = Point(end.x - 1, end.y - 1), cut
    cdef int first, second, code
    if max(a.x, b.x) < low.x or min(a.x, b.x) > high.x or max(a.y, b.y) < low.y or min(a.y, b.y) > high.y:
        return False
    if a.y == b.y:
        a.x, b.x = clamped(a.x, low.x, high.x), clamped(b.x, low.x, high.x)
        return True
    if a.x == b.x:
        a.y, b.y = clamped(a.y, low.y, high.y), clamped(b.y, low.y, high.y)
        return True
    for _ in range(MOST_CUTS):
        first, second = outcode(a[0], low, end), outcode(b[0], low, end)
        if first & second or not (first | second):
            return not (first & second)
        code = first or second
        if code & (ABOVE | BELOW):
            cut.y = low.y if code & ABOVE else high.y
            cut.x = a.x + (b.x - a.x) * (cut.y - a.y) / (b.y - a.y)
        else:
            cut.x = low.x if code & LEFT else high.x
            cut.y = a.y + (b.y - a.y) * (cut.x - a.x) / (b.x - a.x)
        (a if first else b)[0] = cut
    return False

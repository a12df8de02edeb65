# Axis-aligned bounding boxes (AABBs), with y pointing down: overlap tests, and slab tests for a moving box.

cimport cython
from libc.math cimport INFINITY, fabs, isfinite


cdef struct Aabb:
    double left, top, right, bottom


cdef struct Span:
    double enter, leave  # when a move is inside a slab, as fractions of the move; empty unless enter < leave


cdef inline Aabb box_at(double x, double y, double half_width, double half_height) noexcept:
    return Aabb(x - half_width, y - half_height, x + half_width, y + half_height)


cdef inline Aabb shifted(Aabb box, double dx, double dy) noexcept:
    return Aabb(box.left + dx, box.top + dy, box.right + dx, box.bottom + dy)


cdef inline Aabb padded(Aabb box, double margin) noexcept:
    return Aabb(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


cdef inline Aabb hull(Aabb a, Aabb b) noexcept:
    """The smallest box that contains both."""
    return Aabb(min(a.left, b.left), min(a.top, b.top), max(a.right, b.right), max(a.bottom, b.bottom))


cdef inline bint is_finite(Aabb box) noexcept:
    return isfinite(box.left) and isfinite(box.top) and isfinite(box.right) and isfinite(box.bottom)


cdef inline bint overlaps(Aabb a, Aabb b) noexcept:
    """Whether the interiors overlap. A shared edge does not count."""
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


cdef inline bint meets(Aabb a, Aabb b) noexcept:
    """Whether the boxes overlap or share an edge."""
    return a.left <= b.right and b.left <= a.right and a.top <= b.bottom and b.top <= a.bottom


cdef inline double skin_of(Aabb box) noexcept:
    """The depth below which an overlap is rounding, such as the step between two level floor tiles."""
    return 1e-6 + 1e-14 * max(fabs(box.left), fabs(box.top), fabs(box.right), fabs(box.bottom))


@cython.cdivision(True)
cdef inline Span axis_span(double near, double far, double move, double skin) noexcept:
    """Slab test: the part of a move on one axis that is more than `skin` inside (`near`, `far`)."""
    near += skin
    far -= skin
    if move > 0:
        return Span(near / move, far / move)
    if move < 0:
        return Span(far / move, near / move)
    return Span(-INFINITY, INFINITY) if near < 0 < far else Span(INFINITY, -INFINITY)


cdef inline Span span_x(Aabb box, Aabb other, double dx, double skin) noexcept:
    return axis_span(other.left - box.right, other.right - box.left, dx, skin)


cdef inline Span span_y(Aabb box, Aabb other, double dy, double skin) noexcept:
    return axis_span(other.top - box.bottom, other.bottom - box.top, dy, skin)

cimport cython
from libc.stdint cimport int32_t

from pyengine._core.spatial3d.affine3 cimport Point3


cdef struct Box3:
    Point3 low, high


cdef struct Node:  # nodes are in depth-first order, so a walk needs no stack
    Box3 box
    int32_t after         # the next node that is not under this one
    int32_t first, count  # a leaf's part of `order`; `count` is 0 in any other


@cython.final
cdef class Bvh:
    cdef Box3* boxes      # by item; the caller fills them in, between `reserve` and `build`
    cdef int32_t* order
    cdef Node* nodes
    cdef int32_t node_count

    cdef int reserve(self, Py_ssize_t count) except -1
    cdef void build(self, int32_t count) noexcept


cdef inline Box3 box_of(Point3 low, Point3 high) noexcept:
    cdef Box3 box
    box.low, box.high = low, high
    return box


cdef inline Box3 union_of(Box3 a, Box3 b) noexcept:
    return box_of(
        Point3(min(a.low.x, b.low.x), min(a.low.y, b.low.y), min(a.low.z, b.low.z)),
        Point3(max(a.high.x, b.high.x), max(a.high.y, b.high.y), max(a.high.z, b.high.z)),
    )


cdef inline bint boxes_meet(const Box3* a, const Box3* b) noexcept:
    return (
        a.low.x <= b.high.x and b.low.x <= a.high.x and a.low.y <= b.high.y and b.low.y <= a.high.y
        and a.low.z <= b.high.z and b.low.z <= a.high.z
    )

cimport cython
from libc.stdint cimport int64_t

from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.narrowphase cimport Convex
from pyengine._core.support.aabb cimport Aabb


cdef struct ConvexPart:  # a whole collider, or one part of a grid's cell
    Convex convex
    Shape* owner
    int64_t column, row  # the cell, for a part of a grid
    bint blocks, one_way


@cython.final
cdef class ConvexParts:
    cdef Colliders colliders
    cdef ConvexPart* items
    cdef Py_ssize_t count, capacity

    cdef int add(self, Shape* shape, Aabb box, double dx, double dy) except -1

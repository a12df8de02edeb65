cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.convex_parts cimport ConvexParts
from pyengine._core.collision.narrowphase cimport Convex
from pyengine._core.support.aabb cimport Aabb


@cython.final
cdef class Obstacles:
    cdef Colliders colliders  # its own, which hold only the obstacles
    cdef tuple movers         # the Family of each component that makes its entity no obstacle
    cdef int64_t mask
    cdef int32_t* slots       # scratch: those of the obstacles
    cdef Py_ssize_t slot_capacity
    cdef Shape* shapes        # a copy of the shapes, as of the latest `changes`
    cdef Py_ssize_t count, capacity
    cdef dict seen            # entity id -> what its collider was like then
    cdef uint64_t stamp       # grows with any change to a collider or a mover; 0 if `seen` may be wrong
    cdef uint64_t moves       # likewise for the transforms
    cdef ConvexParts parts

    cdef list changes(self)
    cdef Py_ssize_t near(self, Aabb box, double dx, double dy) except -1
    cdef bint stop(self, Convex convex, double dx, double dy) except -1

cimport cython
from libc.stdint cimport int64_t, uint64_t

from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.convex_parts cimport ConvexParts
from pyengine._core.collision.narrowphase cimport Convex
from pyengine._core.support.aabb cimport Aabb


@cython.final
cdef class Obstacles:
    cdef Colliders colliders
    cdef tuple movers     # the Family of each component that makes its entity no obstacle
    cdef int64_t mask
    cdef Shape* shapes    # copies of the obstacles' shapes, as of the latest `changes`
    cdef Py_ssize_t count, capacity
    cdef dict seen        # entity id -> what its collider was like then
    cdef uint64_t stamp
    cdef ConvexParts parts

    cdef list changes(self)
    cdef Py_ssize_t near(self, Aabb box, double dx, double dy) except -1
    cdef bint stop(self, Convex convex, double dx, double dy) except -1

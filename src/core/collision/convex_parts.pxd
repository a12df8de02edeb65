cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t

from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.narrowphase cimport Convex
from pyengine._core.support.aabb cimport Aabb


cdef struct ConvexPart:  # a whole collider, or one part of a grid's cell
    Convex convex
    Shape* owner
    int64_t column, row  # the cell, for a part of a grid
    bint blocks, one_way


cdef enum:
    REMEMBERED = 64


cdef struct Block:  # the result of looking up a block of a grid
    int64_t x, y, batch
    int32_t grid
    PyObject* cells  # borrowed bytes, or None


@cython.final
cdef class ConvexParts:
    cdef Colliders colliders
    cdef ConvexPart* items
    cdef Py_ssize_t count, capacity
    cdef int64_t batch  # if not 0, look-ups are remembered until it changes; change it once Python has run
    cdef Block[REMEMBERED] blocks

    cdef int add(self, Shape* shape, Aabb box, double dx, double dy) except -1

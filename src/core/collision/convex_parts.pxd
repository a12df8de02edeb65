cimport cython
from libc.stdint cimport int64_t

from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.narrowphase cimport Figure
from pyengine._core.support.aabb cimport Aabb


cdef struct Piece:  # a whole collider, or one part of a grid's cell
    Figure figure
    Shape* owner
    int64_t column, row  # of the cell
    bint blocks, one_way


@cython.final
cdef class Pieces:
    cdef Colliders colliders
    cdef Piece* items
    cdef Py_ssize_t count, capacity

    cdef int add(self, Shape* shape, Aabb box, double dx, double dy) except -1

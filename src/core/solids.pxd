cimport cython
from libc.stdint cimport int64_t

from pyengine._core.box cimport Box
from pyengine._core.boxtree cimport BoxTree
from pyengine._core.colliders cimport Colliders, Shape


cdef struct Slide:
    double stop_x, stop_y  # the fraction of the move at which each axis was stopped, or 1
    Shape* wall            # what stopped x, or NULL
    Shape* level           # what stopped y: a floor or a ceiling


@cython.final
cdef class Solids:
    cdef Colliders colliders
    cdef BoxTree tree
    cdef int64_t* grounds  # for each mover, the id of what it stood on; borrowed for one tick

    cdef int index(self, int64_t* grounds) except -1
    cdef Py_ssize_t near(self, const Shape* shape, Box reach) noexcept
    cdef Slide slide(self, Shape* shape, double dx, double dy) noexcept
    cdef void follow(self, Shape* shape, const Shape* ground) noexcept
    cdef bint escape(self, Shape* shape) noexcept
    cdef Shape* ground_of(self, const Shape* shape, int64_t favourite) noexcept


cdef inline Shape* found(Solids solids, Py_ssize_t index) noexcept:
    return &solids.colliders.shapes[solids.tree.found[index]]

cimport cython
from libc.stdint cimport int64_t

from pyengine._core.collision.aabb_tree cimport AabbTree
from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.convex_parts cimport Pieces
from pyengine._core.collision.narrowphase cimport Figure


cdef struct Face:  # of a solid, where a body meets it
    Shape* solid   # NULL if there is none
    double nx, ny


@cython.final
cdef class Solids:
    cdef Colliders colliders
    cdef AabbTree tree
    cdef Pieces found
    cdef int64_t* grounds  # for each mover, the id of what it stood on; borrowed for one tick
    cdef Shape* ignored    # a solid that `near` leaves out, or NULL

    cdef int index(self, int64_t* grounds) except -1
    cdef Py_ssize_t near(self, const Shape* shape, const Figure* figure, double dx, double dy) except -1
    cdef int escape(self, Shape* shape) except -1
    cdef void settle(self, Shape* shape) noexcept
    cdef int ground_of(self, const Shape* shape, double upright, int64_t favourite, Face* ground) except -1


cdef double beside(const Shape* shape, const Figure* solid, double nx, double ny) noexcept
cdef double way_out(const Figure* figure, const Figure* solid, double nx, double ny) noexcept

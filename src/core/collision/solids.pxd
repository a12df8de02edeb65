cimport cython
from libc.stdint cimport int32_t, int64_t

from pyengine._core.collision.aabb_tree cimport AabbTree
from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.convex_parts cimport ConvexPart, ConvexParts
from pyengine._core.collision.crowd cimport Crowd
from pyengine._core.collision.narrowphase cimport Convex
from pyengine._core.support.aabb cimport Aabb


cdef struct Surface:  # where a body touches a solid
    Shape* solid   # NULL if there is none
    double nx, ny  # the unit normal, out of the solid


@cython.final
cdef class Solids:
    cdef Colliders colliders
    cdef AabbTree tree          # the solids that are not in the crowd
    cdef Crowd crowd
    cdef int64_t layers         # the union of the layers of all solids
    cdef bint sees_crowd        # whether `near` finds the members of the crowd too
    cdef ConvexParts found      # the result of the latest `near`
    cdef int64_t* grounds  # for each mover, the id of the solid that it stood on; borrowed for one tick
    cdef Shape* ignored    # a solid that `near` leaves out, or NULL
    cdef int32_t focus_slot     # the entity of the latest `focus`, or -1
    cdef Aabb focus_box
    cdef ConvexPart* focused    # the parts that it found
    cdef Py_ssize_t focused_count, focused_capacity

    cdef int index(self, int64_t* grounds) except -1
    cdef Py_ssize_t near(self, const Shape* shape, const Convex* convex, double dx, double dy) except -1
    cdef Py_ssize_t focus(self, const Shape* shape, double reach) except -1
    cdef void settle(self, Shape* shape) noexcept
    cdef int ground_of(
        self, const Shape* shape, double slope_cos, int64_t preferred, Surface* ground
    ) except -1


cdef double flush_position(const Shape* shape, const Convex* solid, double nx, double ny) noexcept
cdef void step_out(Shape* shape, const Convex* solid, double nx, double ny, double distance) noexcept
cdef double exit_distance(const Convex* convex, const Convex* solid, double nx, double ny) noexcept

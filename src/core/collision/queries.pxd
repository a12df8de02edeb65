cimport cython
from libc.stdint cimport int64_t, uint64_t

from pyengine._core.collision.aabb_tree cimport AabbTree
from pyengine._core.collision.colliders cimport Colliders
from pyengine._core.collision.convex_parts cimport Pieces
from pyengine._core.support.aabb cimport Aabb


cdef struct Filter:
    int64_t mask
    int64_t ignored  # an id, or 0
    bint solid       # only what blocks


@cython.final
cdef class SpatialQueries:
    cdef Colliders colliders
    cdef AabbTree tree
    cdef Pieces pieces
    cdef Aabb bounds        # around every collider
    cdef uint64_t edition  # of the colliders, at the latest search
    cdef int searches      # since they were last gathered
    cdef uint64_t stamp    # the world's, at the latest search
    cdef uint64_t ticket   # of the journal that was opened then
    cdef Py_ssize_t moves  # of single shapes, since they were last gathered

    cdef list in_area(self, Aabb area, Filter wanted)
    cdef list in_radius(self, double x, double y, double radius, Filter wanted)
    cdef object nearest(self, double x, double y, double within, Filter wanted)
    cdef tuple cast_ray(self, double x, double y, double dx, double dy, Filter wanted)
    cdef list pieces_in(self, Aabb area, Filter wanted)
    cdef list cells_under(self, int64_t grid, int64_t other)

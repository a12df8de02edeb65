cimport cython
from libc.stdint cimport int64_t, uint64_t

from pyengine._core.collision.aabb_tree cimport AabbTree
from pyengine._core.collision.colliders cimport Colliders
from pyengine._core.collision.convex_parts cimport ConvexParts
from pyengine._core.support.aabb cimport Aabb


cdef struct Filter:
    int64_t mask     # the layers to include
    int64_t ignored  # the id of an entity to leave out, or 0
    bint solid       # whether to include only shapes that block


@cython.final
cdef class SpatialQueries:
    cdef Colliders colliders
    cdef AabbTree tree
    cdef ConvexParts parts
    cdef Aabb bounds          # the box around every collider
    cdef uint64_t generation  # the colliders' generation at the latest search
    cdef int searches         # the searches since the last gather, which decide when to build the tree
    cdef uint64_t stamp       # `stamp_now` at the latest search
    cdef uint64_t ticket      # the ticket of the journal that the latest search opened
    cdef Py_ssize_t moves     # the shapes moved one by one since the last gather

    cdef list in_area(self, Aabb area, Filter wanted)
    cdef list in_radius(self, double x, double y, double radius, Filter wanted)
    cdef object nearest(self, double x, double y, double within, Filter wanted)
    cdef tuple cast_ray(self, double x, double y, double dx, double dy, Filter wanted)
    cdef list parts_in(self, Aabb area, Filter wanted)
    cdef list cells_under(self, int64_t grid, int64_t other)

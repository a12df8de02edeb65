cimport cython
from libc.stdint cimport int64_t

from pyengine._core.collision.aabb_forest cimport AabbForest
from pyengine._core.collision.colliders cimport Colliders
from pyengine._core.collision.convex_parts cimport ConvexParts
from pyengine._core.collision.narrowphase cimport Convex
from pyengine._core.collision.shape_index cimport ShapeIndex
from pyengine._core.support.aabb cimport Aabb


cdef struct Filter:
    int64_t mask     # the layers to include
    int64_t ignored  # the id of an entity to leave out, or 0
    bint solid       # whether to include only shapes that block
    int64_t caster   # the id of the entity whose shape is cast, which is also left out; or 0


@cython.final
cdef class SpatialQueries:
    cdef ShapeIndex index
    cdef Colliders colliders  # the index's
    cdef AabbForest forest    # likewise
    cdef ConvexParts parts

    cdef list in_area(self, Aabb area, Filter wanted)
    cdef list in_radius(self, double x, double y, double radius, Filter wanted)
    cdef object nearest(self, double x, double y, double within, Filter wanted)
    cdef tuple cast_ray(self, double x, double y, double dx, double dy, Filter wanted)
    cdef tuple cast_shape(self, Convex convex, double dx, double dy, Filter wanted)
    cdef list parts_in(self, Aabb area, Filter wanted)
    cdef bytes occluders(self, Aabb area, Filter wanted)
    cdef list cells_under(self, int64_t grid, int64_t other)

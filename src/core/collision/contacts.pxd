cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from pyengine._core.collision.broadphase_sweep cimport BroadphaseSweep
from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.convex_parts cimport ConvexParts
from pyengine._core.collision.motion cimport Motion
from pyengine._core.collision.narrowphase cimport Convex


cdef struct Contact:
    double time            # the fraction of the tick at which the two first overlapped
    int64_t first, second  # the entities' ids, the lower first
    int32_t first_slot, second_slot
    bint passed            # whether they overlapped during the move but are apart again


cdef struct Ids:
    int64_t first, second


@cython.final
cdef class Contacts:
    cdef Colliders colliders
    cdef Motion motion
    cdef BroadphaseSweep sweep
    cdef ConvexParts parts
    cdef Contact* contacts    # sorted by ids
    cdef Contact* spare       # scratch for sorting
    cdef uint64_t* keys       # two arrays of `capacity`, for sorting
    cdef Py_ssize_t count, capacity
    cdef uint64_t generation  # the colliders' generation when these contacts were found
    cdef list listed          # what `pairs` last returned
    cdef Ids* listed_ids      # the ids of each pair in `listed`
    cdef Ids* spare_ids

    cdef object find(self, bint swept)
    cdef list pairs(self)


cdef bint overlap(const Convex* a, const Convex* b) noexcept

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from pyengine._core.collision.broadphase_sweep cimport BroadphaseSweep
from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.convex_parts cimport ConvexParts
from pyengine._core.collision.motion cimport Motion
from pyengine._core.collision.narrowphase cimport Convex


cdef struct Contact:
    double time            # the fraction of the tick at which the two first overlapped
    int64_t first, second  # the entities' ids, the lower first
    int32_t first_slot, second_slot
    uint8_t is_apart       # whether they do not overlap now
    uint8_t passed         # whether their touch ends in this tick: they are apart, and neither pushes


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
    cdef bint skipped_crowd   # whether the latest search left out a pair of members of the crowd
    cdef int32_t* outsiders   # the indices of the shapes that are not in the crowd
    cdef Py_ssize_t outsider_capacity
    cdef list listed          # what `pairs` last returned
    cdef Ids* listed_ids      # the ids of each pair in `listed`
    cdef Ids* spare_ids

    cdef object find(self, bint swept)
    cdef list pairs(self)


cdef bint overlap(const Convex* a, const Convex* b) noexcept

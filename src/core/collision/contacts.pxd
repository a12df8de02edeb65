cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from pyengine._core.collision.broadphase_sweep cimport BroadphaseSweep
from pyengine._core.collision.colliders cimport Colliders, Shape
from pyengine._core.collision.convex_parts cimport Pieces
from pyengine._core.collision.motion cimport Motion
from pyengine._core.collision.narrowphase cimport Figure


cdef struct Contact:
    double time            # the fraction of the tick at which they met
    int64_t first, second  # their ids, the lower first
    int32_t first_slot, second_slot
    bint passed            # they are apart again


cdef struct Ids:
    int64_t first, second


@cython.final
cdef class Contacts:
    cdef Colliders colliders
    cdef Motion motion
    cdef BroadphaseSweep sweep
    cdef Pieces pieces
    cdef Contact* contacts  # sorted by ids
    cdef Contact* spare
    cdef uint64_t* keys     # two arrays of `capacity`, for sorting
    cdef Py_ssize_t count, capacity
    cdef uint64_t edition   # of the colliders, when these were found
    cdef list listed        # what `pairs` last returned
    cdef Ids* listed_ids
    cdef Ids* spare_ids

    cdef object find(self, bint swept)
    cdef list pairs(self)


cdef bint overlap(const Figure* a, const Figure* b) noexcept

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from pyengine._core.support.aabb cimport Aabb


cdef struct CoarseBox:  # a box in single precision; rounding keeps order, so boxes that meet still do
    float left, top, right, bottom


cdef struct Member:
    CoarseBox box
    int32_t item  # complemented in any bucket but that of its top


cdef struct CandidatePair:
    int32_t first, second


@cython.final
cdef class BroadphaseSweep:
    cdef CoarseBox* boxes
    cdef uint64_t* order     # two arrays of `capacity` keys, for sorting
    cdef Py_ssize_t count, capacity
    cdef double origin_x, origin_y
    cdef uint32_t heights[256]  # how many boxes have each binary exponent of height
    cdef Member* members     # bucket by bucket, each from left to right
    cdef Py_ssize_t member_capacity
    cdef Py_ssize_t* ends    # of the buckets
    cdef CandidatePair* candidates
    cdef Py_ssize_t pair_count, pair_capacity

    cdef int begin(self, Py_ssize_t count, double origin_x, double origin_y) except -1
    cdef int pair_up(self) except -1


cdef uint64_t* sort_keys(uint64_t* keys, uint64_t* spare, Py_ssize_t count, int low, int high) noexcept


cdef inline float rough(double value) noexcept:
    return <float>max(min(value, 1e38), -1e38)


cdef inline void add_box(BroadphaseSweep sweep, Aabb box) noexcept:
    """Its item is the number of those added before it."""
    sweep.boxes[sweep.count] = CoarseBox(
        rough(box.left - sweep.origin_x), rough(box.top - sweep.origin_y),
        rough(box.right - sweep.origin_x), rough(box.bottom - sweep.origin_y),
    )
    sweep.count += 1

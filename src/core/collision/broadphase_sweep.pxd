cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from pyengine._core.support.aabb cimport Aabb


cdef struct CoarseBox:  # a box in single precision; rounding keeps order, so boxes that meet still do
    float left, top, right, bottom


cdef struct Member:  # one box in one bucket
    CoarseBox box
    int32_t item  # the box's index; complemented in every bucket but that of its top edge


cdef struct CandidatePair:
    int32_t first, second


@cython.final
cdef class BroadphaseSweep:
    cdef CoarseBox* boxes           # relative to the origin, in the order in which they were added
    cdef uint64_t* order            # two arrays of `capacity` keys, for sorting
    cdef Py_ssize_t count, capacity
    cdef double origin_x, origin_y
    cdef uint32_t heights[256]      # a histogram of the boxes' heights, by binary exponent
    cdef Member* members            # bucket by bucket, each from left to right
    cdef Py_ssize_t member_capacity
    cdef Py_ssize_t* ends           # each bucket's end in `members`
    cdef CandidatePair* candidates  # the result: the pairs of indices whose boxes meet
    cdef Py_ssize_t pair_count, pair_capacity
    cdef int rests                  # how many more searches to give up on without trying

    cdef int begin(self, Py_ssize_t count, double origin_x, double origin_y) except -1
    cdef int find_pairs(self) except -1


cdef uint64_t* sort_keys(uint64_t* keys, uint64_t* spare, Py_ssize_t count, int low, int high) noexcept


cdef inline float to_float32(double value) noexcept:
    return <float>max(min(value, 1e38), -1e38)


cdef inline void add_box(BroadphaseSweep sweep, Aabb box) noexcept:
    """Add a box, whose index is the number of boxes added before it."""
    sweep.boxes[sweep.count] = CoarseBox(
        to_float32(box.left - sweep.origin_x), to_float32(box.top - sweep.origin_y),
        to_float32(box.right - sweep.origin_x), to_float32(box.bottom - sweep.origin_y),
    )
    sweep.count += 1

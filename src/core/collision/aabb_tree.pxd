cimport cython
from libc.stdint cimport int32_t

from pyengine._core.support.aabb cimport Aabb


cdef struct Leaf:
    Aabb box
    int32_t item  # the caller's index for the box


@cython.final
cdef class AabbTree:
    cdef Leaf* added       # the leaves in the order in which they were added
    cdef Leaf* leaves      # the same leaves in tree order
    cdef int32_t* places   # position in `added` -> position in `leaves`
    cdef Aabb* nodes       # each node's bounding box; the root is 1, and the children of n are 2n and 2n + 1
    cdef int32_t* found    # the items of the latest search, in no promised order
    cdef Py_ssize_t count, capacity
    cdef Py_ssize_t built  # how many leaves the nodes describe; -1 if they are out of date

    cdef int begin(self, Py_ssize_t most) except -1
    cdef int32_t add(self, Aabb box, int32_t item) noexcept
    cdef void build(self) noexcept
    cdef void move(self, int32_t position, Aabb box) noexcept
    cdef Py_ssize_t search(self, Aabb box, Py_ssize_t first=*) noexcept


cdef Py_ssize_t halve(Leaf* leaves, Py_ssize_t low, Py_ssize_t high) noexcept

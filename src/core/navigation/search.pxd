cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from pyengine._core.navigation.clearance cimport Layer, Node

cdef enum:  # the ways out of a node are 0 to 7, and these
    AT_GOAL = 8
    NO_WAY = 9


cdef struct Entry:
    int64_t key
    Node node


cdef struct Bucket:
    Entry* entries
    Py_ssize_t count, capacity


@cython.final
cdef class Weights:
    cdef int64_t[3][256] halves  # by axis (x, y, diagonal) and rank: a step costs the halves of its two nodes


@cython.final
cdef class Pages:
    cdef char** table
    cdef Py_ssize_t across, count
    cdef Py_ssize_t page_size, size  # in bytes
    cdef int filler                  # what each byte of a new page holds


@cython.final
cdef class Search:
    cdef Layer layer
    cdef Weights weights
    cdef Pages distances     # to the nearest goal, so far
    cdef Bucket[64] buckets  # a radix heap: each holds the keys that first differ from `least` in one bit
    cdef int64_t least
    cdef int shift           # a key is a distance plus an estimate, without this many of its low bits
    cdef int64_t[3] rates    # for the estimate, the least cost of a step along each axis; 0 for Dijkstra
    cdef Node focus          # where the estimate is 0

    cdef int add_goal(self, Node node) except -1
    cdef bint reach(self, Node node, bint all_ties) except -1
    cdef int way_from(self, Node node) noexcept


@cython.final
cdef class FlowField:
    cdef Layer layer
    cdef Weights weights
    cdef list goals          # (x, y) of each
    cdef Pages ways
    cdef Search search       # None until needed, or once dropped to save memory
    cdef int64_t asker       # the walker for whom an A* search was begun
    cdef int64_t last_used   # for the owner's cache

    cdef int way_from(self, Node node, int64_t asker) except -1


cdef Search new_search(Layer layer, Weights weights, Node focus, bint directed)
cdef Node step_from(Node node, int way) noexcept

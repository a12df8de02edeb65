cimport cython
from libc.stdint cimport int32_t, int64_t

from pyengine._core.collision.aabb_tree cimport Leaf
from pyengine._core.support.aabb cimport Aabb


cdef enum:
    MOST_TREES = 40  # each has over twice the leaves of the next
    NO_NODE = -1


cdef struct Node:
    Aabb box          # contains the boxes of the leaves below
    int64_t layers    # the union of their layers; 0 once all have been removed
    int32_t parent
    int32_t second    # the second child, or NO_NODE in a bucket; the first child is the next node
    int32_t low, high  # the range of its leaves


cdef struct Entry:  # where an item is
    int64_t layers
    int32_t leaf    # -1 if the item is not in the forest
    int32_t bucket  # the node that has the leaf; NO_NODE while the leaf is loose


@cython.final
cdef class AabbForest:
    cdef Leaf* leaves         # those of each tree in turn, then the loose ones; a removed leaf's item is -1
    cdef Py_ssize_t count, capacity
    cdef Py_ssize_t first_loose
    cdef Py_ssize_t removed   # how many of the trees' leaves have been removed
    cdef Node* nodes          # those of each tree in turn, in preorder
    cdef Py_ssize_t node_count
    cdef int32_t[MOST_TREES] roots
    cdef int tree_count
    cdef Entry* entries       # by item
    cdef Py_ssize_t item_capacity
    cdef Py_ssize_t scanned   # how many loose leaves searches have looked at since a tree was last built
    cdef Py_ssize_t planted   # how many leaves have ever been built into trees

    cdef int reserve(self, Py_ssize_t items, Py_ssize_t extra) except -1
    cdef void put(self, int32_t item, Aabb box, int64_t layers) noexcept
    cdef void remove(self, int32_t item) noexcept
    cdef void before_search(self) noexcept
    cdef int validate(self) except -1

cimport cython
from libc.stdint cimport int32_t, int64_t

from pyengine._core.boxtree cimport BoxTree
from pyengine._core.colliders cimport Colliders
from pyengine._core.motion cimport Motion


cdef struct Contact:
    double time            # the fraction of the tick at which they met
    int64_t first, second  # their ids, the lower first
    int32_t first_slot, second_slot
    bint passed            # they are apart again


@cython.final
cdef class Contacts:
    cdef Colliders colliders
    cdef Motion motion
    cdef BoxTree tree
    cdef Contact* contacts
    cdef Py_ssize_t count, capacity

    cdef tuple find(self, bint swept)

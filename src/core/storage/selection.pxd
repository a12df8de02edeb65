cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint64_t

from pyengine._core.storage.pool cimport Pool, peek_record, row_of
from pyengine._core.storage.store cimport Store


@cython.final
cdef class Selection:
    cdef Store store
    cdef tuple wanted, unwanted  # the Family of each class that an entity must have, and must not have
    cdef int32_t* slots          # the matching entities' slots, in order of spawning
    cdef PyObject** pools        # for each match, the pool of its first wanted class; borrowed from the store
    cdef Py_ssize_t count
    cdef uint64_t families_version, store_version  # the versions for which the matches are known to be right
    cdef int64_t id_limit        # entities from this id on were spawned after the selection was made

    cdef bint is_current(self) noexcept
    cdef bint still_matches(self, int32_t slot) except -1


cdef inline PyObject* peek_match(Selection selection, Py_ssize_t position) noexcept:
    """The first wanted component of the match at `position`; None at the end, or if the slow path is needed.
    """
    if position >= selection.count or selection.store_version != selection.store.version:
        return <PyObject*>None
    cdef Py_ssize_t row = row_of(<Pool>selection.pools[position], selection.slots[position])
    return <PyObject*>None if row < 0 else peek_record(<Pool>selection.pools[position], row)

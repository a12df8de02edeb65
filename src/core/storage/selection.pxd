cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint64_t

from pyengine._core.storage.pool cimport Pool, peek_record, row_of
from pyengine._core.storage.store cimport Store


@cython.final
cdef class Selection:
    cdef Store store
    cdef tuple wanted, unwanted  # Families
    cdef int32_t* slots          # in order of spawning
    cdef PyObject** pools        # for each, where it has the first wanted class; borrowed from the store
    cdef Py_ssize_t count
    cdef uint64_t families_version, store_version  # when it was made
    cdef int64_t id_limit        # entities from this id on are younger than it

    cdef bint is_current(self) noexcept
    cdef bint still_matches(self, int32_t slot) except -1


cdef inline PyObject* peek_match(Selection selection, Py_ssize_t position) noexcept:
    """The first wanted component of that entity; None at the end, or if it takes any work to find."""
    if position >= selection.count or selection.store_version != selection.store.version:
        return <PyObject*>None
    cdef Py_ssize_t row = row_of(<Pool>selection.pools[position], selection.slots[position])
    return <PyObject*>None if row < 0 else peek_record(<Pool>selection.pools[position], row)

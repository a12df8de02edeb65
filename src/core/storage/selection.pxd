cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint64_t

from pyengine._core.storage.pool cimport Pool, peek_record, row_of
from pyengine._core.storage.store cimport Store


cdef struct Member:  # an entity that matches
    int64_t entity_id
    PyObject* pool  # that of its first wanted class; borrowed from the store
    int32_t slot    # -1 in a gap


@cython.final
cdef class Selection:
    cdef Store store
    cdef tuple wanted, unwanted  # the Family of each class that an entity must have, and must not have
    cdef Member* members         # in order of spawning; points into `room`
    cdef Py_ssize_t count        # the members, gaps included
    cdef Member* room
    cdef Py_ssize_t capacity     # of `room`
    cdef Py_ssize_t gaps         # members that have stopped matching; none while a loop holds the selection
    cdef Py_ssize_t first_gap, last_gap  # bounds on their positions
    cdef uint64_t families_version, store_version  # the versions for which the matches are known to be right
    cdef uint64_t change_count   # the store's, likewise
    cdef int64_t id_limit        # entities from this id on were spawned after that

    cdef bint is_current(self) noexcept
    cdef bint still_matches(self, int32_t slot) except -1
    cdef Selection brought_up_to_date(self, bint shared)
    cdef void close_gaps(self) noexcept


cdef Selection new_selection(Store store, tuple wanted, tuple unwanted)


cdef inline PyObject* peek_match(Selection selection, Py_ssize_t position) noexcept:
    """The first wanted component of the match at `position`; None at the end, or if the slow path is needed.
    """
    if position >= selection.count or selection.store_version != selection.store.version:
        return <PyObject*>None
    cdef const Member* member = &selection.members[position]
    cdef Py_ssize_t row = row_of(<Pool>member.pool, member.slot)
    return <PyObject*>None if row < 0 else peek_record(<Pool>member.pool, row)

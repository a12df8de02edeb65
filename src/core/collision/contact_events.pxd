cimport cython
from libc.stdint cimport int64_t

from pyengine._core.collision.contacts cimport Contacts


@cython.final
cdef class ContactEvents:
    cdef Contacts contacts
    cdef bytearray indexed  # the entries that `partners` indexes
    cdef dict partners      # entity id -> the positions of its entries
    cdef tuple classes      # Touch and Untouch
    cdef dict listening     # archetype -> whether it handles either; emptied for each comparison

    cdef tuple compare(self, bytearray entries, tuple classes)
    cdef int announce(self, bytearray entries, bytes changes, object send) except -1
    cdef list end_touches(self, bytearray entries, int64_t entity_id)

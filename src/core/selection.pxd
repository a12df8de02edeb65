cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from pyengine._core.store cimport Store


@cython.final
cdef class Selection:
    cdef Store store
    cdef tuple wanted, unwanted  # Families
    cdef int32_t* slots          # in order of spawning
    cdef Py_ssize_t count
    cdef uint64_t families_version, store_version  # when it was made
    cdef int64_t id_limit        # entities from this id on are younger than it

    cdef bint is_current(self) noexcept
    cdef bint still_matches(self, int32_t slot) except -1

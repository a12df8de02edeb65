cimport cython
from libc.stdint cimport int32_t


@cython.final
cdef class Archive:
    cdef int32_t* codes
    cdef Py_ssize_t count, capacity
    cdef list objects  # each once
    cdef dict numbers  # id -> its place among those

    cpdef Py_ssize_t put(self, state) except -1
    cpdef get(self, Py_ssize_t place)

cimport cython
from libc.stdint cimport int32_t


@cython.final
cdef class Archive:
    cdef int32_t* codes  # all the states, one after another
    cdef Py_ssize_t count, capacity
    cdef list objects    # the objects that the codes refer to, each once
    cdef dict numbers    # id of an object -> its index in `objects`

    cpdef Py_ssize_t put(self, state) except -1
    cpdef get(self, Py_ssize_t place)

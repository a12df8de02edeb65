cimport cython


@cython.final
cdef class Archive:
    cdef list items

    cpdef Py_ssize_t put(self, state) except -1
    cpdef get(self, Py_ssize_t place)

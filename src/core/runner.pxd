cimport cython
from libc.stdint cimport int32_t, int64_t

from pyengine._core.pool cimport Pool
from pyengine._core.store cimport Store


@cython.final
cdef class Runner:
    cdef Store store
    cdef Pool pool
    cdef readonly object manager  # whose `each` it runs; None for the components' own `update`
    cdef Py_ssize_t limit         # the rows that existed when the tick began
    cdef bint scheduled           # whether the class had an `update` when the schedule was sorted
    cdef readonly int64_t python_calls

    cdef int run(self, const int32_t* rows, Py_ssize_t count, object dt) except -1
    cdef int call(self, Py_ssize_t row, object dt) except -1

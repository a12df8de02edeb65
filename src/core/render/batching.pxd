cimport cython
from libc.stdint cimport int32_t

from pyengine._core.render.quads cimport Quads, Run
from pyengine._core.support.radix cimport Key


@cython.final
cdef class Batcher:
    cdef Quads quads
    cdef int32_t* order  # place in the drawing order -> quad
    cdef Py_ssize_t count, capacity
    cdef Key* run_keys   # each of these three has room for `capacity`, but is only touched as far as needed
    cdef Key* quad_keys
    cdef Key* spare

    # While it is being arranged.
    cdef list batches
    cdef Py_ssize_t batched  # quads that are in them
    cdef Run lead            # what the quads since then are drawn with

    cdef list arrange(self)


cdef int check_span(Batcher batcher, Py_ssize_t first, Py_ssize_t count) except -1

cimport cython
from libc.stdint cimport int32_t

from pyengine._core.render.quads cimport Quads, Run
from pyengine._core.support.radix cimport Key


@cython.final
cdef class Batcher:
    cdef Quads quads
    cdef int32_t* order  # position in the draw order -> the quad's index
    cdef Py_ssize_t count, capacity, detail_count
    cdef bint is_reordered  # False if each quad's position is its index
    cdef bytes reordered    # room for a copy of the entries in draw order, or None
    cdef Key* run_keys   # sort keys; these three arrays each have room for `capacity`
    cdef Key* quad_keys
    cdef Key* spare

    # Valid only during `arrange`.
    cdef list batches        # the finished batches
    cdef Py_ssize_t batched  # the number of quads in the finished batches
    cdef Run lead            # the run whose page and blend mode the open batch uses

    cdef list arrange(self)


cdef int check_span(Batcher batcher, Py_ssize_t first, Py_ssize_t count) except -1

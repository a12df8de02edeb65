cimport cython
from libc.stdint cimport int32_t, int64_t

from pyengine._core.storage.layout cimport Cell
from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.store cimport Store
from pyengine._core.vm.blocks.binding cimport Block
from pyengine._core.vm.blocks.program cimport Program


cdef enum:
    BLOCK = 256  # lanes: the registers of a typical method then fit the first-level cache

cdef enum Freshness:
    STALE    # a guard failed: the program no longer matches the method
    CHANGED  # the program matches, but a uniform or a binding has changed
    UNCHANGED

cdef enum:  # exits that are not at a line of the method
    OTHER_CLASS = -1  # a sibling is of a subclass that the program is not right for, or gone
    SHADOWED = -2     # an instance attribute hides a class attribute


@cython.final
cdef class Executor:
    cdef Store store
    cdef Program program
    cdef object manager
    cdef Pool pool
    cdef tuple bindings  # a Binding for each of the program's sources

    cdef int width         # the lanes that there is room for
    cdef Cell* scratch
    cdef Cell** registers  # into `scratch`; while a block is computed, a loaded one may point into a pool
    cdef bint primed       # whether the uniform registers are filled

    cdef Block block
    cdef int32_t* slots        # storage for the block's slots, when its rows are not consecutive
    cdef Py_ssize_t first_row, last_row  # the block's range in `pool`, inclusive
    cdef bint watching         # whether the pools that the block read are reporting changes
    cdef bint reads_own_block  # whether some lane has read an entity of the same block
    cdef int visits            # how often the block had to find another entity
    cdef int64_t reason        # why the lane that `next_exit` gave must exit

    cdef Freshness revalidate(self, double dt) except *
    cdef int reserve(self, Py_ssize_t lanes) except -1
    cdef int locate(self, const int32_t* rows, Py_ssize_t start, int count) except -1
    cdef int run_kernel(self, Py_ssize_t most) noexcept
    cdef int compute(self) except -1
    cdef int next_exit(self, int start) except -1
    cdef int commit(self, int start, int end) except -1
    cdef void unwatch(self) noexcept

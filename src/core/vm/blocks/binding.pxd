cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t

from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.layout cimport Cell
from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.store cimport Store
from pyengine._core.vm.blocks.guards cimport Source


cdef enum:
    GATHERED = -1


cdef struct Block:
    int count
    const int32_t* slots  # each lane's entity, or -1; good only until Python runs
    bint masked           # some lane is skipped, so `active` is in use
    int64_t* active
    bint forcing          # some lane must exit whatever it computes, so `forced` is in use
    int64_t* forced


cdef struct Match:  # rows of the pool being updated, found to hold the same entities as a sibling's rows
    unsigned long long version  # the sum of the two pools' versions then; 0 if there is none
    Py_ssize_t own_first, first
    int count


@cython.final
cdef class Binding:
    cdef Store store
    cdef Source source
    cdef Family family
    cdef tuple rivals      # the classes of the program's other sources
    cdef list usable       # the pools that the program is right for
    cdef tuple judged      # the family's pools when that was decided
    cdef unsigned long long versions  # the sum of their classes' versions then
    cdef tuple mirror_keys  # for each object field
    cdef bint exact_usable  # the pool of the class itself is among the usable
    cdef bint shadowable   # an instance in one of them may hide something that the program uses
    cdef bint reached      # the program has read this component of another entity

    cdef Pool pool         # of every lane of the block; None if they differ, or none has the component
    cdef Py_ssize_t first  # the row of lane 0 if the rows are consecutive, else GATHERED
    cdef int32_t* rows     # else each lane's row, or -1: in `room` or in `route`
    cdef bint complete     # no lane's is -1
    cdef PyObject** pools  # and if `pool` is None, each lane's pool
    cdef int32_t* room

    cdef Match* matches    # a cache between ticks, by own row >> MATCH_BITS
    cdef Py_ssize_t match_count

    cdef int32_t* route    # a cache between ticks: a row of the pool being updated -> its row in `routed`
    cdef Py_ssize_t route_capacity, route_start, route_end
    cdef Pool routed
    cdef unsigned long long route_version  # the sum of the two pools' versions

    cdef int reserve(self, int width) except -1
    cdef bint rebind(self) except -1
    cdef void watch(self, bint on) noexcept
    cdef void locate_own(
        self, Pool pool, Block* block, const int32_t* rows, Py_ssize_t start, int32_t* slots
    ) noexcept
    cdef int locate(self, Block* block, Binding own) except -1
    cdef Cell* load(self, int column, int count, Cell* scratch) except NULL
    cdef int scatter(self, int column, const Cell* results, const Block* block, int start, int end) except -1
    cdef int first_shadowed(self, const Block* block, int start, int end) except -1
    cdef int reach(self, int32_t slot, int column, Cell* value) except -2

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


cdef struct Block:  # the entities that the executor is working on, one in each lane
    int count
    const int32_t* slots  # each lane's entity, or -1; valid only until Python runs
    bint masked           # some lane is skipped, so `active` is in use
    int64_t* active       # by lane: 1 unless it is skipped
    bint forcing          # some lane must exit whatever it computes, so `forced` is in use
    int64_t* forced       # by lane: 1 if it must exit


cdef struct Match:  # rows of the pool being updated that are known to align with a sibling's rows
    unsigned long long version  # the sum of the two pools' versions then; 0 if the entry is empty
    Py_ssize_t own_first, first
    int count


@cython.final
cdef class Binding:
    cdef Store store
    cdef Source source
    cdef Family family
    cdef tuple other_classes  # the classes of the program's other sources
    cdef list usable          # the pools that the program is right for
    cdef tuple checked        # the family's pools when `usable` was decided
    cdef unsigned long long versions  # the sum of their classes' versions then
    cdef tuple mirror_keys    # the key of each object field's mirror column
    cdef bint exact_usable    # whether the pool of the class itself is usable
    cdef bint shadowable      # whether an instance in a usable pool may shadow a name that the program uses
    cdef bint reached         # whether the program has read this component of another entity

    cdef Pool pool         # the pool of every lane; None if they differ, or no lane has the component
    cdef Py_ssize_t first  # the row of lane 0 if the rows are consecutive, else GATHERED
    cdef int32_t* rows     # if GATHERED, each lane's row or -1; points into `room` or `route`
    cdef bint complete     # whether no lane's row is -1
    cdef PyObject** pools  # if `pool` is None, each lane's pool
    cdef const double** vectors  # the numbers of each lane's vector, in the field `found_vector`
    cdef int found_vector  # -1 if none has been looked up since the block was located
    cdef int32_t* room     # storage for `rows`

    cdef Match* matches    # a cache between ticks, by own row >> MATCH_BITS
    cdef Py_ssize_t match_count

    cdef int32_t* route  # a cache between ticks: a row of the pool being updated -> its row in `routed`
    cdef Py_ssize_t route_capacity, route_start, route_end
    cdef bint route_has_gap  # whether any of those rows is -1
    cdef Pool routed     # the sibling pool that `route` is for
    cdef unsigned long long route_version  # the sum of the two pools' versions

    cdef int reserve(self, int width) except -1
    cdef bint rebind(self) except -1
    cdef void watch(self, bint on) noexcept
    cdef void locate_own(
        self, Pool pool, Block* block, const int32_t* rows, Py_ssize_t start, int32_t* slots
    ) noexcept
    cdef int locate(self, Block* block, Binding own) except -1
    cdef int rows_in_place(self, Binding own, int count, int most) noexcept
    cdef Cell* load(self, int column, int count, Cell* scratch) except NULL
    cdef int scatter(self, int column, const Cell* results, const Block* block, int start, int end) except -1
    cdef int first_shadowed(self, const Block* block, int start, int end) except -1
    cdef int reach(self, int32_t slot, int column, Cell* value) except -2

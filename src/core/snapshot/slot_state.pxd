cimport cython
from libc.stdint cimport int64_t

from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.store cimport Store


@cython.final
cdef class Rows:
    cdef Pool pool
    cdef bytes slots   # each row's slot, as int32s
    cdef list records  # each row's object; None where none had been made
    cdef Py_ssize_t tombstones


@cython.final
cdef class SlotState:
    cdef list archetypes, handles  # by slot; None for a free one
    cdef list extras  # (entity, name, order, recipe, is unloaded, *children), for entities with any of them
    cdef dict rows                 # Pool -> Rows
    cdef int64_t next_id
    cdef Py_ssize_t living


cdef int restore_slots(
    Store store, SlotState slot_state, dict moved, dict named, set unattached, list revived, list garbage
) except -1
cdef int put_cells(Pool pool, tuple cells, bint same_rows, list strays) except -1

cimport cython
from libc.stdint cimport int64_t

from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.store cimport Store


@cython.final
cdef class Rows:
    cdef Pool pool
    cdef bytes slots
    cdef list records  # None where no object had been asked for
    cdef Py_ssize_t tombstones


@cython.final
cdef class SlotState:
    cdef list archetypes, handles  # by slot
    cdef list traits          # (entity, name, order, recipe, is unloaded, *children), of those that have any
    cdef dict rows            # Pool -> Rows
    cdef int64_t next_id
    cdef Py_ssize_t living


cdef int reshape(
    Store store, SlotState slot_state, dict moved, dict named, set unattached, list revived, list garbage
) except -1
cdef int put_cells(Pool pool, tuple cells, bint same_rows, list strays) except -1

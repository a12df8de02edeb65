cimport cython
from libc.stdint cimport uint64_t

from pyengine._core.storage.pool cimport Record
from pyengine._core.storage.store cimport Handle, Store


@cython.final
cdef class Hooks:
    cdef Store store
    cdef int depth              # the number of hooks that are running inside each other
    cdef public object tracker  # the Python object that tracks the world's resources
    cdef public bint loading    # whether the tracker has work for the next tick
    cdef dict plans             # Layout -> where its instances may keep resources; a cache
    cdef uint64_t swept         # the serial of the newest resource that a sweep has looked for
    cdef Record starting        # the component whose `start` is running, or None
    cdef readonly unsigned long thread  # the thread that last stepped the world

    cdef int begin_tick(self) except -1
    cdef int start(self, Record record) except -1
    cdef int assigned(self, Record record, object value) except -1
    cdef object stop(self, Record record, object failure)
    cdef object stop_pools(self, Handle handle, tuple pools, object failure)

cimport cython
from libc.stdint cimport uint64_t

from pyengine._core.ecs.schedule cimport Schedule
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.pool cimport Pool, Record
from pyengine._core.storage.store cimport Store


@cython.final
cdef class Registry:
    cdef Store store
    cdef Schedule schedule
    cdef dict managers      # manager class -> this world's instance
    cdef uint64_t revision  # `registry_revision` when this world last caught up with it

    cdef int admit(self, tuple pools) except -1
    cdef int catch_up(self) except -1
    cdef object manager(self, object cls)


cdef bint is_caught_up(Registry registry) noexcept
cdef int call_manager_hook(object manager, str hook, Record record) except -1
cdef list started_records(Store store, Family family)
cdef list started_in(Store store, Pool pool)

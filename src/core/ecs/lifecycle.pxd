cimport cython
from libc.stdint cimport int32_t

from pyengine._core.ecs.hooks cimport Hooks
from pyengine._core.ecs.messages cimport Mailbox
from pyengine._core.ecs.registry cimport Registry
from pyengine._core.ecs.schedule cimport Schedule
from pyengine._core.storage.archetype cimport Archetype
from pyengine._core.storage.layout cimport is_fresh
from pyengine._core.storage.pool cimport LEAVING, Pool, row_of
from pyengine._core.storage.store cimport Handle, Store, archetype_of


@cython.final
cdef class Lifecycle:
    cdef Store store
    cdef Mailbox mailbox
    cdef Schedule schedule
    cdef Registry registry
    cdef Hooks hooks

    cdef Handle spawn(self, tuple components, object name, object order, object parent, object recipe)
    cdef object spawn_in_bulk(self, Py_ssize_t count, tuple templates)
    cdef int undo_spawn(self, Handle handle, object error) except -1
    cdef int add(self, Handle handle, tuple components, bint starts=*) except -1
    cdef int remove(self, Handle handle, object cls) except -1
    cdef int strip(self, Handle handle) except -1
    cdef int set_parent(self, Handle handle, object parent) except -1
    cdef int destroy(self, Handle handle) except -1
    cdef int set_order(self, Handle handle, object order) except -1
    cdef int rename(self, Handle handle, object name) except -1
    cdef int free_dead(self) except -1


cdef inline bint has_no_stop(Pool pool) noexcept:
    """Whether stopping a component of this pool is known to call no hook."""
    return is_fresh(pool.layout) and not pool.layout.has_stop and not pool.managers


cdef inline bint can_remove_plainly(Store store, Pool pool, int32_t slot) noexcept:
    """Whether a living entity's component can go with no hook and no check, as the last one like it did."""
    cdef Archetype archetype = archetype_of(store, slot)
    return (
        archetype.last_removed is pool and archetype.after_removing.complete and has_no_stop(pool)
        and not pool.flags[row_of(pool, slot)] & LEAVING
    )


cdef inline void remove_plainly(Store store, Pool pool, int32_t slot) noexcept:
    """Makes no object for the component. One that it had is dropped last, which may run its finalizer."""
    old = archetype_of(store, slot)
    store.reshape(slot, (<Archetype>old).after_removing)
    record = pool.release(row_of(pool, slot))
    if not store.stepping:
        pool.compact()
    del record

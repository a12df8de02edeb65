cimport cython

from pyengine._core.ecs.hooks cimport Hooks
from pyengine._core.ecs.messages cimport Mailbox
from pyengine._core.ecs.registry cimport Registry
from pyengine._core.ecs.schedule cimport Schedule
from pyengine._core.storage.store cimport Handle, Store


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

"""Entities that refer to each other, made together: all exist, then all have components, then all start."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from pyengine._core.ecs.lifecycle cimport Lifecycle
from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.storage.pool cimport Record
from pyengine._core.storage.store cimport Handle, Store


@cython.final
cdef class Stage:
    cdef Lifecycle lifecycle
    cdef int64_t first_id
    cdef list unstarted

    def __cinit__(self, WorldCore world not None):
        self.lifecycle = <Lifecycle?>world.store.lifecycle
        self.first_id = world.store.next_id
        self.unstarted = []

    def attach(self, Handle handle not None, tuple components not None, recipe):
        """Give an entity components, which do not start yet."""
        if handle.store is not self.lifecycle.store:
            raise ValueError("the entity is of another world")
        self.lifecycle.add(handle, components, False)
        handle.recipe = recipe
        self.unstarted.extend(components)

    def start(self):
        for record in self.unstarted:
            self.lifecycle.hooks.start(<Record>record)

    def undo(self, error):
        """Roll back every spawn since the stage was made. What a `stop` raises is noted on `error`."""
        cdef Store store = self.lifecycle.store
        cdef int32_t slot
        for entity_id in reversed(range(self.first_id, store.next_id)):
            slot = store.slot_with_id(entity_id)
            if slot >= 0:
                self.lifecycle.undo_spawn(store.handle(slot), error)

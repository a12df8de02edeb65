"""The native half of `world.space`: a thin front over the colliders, their motion and their contacts."""

from pyengine._core.colliders cimport Colliders
from pyengine._core.contacts cimport Contacts
from pyengine._core.interpreter cimport pause_gc, resume_gc
from pyengine._core.motion cimport Motion
from pyengine._core.world cimport WorldCore


cdef class SpaceCore:
    """The collector is paused in each call: a finalizer could change the pools that it is reading."""
    cdef Motion motion
    cdef Contacts contacts

    def __cinit__(self, WorldCore world not None, collider_class, body_class):
        self.motion = Motion(Colliders(world.store, collider_class), body_class)
        self.contacts = Contacts(self.motion)

    def _move(self, double dt):
        cdef int gc = pause_gc()
        try:
            return self.motion.advance(dt)
        finally:
            resume_gc(gc)

    def _contacts(self, bint swept):
        cdef int gc = pause_gc()
        try:
            return self.contacts.find(swept)
        finally:
            resume_gc(gc)

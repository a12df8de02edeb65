"""The native half of `world.space`: a thin front over the colliders, their motion and their contacts."""

from libc.stdint cimport int64_t

from pyengine._core.box cimport Box
from pyengine._core.colliders cimport Colliders
from pyengine._core.contacts cimport Contacts
from pyengine._core.interpreter cimport pause_gc, resume_gc
from pyengine._core.motion cimport Motion
from pyengine._core.probes cimport Filter, Probes
from pyengine._core.touches cimport Ledger
from pyengine._core.world cimport WorldCore


cdef class Quiet:
    """Pauses the collector in a `with` block: a finalizer could change the pools that are being read."""
    cdef int was_enabled

    def __enter__(self):
        self.was_enabled = pause_gc()

    def __exit__(self, kind, error, traceback):
        resume_gc(self.was_enabled)


cdef class SpaceCore:
    cdef Motion motion
    cdef Contacts contacts
    cdef Ledger ledger
    cdef Probes probes

    def __cinit__(self, WorldCore world not None, collider_class, body_class):
        self.motion = Motion(Colliders(world.store, collider_class), body_class)
        self.contacts = Contacts(self.motion)
        self.ledger = Ledger(self.contacts)
        self.probes = Probes(self.motion.colliders)

    def _move(self, double dt):
        with Quiet():
            return self.motion.advance(dt)

    def _forget(self):
        """Drop what is known of the latest move, after a restore."""
        self.motion.tick = -1
        self.ledger.indexed = None

    def _pairs(self):
        with Quiet():
            fault = self.contacts.find(False)
            if fault is not None:
                raise fault
            return self.contacts.pairs()

    def _compare(self, bytearray entries not None):
        with Quiet():
            fault = self.contacts.find(True)
            return *self.ledger.compare(entries), fault

    def _announce(self, bytearray entries not None, bytes changes not None, touch, untouch, send):
        self.ledger.announce(entries, changes, touch, untouch, send)

    def _part(self, bytearray entries not None, int64_t serial):
        with Quiet():
            return self.ledger.part(entries, serial)

    def _in_area(self, double left, double top, double right, double bottom, tuple wanted not None):
        cdef Filter chosen = as_filter(wanted)
        with Quiet():
            return self.probes.in_area(Box(left, top, right, bottom), chosen)

    def _in_radius(self, double x, double y, double radius, tuple wanted not None):
        cdef Filter chosen = as_filter(wanted)
        with Quiet():
            return self.probes.in_radius(x, y, radius, chosen)

    def _nearest(self, double x, double y, double within, tuple wanted not None):
        cdef Filter chosen = as_filter(wanted)
        with Quiet():
            return self.probes.nearest(x, y, within, chosen)

    def _cast_ray(self, double x, double y, double dx, double dy, tuple wanted not None):
        cdef Filter chosen = as_filter(wanted)
        with Quiet():
            return self.probes.cast_ray(x, y, dx, dy, chosen)

    def _solids_in(self, double left, double top, double right, double bottom):
        with Quiet():
            return self.probes.pieces_in(Box(left, top, right, bottom), Filter(-1, 0, True))

    def _cells_under(self, int64_t grid, int64_t other):
        with Quiet():
            return self.probes.cells_under(grid, other)


cdef Filter as_filter(tuple wanted) except *:
    return Filter(wanted[0], wanted[1], wanted[2])

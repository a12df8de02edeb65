"""The native half of `world.space`, and Python's entry point to the collision code.

A tick is `_move` (integration.pyx) and `_announce_hits` (hit_events.pyx), then `_compare` (contacts.pyx) and
`_announce` (contact_events.pyx). Most of the other methods are spatial queries (queries.pyx).
"""

from libc.stdint cimport int64_t

from pyengine._core.collision.colliders cimport Colliders
from pyengine._core.collision.contact_events cimport ContactEvents
from pyengine._core.collision.contacts cimport Contacts
from pyengine._core.collision.integration cimport advance
from pyengine._core.collision.motion cimport Motion
from pyengine._core.collision.narrowphase cimport CIRCLE, make_convex, usable_form
from pyengine._core.collision.queries cimport Filter, SpatialQueries
from pyengine._core.collision.shape_index cimport ShapeIndex
from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.storage.pool cimport Identified, Record
from pyengine._core.support.aabb cimport Aabb, box_at
from pyengine._core.support.interpreter cimport pause_gc, resume_gc


cdef class SpaceCore:
    """Each call pauses the collector: a finalizer could change the pools that are being read."""
    cdef Motion motion
    cdef Contacts contacts
    cdef ContactEvents events
    cdef SpatialQueries queries

    def __cinit__(self, WorldCore world not None, collider_class, body_class):
        self.motion = Motion(Colliders(world.store, collider_class), body_class)
        self.contacts = Contacts(self.motion)
        self.events = ContactEvents(self.contacts)
        self.queries = SpatialQueries(ShapeIndex(world.store, collider_class))

    @property
    def _index_work(self):
        """For tests: how many shapes the queries' index has read or moved, and built into trees."""
        return self.queries.index.visits, self.queries.forest.planted

    def _validate(self):
        """For tests: raise AssertionError if the queries' index is wrong."""
        cdef int gc = pause_gc()
        try:
            self.queries.index.validate()
        finally:
            resume_gc(gc)

    def _move(self, double dt, bint is_version_1):
        cdef int gc = pause_gc()
        try:
            hits, fault = advance(self.motion, dt, is_version_1)
            return hits, fault and fault()
        finally:
            resume_gc(gc)

    def _announce_hits(self, bytes hits not None, tuple classes not None, dict needs not None, fail):
        self.motion.hits.announce(hits, classes, needs, fail)

    def _forget(self):
        """Drop what is known of the latest move, after a restore."""
        self.motion.tick = -1
        self.events.indexed = None
        self.queries.index.built = False

    def _pairs(self):
        cdef int gc = pause_gc()
        try:
            fault = self.contacts.find(False)
            if fault is not None:
                raise fault()
            return self.contacts.pairs()
        finally:
            resume_gc(gc)

    def _compare(self, bytearray entries not None, tuple classes not None):
        cdef int gc = pause_gc()
        try:
            fault = self.contacts.find(True)
            return *self.events.compare(entries, classes), fault and fault()
        finally:
            resume_gc(gc)

    def _announce(self, bytearray entries not None, bytes changes not None, send):
        self.events.announce(entries, changes, send)

    def _end_touches(self, bytearray entries not None, int64_t entity_id):
        cdef int gc = pause_gc()
        try:
            return self.events.end_touches(entries, entity_id)
        finally:
            resume_gc(gc)

    def _in_area(self, double left, double top, double right, double bottom, tuple wanted not None):
        cdef Filter chosen = as_filter(wanted)
        cdef int gc = pause_gc()
        try:
            return self.queries.in_area(Aabb(left, top, right, bottom), chosen)
        finally:
            resume_gc(gc)

    def _in_radius(self, double x, double y, double radius, tuple wanted not None):
        cdef Filter chosen = as_filter(wanted)
        cdef int gc = pause_gc()
        try:
            return self.queries.in_radius(x, y, radius, chosen)
        finally:
            resume_gc(gc)

    def _nearest(self, double x, double y, double within, tuple wanted not None):
        cdef Filter chosen = as_filter(wanted)
        cdef int gc = pause_gc()
        try:
            return self.queries.nearest(x, y, within, chosen)
        finally:
            resume_gc(gc)

    def _cast_ray(self, double x, double y, double dx, double dy, tuple wanted not None):
        cdef Filter chosen = as_filter(wanted)
        cdef int gc = pause_gc()
        try:
            return self.queries.cast_ray(x, y, dx, dy, chosen)
        finally:
            resume_gc(gc)

    def _cast_shape(
        self, Record collider not None, int form, double width, double height, double x, double y, double dx,
        double dy, tuple wanted not None,
    ):
        cdef Filter chosen = as_filter(wanted)
        if collider.pool is not None and collider.pool.store is self.queries.colliders.store:
            chosen.caster = (<Identified>collider.handle).entity_id
        if form == CIRCLE:
            width = height = min(width, height)
        convex = make_convex(box_at(x, y, width / 2, height / 2), usable_form(form, width, height))
        cdef int gc = pause_gc()
        try:
            return self.queries.cast_shape(convex, dx, dy, chosen)
        finally:
            resume_gc(gc)

    def _solids_in(self, double left, double top, double right, double bottom):
        cdef int gc = pause_gc()
        try:
            return self.queries.parts_in(Aabb(left, top, right, bottom), Filter(-1, 0, True, 0))
        finally:
            resume_gc(gc)

    def _occluders(self, double x, double y, double reach, int64_t mask, int64_t ignored):
        cdef int gc = pause_gc()
        try:
            return self.queries.occluders(box_at(x, y, reach, reach), Filter(mask, ignored, True, 0))
        finally:
            resume_gc(gc)

    def _cells_under(self, int64_t grid, int64_t other):
        cdef int gc = pause_gc()
        try:
            return self.queries.cells_under(grid, other)
        finally:
            resume_gc(gc)


cdef Filter as_filter(tuple wanted) except *:
    return Filter(wanted[0], wanted[1], wanted[2], 0)

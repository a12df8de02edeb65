cimport cython
from libc.stdint cimport int32_t

from pyengine._core.collision.movers cimport Mover
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.store cimport Store
from pyengine._core.support.memory cimport grown_capacity, resize


cdef struct Hit:
    double nx, ny, speed  # as in the message
    int32_t slot, other   # the entities' slots; `other` is -1 in a hit that was withdrawn
    int32_t next          # the same mover's next hit, or -1
    int32_t kind


cdef enum:  # the kinds of hit
    PLAIN
    BUMP     # not sent if the mover has been told in this tick of another entity with the same components
    LANDING  # a Hit, and then a Landed
    CRUSH    # a Crushed alone


cdef struct Chain:
    int32_t first, last


@cython.final
cdef class HitEvents:
    cdef Store store
    cdef Family bodies
    cdef bint has_handlers  # whether any class in the world has one; if not, no hit is kept
    cdef Hit* hits
    cdef Py_ssize_t count, capacity
    cdef Chain* chains  # one for each mover
    cdef Py_ssize_t chain_capacity

    cdef int begin(self, Py_ssize_t movers) except -1
    cdef bytes collect(self, const Mover* movers, Py_ssize_t count)
    cdef int announce(self, bytes hits, tuple classes, dict needs, object fail) except -1


cdef inline int note_hit(
    HitEvents events, Py_ssize_t mover, int32_t other, double nx, double ny, double speed, int kind
) except -1:
    """Add a hit. It replaces any that the mover has with the same entity, unless it is only a bump."""
    if not events.has_handlers:
        return 0
    cdef Chain* chain = &events.chains[mover]
    cdef int32_t index = chain.first
    cdef Hit* hit
    while index >= 0 and kind != CRUSH:
        hit = &events.hits[index]
        if hit.other == other and hit.kind == BUMP:
            if kind == BUMP and speed <= hit.speed:
                return 0
            hit.other = -1
        index = hit.next
    if events.count == events.capacity:
        if events.count >> 30:
            raise MemoryError()
        resize(&events.hits, grown_capacity(events.capacity, 0), sizeof(Hit))
        events.capacity = grown_capacity(events.capacity, 0)
    hit = &events.hits[events.count]
    hit.nx, hit.ny, hit.speed, hit.other, hit.next, hit.kind = nx, ny, speed, other, -1, kind
    if chain.first < 0:
        chain.first = <int32_t>events.count
    else:
        events.hits[chain.last].next = <int32_t>events.count
    chain.last = <int32_t>events.count
    events.count += 1
    return 0

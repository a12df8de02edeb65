# vectorise: built with -O3
"""Which of many entities are inside or outside a rectangle of the world, by their positions alone.

`World._within` and `World._beyond` call this. It is a linear scan in vectorised blocks, and uses no collider.
"""

from cpython.object cimport PyObject
from libc.stdint cimport int32_t, uint8_t

from pyengine._core.ecs.entity cimport Entity
from pyengine._core.storage.pool cimport ABSENT, IDLE, Pool, row_of
from pyengine._core.storage.pose cimport POSE_BLOCK, world_positions
from pyengine._core.storage.store cimport Handle, record_at
from pyengine._core.support.interpreter cimport list_item


cdef inline bint holds(Aabb box, double x, double y) noexcept:
    return (box.left <= x) & (x <= box.right) & (box.top <= y) & (y <= box.bottom)


cdef list entities_within(Store store, list entities, Aabb box):
    cdef int32_t[POSE_BLOCK] slots
    cdef double[POSE_BLOCK] xs, ys
    cdef PyObject* entity
    cdef list found = []
    cdef Py_ssize_t place, start = 0
    cdef int index, count
    while start < len(entities):
        count = 0
        for place in range(start, min(start + POSE_BLOCK, len(entities))):
            entity = list_item(<PyObject*>entities, place)
            if entity.ob_type != <void*>Entity:
                continue
            if (<Handle>entity).living and (<Handle>entity).store is store:
                slots[count] = (<Handle>entity).slot
                count += 1
        world_positions(store, slots, count, xs, ys)
        for index in range(count):
            if holds(box, xs[index], ys[index]):
                found.append(store.handle(slots[index]))
        start += POSE_BLOCK
    return found


cdef list records_beyond(Store store, Family family, Aabb box):
    """The started components of a family whose entities are outside the box."""
    cdef int32_t[POSE_BLOCK] room
    cdef double[POSE_BLOCK] xs, ys
    cdef const int32_t* slots
    cdef list found = []
    cdef Pool pool
    cdef Py_ssize_t start
    cdef int index, count
    for pool in family.pools:
        start = 0
        while start < pool.count:
            count = <int>min(pool.count - start, <Py_ssize_t>POSE_BLOCK)
            slots = started_slots(&pool.slots[start], &pool.flags[start], &count, room)
            world_positions(store, slots, count, xs, ys)
            for index in range(0 if holds_all(box, xs, ys, count) else count):
                if not holds(box, xs[index], ys[index]):
                    found.append(record_at(store, pool, row_of(pool, slots[index])))
            start += POSE_BLOCK
    return found


cdef inline const int32_t* started_slots(
    const int32_t* slots, const uint8_t* flags, int* count, int32_t* room
) noexcept:
    """The slots of the started rows among `count`, which is updated. Copied to `room` only if some are not.
    """
    cdef int index, kept = 0
    cdef uint8_t seen = 0
    for index in range(count[0]):
        seen |= flags[index]
    if not seen & (ABSENT | IDLE):
        return slots
    for index in range(count[0]):
        room[kept] = slots[index]
        kept += not flags[index] & (ABSENT | IDLE)
    count[0] = kept
    return room


cdef inline bint holds_all(Aabb box, const double* xs, const double* ys, int count) noexcept:
    cdef double outside = 0  # a double like the positions, so that the compiler vectorises the loop
    cdef int index
    for index in range(count):
        outside = outside if holds(box, xs[index], ys[index]) else 1
    return outside == 0

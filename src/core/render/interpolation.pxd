cimport cython
from libc.math cimport fabs, floor
from libc.stdint cimport int32_t, int64_t, uint32_t

from pyengine._core.storage.store cimport Pose, Store
from pyengine._core.support.memory cimport grown_capacity, resize


cdef enum:
    POSED = 1  # set in the stamp of an entity that was rotated or scaled, or had a parent


cdef struct Position:
    double x, y


cdef struct RotationScale:
    double rotation, scale_x, scale_y


@cython.final
cdef class PoseHistory:
    cdef Store store

    # By slot, for `count` slots. Most entities are never rotated or scaled, and use no `rot_scales`.
    cdef Py_ssize_t count
    cdef uint32_t* stamps           # the generation in which the slot's pose was recorded, or 0
    cdef Position* positions
    cdef RotationScale* rot_scales  # only where the stamp is POSED

    cdef uint32_t generation   # an even number that grows with each `take`
    cdef int64_t tick          # the tick count at the last `take`
    cdef int64_t first_new_id  # entities from this id on were spawned after the last `take`
    cdef double lag            # the part of that tick that this frame does not show yet

    cdef int32_t* near             # the slots that the last frame found in or near a view
    cdef Py_ssize_t near_count, near_capacity
    cdef int64_t first_undrawn_id  # entities from this id on were spawned after the last frame began

    cdef int take(self) except -1
    cdef void clear(self) noexcept
    cdef void forget(self, int64_t entity_id) noexcept
    cdef double start_frame(self, double lag) noexcept
    cdef void rewind_flipped(self, int32_t slot, Pose* pose, double leap) noexcept


cdef inline int reserve_near(PoseHistory history, Py_ssize_t count) except -1:
    cdef Py_ssize_t capacity
    if history.near_count + count > history.near_capacity:
        capacity = grown_capacity(history.near_capacity, history.near_count + count)
        resize(&history.near, capacity, sizeof(int32_t))
        history.near_capacity = capacity
    return 0


cdef inline bint is_remembered(PoseHistory history, int32_t slot, int64_t entity_id) noexcept:
    """Whether this frame interpolates the entity."""
    if not (history.lag > 0 and entity_id < history.first_new_id and slot < history.count):
        return False
    return history.stamps[slot] | POSED == history.generation | POSED


cdef inline void rewind(PoseHistory history, int32_t slot, Pose* pose, double leap) noexcept:
    """Interpolate a pose back towards the recorded one, unless the entity moved further than `leap`."""
    cdef Position was = history.positions[slot]
    if not (fabs(was.x - pose.x) <= leap and fabs(was.y - pose.y) <= leap):
        return
    cdef RotationScale before = (
        history.rot_scales[slot] if history.stamps[slot] & POSED else RotationScale(0, 1, 1)
    )
    if min(before.scale_x * pose.scale_x, before.scale_y * pose.scale_y) < 0:
        if history.store.parents != NULL and history.store.parents[slot] >= 0:
            history.rewind_flipped(slot, pose, leap)
            return
    pose.x += (was.x - pose.x) * history.lag
    pose.y += (was.y - pose.y) * history.lag
    cdef double turn = before.rotation - pose.rotation
    if not fabs(turn) < 180:
        turn -= floor(turn / 360 + 0.5) * 360  # the short way round
    pose.rotation += turn * history.lag
    # A change of sign is a flip, which must not be interpolated through zero.
    if before.scale_x * pose.scale_x >= 0:
        pose.scale_x += (before.scale_x - pose.scale_x) * history.lag
    if before.scale_y * pose.scale_y >= 0:
        pose.scale_y += (before.scale_y - pose.scale_y) * history.lag

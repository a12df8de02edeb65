cimport cython
from libc.math cimport fabs, floor
from libc.stdint cimport int32_t, int64_t, uint32_t

from pyengine._core.storage.store cimport Pose, Store
from pyengine._core.support.memory cimport grown_capacity, resize


cdef enum:
    POSED = 1  # added to the stamp of an entity that was turned or scaled, or had a parent


cdef struct Position:
    double x, y


cdef struct Attitude:
    double rotation, scale_x, scale_y


@cython.final
cdef class PoseHistory:
    cdef Store store

    # By slot, for `count` slots. Most entities are never turned or scaled, and touch no `attitudes`.
    cdef Py_ssize_t count
    cdef uint32_t* stamps     # the era in which it was remembered, or 0
    cdef Position* positions
    cdef Attitude* attitudes  # only where the stamp is POSED

    cdef uint32_t era         # even; it grows with each `take`
    cdef int64_t tick         # the tick count at the last `take`
    cdef int64_t unborn       # entities from this id on are newer than that
    cdef double lag           # the part of that tick that this frame does not show yet

    cdef int32_t* near        # the slots that the last frame found in or near a view
    cdef Py_ssize_t near_count, near_capacity
    cdef int64_t unmet        # entities from this id on are newer than that frame

    cdef int take(self) except -1
    cdef void clear(self) noexcept
    cdef void forget(self, int64_t entity_id) noexcept
    cdef double start_frame(self, double lag) noexcept


cdef inline int reserve_near(PoseHistory history, Py_ssize_t count) except -1:
    cdef Py_ssize_t capacity
    if history.near_count + count > history.near_capacity:
        capacity = grown_capacity(history.near_capacity, history.near_count + count)
        resize(&history.near, capacity, sizeof(int32_t))
        history.near_capacity = capacity
    return 0


cdef inline bint is_remembered(PoseHistory history, int32_t slot, int64_t entity_id) noexcept:
    """Whether this frame is to draw the entity part of the way back."""
    if not (history.lag > 0 and entity_id < history.unborn and slot < history.count):
        return False
    return history.stamps[slot] | POSED == history.era | POSED


cdef inline void rewind(PoseHistory history, int32_t slot, Pose* pose, double leap) noexcept:
    """Move a remembered entity's pose back, unless it has gone further than `leap`."""
    cdef Position was = history.positions[slot]
    if not (fabs(was.x - pose.x) <= leap and fabs(was.y - pose.y) <= leap):
        return
    pose.x += (was.x - pose.x) * history.lag
    pose.y += (was.y - pose.y) * history.lag
    cdef Attitude before = history.attitudes[slot] if history.stamps[slot] & POSED else Attitude(0, 1, 1)
    cdef double turn = before.rotation - pose.rotation
    if turn != 0:
        pose.rotation += (turn - floor(turn / 360 + 0.5) * 360) * history.lag  # the short way round
    # A change of sign is a flip, which must not pass through nothing.
    if before.scale_x * pose.scale_x >= 0:
        pose.scale_x += (before.scale_x - pose.scale_x) * history.lag
    if before.scale_y * pose.scale_y >= 0:
        pose.scale_y += (before.scale_y - pose.scale_y) * history.lag

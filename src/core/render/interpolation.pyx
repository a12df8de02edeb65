"""Interpolation between fixed ticks: records entities' poses before a tick, to draw frames part way through.

The draw list calls `take` before each tick, and `rewind` for each entity that it draws. Only new entities and
those that the last frame found near a view are recorded, so the rest of a large world costs nothing.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.string cimport memset

from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.pose cimport (
    Poses, has_parent, is_translation_only, pose_in, poses_of, row_in, world_pose,
)
from pyengine._core.storage.store cimport ID, id_of


@cython.final
cdef class PoseHistory:
    """The world poses of some entities before the last tick."""

    def __cinit__(self, Store store not None):
        self.store = store

    def __dealloc__(self):
        PyMem_Free(self.stamps)
        PyMem_Free(self.positions)
        PyMem_Free(self.rot_scales)
        PyMem_Free(self.near)

    cdef int take(self) except -1:
        """Record the poses. Call just before a tick."""
        cdef Pool pool = self.store.transforms
        cdef Py_ssize_t row = pool.count, count = len(self.store.archetype_by_slot)
        if count > self.count:
            resize(&self.stamps, count, sizeof(uint32_t))
            resize(&self.positions, count, sizeof(Position))
            resize(&self.rot_scales, count, sizeof(RotationScale))
            memset(&self.stamps[self.count], 0, (count - self.count) * sizeof(uint32_t))
            self.count = count
        # it may wrap around, but never to a blank stamp
        self.generation = <uint32_t>(self.generation + 2) or 2
        self.tick, self.first_new_id = self.store.tick, self.store.next_id
        note(self, self.near, self.near_count)
        while row > 0 and pool.columns[<int>ID][row - 1].i >= self.first_undrawn_id:
            row -= 1
        if row < pool.count:
            note(self, &pool.slots[row], pool.count - row)
        return 0

    cdef void clear(self) noexcept:
        self.tick, self.first_undrawn_id = -2, 0

    cdef void forget(self, int64_t entity_id) noexcept:
        cdef int32_t slot = self.store.slot_with_id(entity_id)
        if 0 <= slot < self.count:
            self.stamps[slot] = 0

    cdef double start_frame(self, double lag) noexcept:
        """Returns the lag, or 0 if the last tick was not remembered."""
        self.lag = lag if self.tick + 1 == self.store.tick else 0
        self.near_count = 0
        self.first_undrawn_id = self.store.next_id
        return self.lag

    cdef void rewind_flipped(self, int32_t slot, Pose* pose, double leap) noexcept:
        """A child that was mirrored in this tick changes sides at once, and only shares its parent's motion.
        """
        cdef Pose now, shown
        slot = self.store.parents[slot]
        while self.store.parents[slot] >= 0 and not has_kept_sides(self, slot):
            slot = self.store.parents[slot]
        if is_remembered(self, slot, id_of(self.store, slot)):
            now = shown = world_pose(self.store, slot)
            rewind(self, slot, &shown, leap)
            pose.x, pose.y = pose.x + (shown.x - now.x), pose.y + (shown.y - now.y)


cdef bint has_kept_sides(PoseHistory history, int32_t slot) noexcept:
    """Of an entity that has a parent."""
    if not is_remembered(history, slot, id_of(history.store, slot)) or not history.stamps[slot] & POSED:
        return False
    cdef Pose pose = world_pose(history.store, slot)
    cdef RotationScale before = history.rot_scales[slot]
    return before.scale_x * pose.scale_x >= 0 and before.scale_y * pose.scale_y >= 0


cdef void note(PoseHistory history, const int32_t* slots, Py_ssize_t count) noexcept:
    cdef Poses poses = poses_of(history.store)
    cdef uint32_t* stamps = history.stamps
    cdef Position* positions = history.positions
    cdef uint32_t generation = history.generation
    cdef Py_ssize_t index, row
    cdef int32_t slot
    cdef Pose pose
    for index in range(count):
        slot = slots[index]
        row = row_in(&poses, slot)
        if row < 0:
            continue
        if is_translation_only(&poses, row) and not has_parent(&poses, slot):
            stamps[slot], positions[slot] = generation, Position(poses.x[row].f, poses.y[row].f)
        else:
            pose = world_pose(history.store, slot) if has_parent(&poses, slot) else pose_in(&poses, row)
            stamps[slot], positions[slot] = generation | POSED, Position(pose.x, pose.y)
            history.rot_scales[slot] = RotationScale(pose.rotation, pose.scale_x, pose.scale_y)

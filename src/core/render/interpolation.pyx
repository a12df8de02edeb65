"""Where entities were before the last tick, so that frames can be drawn part way through it."""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.string cimport memset

from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.pose cimport Poses, has_parent, is_unposed, pose_in, poses_of, row_in, world_pose
from pyengine._core.storage.store cimport ID


@cython.final
cdef class PoseHistory:
    """It keeps only what is near a view or new, so that the rest of a large world costs nothing."""

    def __cinit__(self, Store store not None):
        self.store = store

    def __dealloc__(self):
        PyMem_Free(self.stamps)
        PyMem_Free(self.positions)
        PyMem_Free(self.attitudes)
        PyMem_Free(self.near)

    cdef int take(self) except -1:
        """Call just before a tick."""
        cdef Pool pool = self.store.transforms
        cdef Py_ssize_t row = pool.count, count = len(self.store.archetype_by_slot)
        if count > self.count:
            resize(&self.stamps, count, sizeof(uint32_t))
            resize(&self.positions, count, sizeof(Position))
            resize(&self.attitudes, count, sizeof(Attitude))
            memset(&self.stamps[self.count], 0, (count - self.count) * sizeof(uint32_t))
            self.count = count
        self.era = <uint32_t>(self.era + 2) or 2  # it may wrap around, but never to a blank stamp
        self.tick, self.unborn = self.store.tick, self.store.next_id
        note(self, self.near, self.near_count)
        while row > 0 and pool.columns[<int>ID][row - 1].i >= self.unmet:
            row -= 1
        if row < pool.count:
            note(self, &pool.slots[row], pool.count - row)
        return 0

    cdef void clear(self) noexcept:
        self.tick, self.unmet = -2, 0

    cdef void forget(self, int64_t entity_id) noexcept:
        cdef int32_t slot = self.store.slot_with_id(entity_id)
        if 0 <= slot < self.count:
            self.stamps[slot] = 0

    cdef double start_frame(self, double lag) noexcept:
        """Returns the lag, or 0 if the last tick was not remembered."""
        self.lag = lag if self.tick + 1 == self.store.tick else 0
        self.near_count = 0
        self.unmet = self.store.next_id
        return self.lag


cdef void note(PoseHistory history, const int32_t* slots, Py_ssize_t count) noexcept:
    cdef Poses poses = poses_of(history.store)
    cdef uint32_t* stamps = history.stamps
    cdef Position* positions = history.positions
    cdef uint32_t era = history.era
    cdef Py_ssize_t index, row
    cdef int32_t slot
    cdef Pose pose
    for index in range(count):
        slot = slots[index]
        row = row_in(&poses, slot)
        if row < 0:
            continue
        if is_unposed(&poses, row) and not has_parent(&poses, slot):
            stamps[slot], positions[slot] = era, Position(poses.x[row].f, poses.y[row].f)
        else:
            pose = world_pose(history.store, slot) if has_parent(&poses, slot) else pose_in(&poses, row)
            stamps[slot], positions[slot] = era | POSED, Position(pose.x, pose.y)
            history.attitudes[slot] = Attitude(pose.rotation, pose.scale_x, pose.scale_y)

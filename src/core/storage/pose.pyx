# vectorise: built with -O3
"""World transforms, computed lazily from local transforms and the hierarchy.

Rendering, collision and `entity.world_transform` call this. Each parent's world pose is cached in a Frame,
valid until the next write to the transform pool, so a tick that reads no world transform pays nothing.
"""

from libc.stdint cimport uint64_t

from pyengine._core.storage.pool cimport PAGE_BITS, PAGE_SIZE

cdef extern from "support/degrees.h":
    void sines_and_cosines(double* degrees, double* sines, double* cosines, int count)


cdef void update_frame(Store store, int32_t slot) noexcept:
    """Bring a parent's frame up to date, and its ancestors' on the way, without recursing."""
    cdef int32_t parent = store.parents[slot]
    cdef Frame* frame = &store.frames[slot]
    cdef Pose pose
    cdef double angle
    frame.below = -1
    while parent >= 0 and store.frames[parent].writes != store.transforms.writes:
        store.frames[parent].below = slot
        slot, parent = parent, store.parents[parent]
    while slot >= 0:
        frame = &store.frames[slot]
        pose = local_pose(store, slot)
        if parent >= 0:
            pose = compose(&store.frames[parent], pose)
        if pose.rotation != frame.pose.rotation:
            angle = pose.rotation
            sines_and_cosines(&angle, &frame.sine, &frame.cosine, 1)
        frame.pose = pose
        frame.writes = store.transforms.writes
        parent, slot = slot, frame.below


cdef void update_parent_frames(Store store, const int32_t* slots, Py_ssize_t count) noexcept:
    """Update the frames of these slots' parents in bulk, far faster than one by one. Slots of -1 are skipped.
    """
    cdef Py_ssize_t start = 0
    while start < count and store.parents != NULL:
        update_frame_block(store, slots + start, <int>min(count - start, <Py_ssize_t>POSE_BLOCK))
        start += POSE_BLOCK


cdef void world_positions(Store store, const int32_t* slots, int count, double* xs, double* ys) noexcept:
    """Where the entities of up to POSE_BLOCK occupied slots are in the world."""
    cdef int32_t** pages = store.transforms.pages
    cdef const Cell* local_x = store.transforms.columns[<int>X]
    cdef const Cell* local_y = store.transforms.columns[<int>Y]
    cdef const int32_t* parents = store.parents
    cdef Frame frame  # a copy, which stays in registers through a run of siblings
    cdef Pose pose
    cdef int index = 0
    cdef int32_t slot, row, parent
    update_parent_frames(store, slots, count)
    while index < count:
        parent = -1 if parents == NULL else parents[slots[index]]
        if parent >= 0:
            frame = store.frames[parent]
        while True:
            slot = slots[index]
            row = pages[slot >> PAGE_BITS][slot & (PAGE_SIZE - 1)]
            pose = Pose(local_x[row].f, local_y[row].f, 0, 1, 1)
            if parent >= 0:
                pose = compose(&frame, pose)
            xs[index], ys[index] = pose.x, pose.y
            index += 1
            if index == count or (parents != NULL and parents[slots[index]] != parent):
                break


cdef void update_frame_block(Store store, const int32_t* slots, int count) noexcept:
    """Update the root parents first, with one vectorised call for their sines and cosines; then the rest."""
    cdef double[POSE_BLOCK] angles, sines, cosines
    cdef int32_t[POSE_BLOCK] turned, nested
    cdef const int32_t* parents = store.parents
    cdef Frame* frames = store.frames
    cdef uint64_t writes = store.transforms.writes
    cdef int index, turns = 0, waiting = 0
    cdef int32_t parent = -1
    cdef double before
    for index in range(count):
        if slots[index] < 0 or parents[slots[index]] == parent:
            continue
        parent = parents[slots[index]]
        if parent < 0 or frames[parent].writes == writes:
            continue
        if parents[parent] >= 0:
            nested[waiting] = parent
            waiting += 1
            continue
        before = frames[parent].pose.rotation
        frames[parent].pose = local_pose(store, parent)
        frames[parent].writes = writes
        angles[turns], turned[turns] = frames[parent].pose.rotation, parent
        turns += angles[turns] != before
    sines_and_cosines(angles, sines, cosines, turns)
    for index in range(turns):
        frames[turned[index]].sine, frames[turned[index]].cosine = sines[index], cosines[index]
    for index in range(waiting):
        if frames[nested[index]].writes != writes:
            update_frame(store, nested[index])

"""World transforms. They are worked out when asked for, so a tick pays nothing for parents."""

cdef extern from "degrees.h":
    void sine_and_cosine(double degrees, double* sine, double* cosine)


cdef void settle_frame(Store store, int32_t slot) noexcept:
    """Bring a parent's frame up to date, and its ancestors' on the way, without recursing."""
    cdef int32_t parent = store.parents[slot]
    cdef Frame* frame = &store.frames[slot]
    cdef Pose pose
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
            sine_and_cosine(pose.rotation, &frame.sine, &frame.cosine)
        frame.pose = pose
        frame.writes = store.transforms.writes
        parent, slot = slot, frame.below

"""World transforms. They are worked out when asked for, so a tick pays nothing for parents."""

from libc.math cimport M_PI, cos, fmod, sin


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
            turn(frame, pose.rotation)
        frame.pose = pose
        frame.writes = store.transforms.writes
        parent, slot = slot, frame.below


cdef inline void turn(Frame* frame, double degrees) noexcept:
    # Quarter turns are exact, so that a child of a turned parent stays on its pixel.
    if not -360 < degrees < 360:
        degrees = fmod(degrees, 360)
    if degrees == 0 or degrees == 180 or degrees == -180:
        frame.cosine, frame.sine = (1 if degrees == 0 else -1), 0
    elif degrees == 90 or degrees == -270:
        frame.cosine, frame.sine = 0, 1
    elif degrees == 270 or degrees == -90:
        frame.cosine, frame.sine = 0, -1
    else:
        frame.cosine, frame.sine = cos(degrees * (M_PI / 180)), sin(degrees * (M_PI / 180))

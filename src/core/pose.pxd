from libc.stdint cimport int32_t

from pyengine._core.layout cimport Cell
from pyengine._core.pool cimport row_of
from pyengine._core.store cimport ROTATION, SCALE_X, SCALE_Y, X, Y, Frame, Pose, Store


cdef enum:
    POSE_BLOCK = 128


cdef void settle_frame(Store store, int32_t slot) noexcept
cdef void settle_parents(Store store, const int32_t* slots, Py_ssize_t count) noexcept
cdef void world_positions(Store store, const int32_t* slots, int count, double* xs, double* ys) noexcept


cdef inline Pose local_pose(Store store, int32_t slot) noexcept:
    cdef Cell** columns = store.transforms.columns
    cdef Py_ssize_t row = row_of(store.transforms, slot)
    return Pose(
        columns[<int>X][row].f, columns[<int>Y][row].f, columns[<int>ROTATION][row].f,
        columns[<int>SCALE_X][row].f, columns[<int>SCALE_Y][row].f,
    )


cdef inline Pose compose(const Frame* parent, Pose local) noexcept:
    cdef double x = local.x * parent.pose.scale_x, y = local.y * parent.pose.scale_y
    cdef bint mirrored = (parent.pose.scale_x < 0) != (parent.pose.scale_y < 0)
    return Pose(
        parent.pose.x + (x * parent.cosine - y * parent.sine),
        parent.pose.y + (x * parent.sine + y * parent.cosine),
        parent.pose.rotation + (-local.rotation if mirrored else local.rotation),
        parent.pose.scale_x * local.scale_x,
        parent.pose.scale_y * local.scale_y,
    )


cdef inline const Frame* parent_frame(Store store, int32_t slot) noexcept:
    """The frame in which an occupied slot's transform is given; NULL if that is the world's."""
    if store.parents == NULL or store.parents[slot] < 0:
        return NULL
    cdef Frame* frame = &store.frames[store.parents[slot]]
    if frame.writes != store.transforms.writes:
        settle_frame(store, store.parents[slot])
    return frame


cdef inline Pose world_pose(Store store, int32_t slot) noexcept:
    """Where an occupied slot's entity is in the world."""
    cdef const Frame* parent = parent_frame(store, slot)
    return local_pose(store, slot) if parent == NULL else compose(parent, local_pose(store, slot))

from libc.stdint cimport int32_t, int64_t

from pyengine._core.storage.layout cimport Cell
from pyengine._core.storage.pool cimport PAGE_BITS, PAGE_SIZE, row_of
from pyengine._core.storage.store cimport ID, ROTATION, SCALE_X, SCALE_Y, X, Y, Frame, Pose, Store


cdef enum:
    POSE_BLOCK = 128


cdef struct Poses:  # the transform pool's pointers, copied to a local so that a loop keeps them in registers
    int32_t** pages
    size_t page_count
    const int32_t* parents
    const Cell* x
    const Cell* y
    const Cell* rotation
    const Cell* scale_x
    const Cell* scale_y
    const Cell* entity_id


cdef void update_frame(Store store, int32_t slot) noexcept
cdef void update_parent_frames(Store store, const int32_t* slots, Py_ssize_t count) noexcept
cdef void world_positions(Store store, const int32_t* slots, int count, double* xs, double* ys) noexcept


cdef inline Poses poses_of(Store store) noexcept:
    """The transform pool's pointers, valid until Python next runs."""
    cdef Cell** columns = store.transforms.columns
    return Poses(
        store.transforms.pages, store.transforms.page_count, store.parents, columns[<int>X], columns[<int>Y],
        columns[<int>ROTATION], columns[<int>SCALE_X], columns[<int>SCALE_Y], columns[<int>ID],
    )


cdef inline Py_ssize_t row_in(const Poses* poses, int32_t slot) noexcept:
    """`row_of` for the transform pool."""
    if <size_t>(slot >> PAGE_BITS) >= poses.page_count:
        return -1
    return poses.pages[slot >> PAGE_BITS][slot & (PAGE_SIZE - 1)]


cdef inline Pose pose_in(const Poses* poses, Py_ssize_t row) noexcept:
    return Pose(
        poses.x[row].f, poses.y[row].f, poses.rotation[row].f, poses.scale_x[row].f, poses.scale_y[row].f
    )


cdef inline bint is_translation_only(const Poses* poses, Py_ssize_t row) noexcept:
    """Whether the row has no rotation and a scale of 1. Bits are quicker to compare than floats."""
    cdef int64_t one = 0x3FF0000000000000
    return poses.rotation[row].i | (poses.scale_x[row].i ^ one) | (poses.scale_y[row].i ^ one) == 0


cdef inline bint has_parent(const Poses* poses, int32_t slot) noexcept:
    return poses.parents != NULL and poses.parents[slot] >= 0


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
    """The up-to-date frame of an occupied slot's parent; NULL if the entity has no parent."""
    if store.parents == NULL or store.parents[slot] < 0:
        return NULL
    cdef Frame* frame = &store.frames[store.parents[slot]]
    if frame.writes != store.transforms.writes:
        update_frame(store, store.parents[slot])
    return frame


cdef inline Pose world_pose(Store store, int32_t slot) noexcept:
    """The world transform of the entity in an occupied slot."""
    cdef const Frame* parent = parent_frame(store, slot)
    return local_pose(store, slot) if parent == NULL else compose(parent, local_pose(store, slot))

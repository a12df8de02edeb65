from libc.stdint cimport int32_t

from pyengine._core.layout cimport Cell
from pyengine._core.pool cimport row_of
from pyengine._core.store cimport ROTATION, SCALE_X, SCALE_Y, X, Y, Store


cdef struct Pose:
    double x, y, rotation, scale_x, scale_y


cdef inline Pose world_pose(Store store, int32_t slot) noexcept:
    """Where an occupied slot's entity is in the world."""
    cdef Cell** columns = store.transforms.columns
    cdef Py_ssize_t row = row_of(store.transforms, slot)
    return Pose(
        columns[<int>X][row].f, columns[<int>Y][row].f, columns[<int>ROTATION][row].f,
        columns[<int>SCALE_X][row].f, columns[<int>SCALE_Y][row].f,
    )

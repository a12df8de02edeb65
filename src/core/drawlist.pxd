cimport cython
from libc.stdint cimport int64_t

from pyengine._core.pool cimport Pool
from pyengine._core.pose cimport Pose
from pyengine._core.quads cimport Quads
from pyengine._core.store cimport Store


cdef struct Past:
    int64_t serial  # of the entity that had the slot; 0 if none did
    Pose pose


cdef struct View:
    double x, y  # where the world's origin lands on the screen
    double zoom


@cython.final
cdef class DrawList:
    cdef Store store
    cdef Store parts    # where the parts of representations are, or None
    cdef Pool anchors   # in `parts`: the id of the entity that a root and its descendants are drawn on
    cdef int anchor_column
    cdef list sources   # (Family, its color's field, what gives a component's Picture or None for shapes)
    cdef dict readers   # (position in sources, Pool) -> Reader
    cdef Quads quads
    cdef Past* past     # by slot
    cdef Py_ssize_t past_count
    cdef int64_t past_tick  # the tick count when `past` was taken
    cdef bint building
    cdef View view
    cdef double lag     # the part of the last tick that this frame does not show yet

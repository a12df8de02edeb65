cimport cython
from libc.stdint cimport int32_t, int64_t

from pyengine._core.brush cimport Brush, View
from pyengine._core.pool cimport Pool
from pyengine._core.pose cimport Pose
from pyengine._core.quads cimport Quads
from pyengine._core.store cimport Store


cdef struct Past:
    int64_t serial  # of the entity that had the slot; 0 if none did
    int64_t era     # when it was taken
    Pose pose


@cython.final
cdef class DrawList:
    cdef Store store
    cdef Store parts    # where the parts of representations are, or None
    cdef Pool anchors   # in `parts`: the id of the entity that a root and its descendants are drawn on
    cdef int anchor_column
    cdef list sources   # (Store, Family, its color's field, what gives its Frames, what paints it)
    cdef dict readers   # (position in sources, Pool) -> Reader
    cdef Quads quads
    cdef readonly Brush brush

    cdef Past* past     # by slot
    cdef Py_ssize_t past_count
    cdef int64_t era        # how many times `past` has been taken
    cdef int64_t past_tick  # the tick count when it last was
    cdef int32_t* near      # the slots that the last frame found in or near a view
    cdef Py_ssize_t near_count, near_capacity
    cdef int64_t unmet      # entities from this id on are newer than that frame

    cdef bint building
    cdef bint shows_world, shows_screen
    cdef View view, screen_view
    cdef double reach_x, reach_y  # from the view's center to the edges of what is near it, in the world
    cdef double leap    # pixels of the screen; a longer step in one tick is not interpolated
    cdef double world_leap  # the same in the view's world
    cdef double lag     # the part of the last tick that this frame does not show yet

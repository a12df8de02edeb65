cimport cython
from libc.stdint cimport int32_t

from pyengine._core.render.batching cimport Batcher
from pyengine._core.render.brush cimport Brush, View
from pyengine._core.render.inheritance cimport Inheritance, Inherited
from pyengine._core.render.interpolation cimport PoseHistory
from pyengine._core.render.quads cimport Quads
from pyengine._core.render.sprite_fast_path cimport ViewArea
from pyengine._core.render.styles cimport Styles
from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.store cimport Store


cdef enum:
    MOST_RIDERS = 8  # and the most steps from one down to a descendant that moves with it


cdef struct Rider:  # an entity that the camera follows; see render/framing.py
    int32_t slot
    double x, y  # added to its place on the screen


@cython.final
cdef class DrawList:
    cdef Store store
    cdef Store parts           # the second world, which holds the parts of representations, or None
    cdef Pool anchors          # in `parts`: the id of the entity that a root and its descendants are drawn on
    cdef int anchor_column
    cdef list sources          # (Store, Family, describe_class, paint, estimate) for each drawn class
    cdef dict columns_by_pool  # (position in sources, Pool) -> DrawColumns
    cdef Quads quads
    cdef readonly Brush brush
    cdef readonly Batcher batcher
    cdef PoseHistory history
    cdef list group_classes    # (class, describe_class) for each class whose components pass something down
    cdef Inheritance tree, parts_tree
    cdef Styles styles, parts_styles
    cdef Inherited inherited   # by the row that `is_shown` last passed

    cdef bint building  # whether a view is being built, to refuse re-entry
    cdef bint shows_world, shows_screen
    cdef View view, screen_view
    cdef ViewArea area
    cdef Rider[MOST_RIDERS] riders
    cdef int rider_count
    cdef double leap    # in screen pixels: a longer step in one tick is a teleport, and not interpolated

cimport cython

from pyengine._core.render.batching cimport Batcher
from pyengine._core.render.brush cimport Brush, View
from pyengine._core.render.inheritance cimport Inheritance, Inherited
from pyengine._core.render.interpolation cimport PoseHistory
from pyengine._core.render.quads cimport Quads
from pyengine._core.render.sprite_fast_path cimport ViewArea
from pyengine._core.storage.pool cimport Pool
from pyengine._core.storage.store cimport Store


@cython.final
cdef class DrawList:
    cdef Store store
    cdef Store parts           # the second world, which holds the parts of representations, or None
    cdef Pool anchors          # in `parts`: the id of the entity that a root and its descendants are drawn on
    cdef int anchor_column
    cdef list sources          # (Store, Family, describe_class, paint or None) for each drawn class
    cdef dict columns_by_pool  # (position in sources, Pool) -> DrawColumns
    cdef Quads quads
    cdef readonly Brush brush
    cdef readonly Batcher batcher
    cdef PoseHistory history
    cdef list group_classes    # (class, describe_class) for each class whose components pass something down
    cdef Inheritance tree, parts_tree
    cdef Inherited inherited   # by the row that `is_shown` last passed

    cdef bint building  # whether a view is being built, to refuse re-entry
    cdef bint shows_world, shows_screen
    cdef View view, screen_view
    cdef ViewArea area
    cdef double leap    # in screen pixels: a longer step in one tick is a teleport, and not interpolated

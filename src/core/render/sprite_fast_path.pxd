from libc.stdint cimport int32_t

from pyengine._core.render.draw_columns cimport DrawColumns
from pyengine._core.render.interpolation cimport PoseHistory
from pyengine._core.render.quads cimport Quads
from pyengine._core.render.styles cimport Styles


cdef struct ViewArea:
    double x, y                # the point of the world that is at the view's center
    double reach_x, reach_y    # the half size of the culling area, in world units, margin included
    double origin_x, origin_y  # where the world's origin lands on the screen
    double zoom
    double leap                # in world units: a longer step in one tick is not interpolated
    int32_t rider              # the slot of an entity with no parent that the camera carries along, or -1


cdef Py_ssize_t skip_far(DrawColumns drawn, Py_ssize_t row, Py_ssize_t end, const ViewArea* area) noexcept
cdef Py_ssize_t add_sprites(
    DrawColumns drawn, Py_ssize_t row, Py_ssize_t end, const ViewArea* area, PoseHistory history, Quads quads,
    Styles styles,
) except -1

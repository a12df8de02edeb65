from pyengine._core.render.draw_columns cimport DrawColumns
from pyengine._core.render.interpolation cimport PoseHistory
from pyengine._core.render.quads cimport Quads


cdef struct ViewArea:
    double x, y                # the point of the world that is at the view's center
    double reach_x, reach_y    # the half size of the culling area, in world units, margin included
    double origin_x, origin_y  # where the world's origin lands on the screen
    double zoom
    double leap                # in world units: a longer step in one tick is not interpolated


cdef Py_ssize_t skip_far(DrawColumns drawn, Py_ssize_t row, Py_ssize_t end, const ViewArea* area) noexcept
cdef Py_ssize_t add_upright_sprites(
    DrawColumns drawn, Py_ssize_t row, Py_ssize_t end, const ViewArea* area, PoseHistory history, Quads quads
) except -1

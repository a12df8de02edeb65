from pyengine._core.render.draw_columns cimport Reader
from pyengine._core.render.interpolation cimport Past
from pyengine._core.render.quads cimport Quads


cdef struct Sight:
    double x, y                # the point of the world that is at the view's center
    double reach_x, reach_y    # from there to the edges of what is near the view
    double origin_x, origin_y  # where the world's origin lands on the screen
    double zoom
    double leap                # in the world; a longer step in one tick is not interpolated


cdef Py_ssize_t skip_far(Reader reader, Py_ssize_t row, Py_ssize_t end, const Sight* sight) noexcept
cdef Py_ssize_t add_uprights(
    Reader reader, Py_ssize_t row, Py_ssize_t end, const Sight* sight, Past past, Quads quads
) except -1

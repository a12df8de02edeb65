cimport cython

from pyengine._core.render.quads cimport Affine, DrawOrder, Quads, is_aligned, snap
from pyengine._core.render.scanlines cimport Scanlines
from pyengine._core.storage.store cimport Pose


cdef extern from "render/turning.h":
    void sine_and_cosine(double degrees, double* sine, double* cosine) noexcept


cdef struct View:
    Affine at    # the transform from world to screen
    double rest_x, rest_y  # what rounding took off its origin
    double x, y  # the point of the world at the view's center
    double zoom, rotation


@cython.final
cdef class Brush:
    cdef Quads quads
    cdef Scanlines scanlines
    cdef bint ready           # True only during the paint call that was given the brush
    cdef View view
    cdef Affine at            # the transform from the entity being drawn to the screen
    cdef Pose pose            # that entity's, in the world
    cdef DrawOrder depth
    cdef double alpha
    cdef readonly double lag  # the part of the last tick that this frame does not show yet

    cdef int check(self) except -1


cdef inline void orient(Affine* at, double degrees, double scale_x, double scale_y) noexcept:
    """Set the transform's rotation and scale. Quarter turns are exact, so that they can snap to pixels."""
    cdef double cosine = 1, sine = 0
    if degrees != 0:
        sine_and_cosine(degrees, &sine, &cosine)
    at.xx, at.xy = cosine * scale_x, sine * scale_x
    at.yx, at.yy = -sine * scale_y, cosine * scale_y


cdef inline void place_in_view(Affine* at, const View* view, const Pose* pose) noexcept:
    """The transform from an entity's coordinates to the screen."""
    at.x = view.at.x + pose.x * view.at.xx + pose.y * view.at.yx
    at.y = view.at.y + pose.x * view.at.xy + pose.y * view.at.yy
    orient(at, pose.rotation - view.rotation, pose.scale_x * view.zoom, pose.scale_y * view.zoom)


cdef inline void add_parallax(Affine* at, const View* view, double x, double y) noexcept:
    """Shift by a distance in the world. The shifted origin too is on a whole pixel."""
    cdef double across = x * view.at.xx + y * view.at.yx, down = x * view.at.xy + y * view.at.yy
    if is_aligned(&view.at):
        across, down = snap(across + view.rest_x), snap(down + view.rest_y)
    at.x, at.y = at.x + across, at.y + down

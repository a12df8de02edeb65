cimport cython
from libc.math cimport M_PI, cos, fabs, floor, sin

from pyengine._core.render.quads cimport Depth, Placement, Quads
from pyengine._core.render.scanlines cimport Scanlines


cdef struct View:
    Placement at  # takes the world to the screen
    double x, y   # the point of the world that is at its center
    double zoom, rotation


@cython.final
cdef class Brush:
    cdef Quads quads
    cdef Scanlines scanlines
    cdef bint ready    # false outside the call that it was lent to
    cdef View view
    cdef Placement at  # of the entity that is being drawn
    cdef Depth depth
    cdef double alpha
    cdef readonly double lag  # the part of the last tick that this frame does not show yet

    cdef int check(self) except -1


cdef inline void orient(Placement* at, double degrees, double scale_x, double scale_y) noexcept:
    """Set the axes. Quarter turns are exact, to be snapped to pixels."""
    cdef double cosine = 1, sine = 0
    if degrees != 0:
        cosine, sine = cos(degrees * (M_PI / 180)), sin(degrees * (M_PI / 180))
        if fabs(cosine * sine) < 1e-9:
            cosine, sine = floor(cosine + 0.5), floor(sine + 0.5)
    at.xx, at.xy = cosine * scale_x, sine * scale_x
    at.yx, at.yy = -sine * scale_y, cosine * scale_y

# cython: cdivision=True
"""Immediate-mode drawing: the brush with which Python code adds shapes and pictures to the current view.

drawlist.pyx positions the brush on an entity and lends it to a paint callback. Outside that call, drawing
raises.
"""

cimport cython
from libc.math cimport fabs, sqrt
from libc.stdint cimport uint32_t

from pyengine._core.render.quads cimport Picture, faded, overlaps, shift

from pyengine._core.support.errors import StateError


@cython.final
cdef class Brush:
    """Draws in one entity's coordinates, at its depth and alpha. Colors are 0xRRGGBBAA."""

    def __cinit__(self, Quads quads not None):
        self.quads = quads
        self.scanlines = Scanlines(quads)

    cdef int check(self) except -1:
        if not self.ready:
            raise StateError("a canvas works only during the call that it is given to; draw there")
        return 0

    def reaches_view(self, double distance):
        """Whether anything within this distance of the entity, in its own coordinates, could be seen."""
        cdef Affine* at = &self.at
        cdef double reach_x = distance * (fabs(at.xx) + fabs(at.yx))
        return overlaps(self.quads, at.x, at.y, reach_x, distance * (fabs(at.xy) + fabs(at.yy)))

    def shape(
        self, bint round, double x, double y, double width, double height, double outline, uint32_t color
    ):
        """A rectangle or an ellipse, by its center."""
        cdef Affine at = placed(self, x, y, 0, 1, 1)
        self.check()
        if not (width > 0 and height > 0):
            return
        if round:
            self.scanlines.ellipse(&at, width, height, outline, faded(color, self.alpha), self.depth)
        else:
            self.scanlines.rectangle(&at, width, height, outline, faded(color, self.alpha), self.depth)

    def picture(
        self, Picture picture not None, double x, double y, double rotation, double scale_x, double scale_y,
        uint32_t color,
    ):
        cdef Affine at = placed(self, x, y, rotation, scale_x, scale_y)
        self.check()
        self.quads.picture(&at, picture, faded(color, self.alpha), self.depth)

    def clip(self, double left, double top, double right, double bottom):
        """Draw only within these edges, for the rest of this paint call."""
        self.check()
        self.quads.clip = self.quads.add_clip(self.quads.clip, &self.at, left, top, right, bottom)

    def path(self, tuple points not None, bint closed, double width, uint32_t color):
        """A line of this width through (x, y) pairs; with no width, the polygon that they bound."""
        cdef Py_ssize_t index, count = len(points)
        cdef Affine* at = &self.at
        cdef double x, y, last_x = 0, last_y = 0
        self.check()
        self.scanlines.start()
        for index in range(count + (closed and count > 0)):
            x, y = points[index % count]
            x, y = at.x + x * at.xx + y * at.yx, at.y + x * at.xy + y * at.yy
            if index and width > 0:
                self.scanlines.stroke(last_x, last_y, x, y, width * sqrt(abs(at.xx * at.yy - at.xy * at.yx)))
            elif index:
                self.scanlines.edge(last_x, last_y, x, y)
            last_x, last_y = x, y
        self.scanlines.fill(faded(color, self.alpha), self.depth)


cdef Affine placed(
    Brush brush, double x, double y, double rotation, double scale_x, double scale_y
) noexcept:
    cdef Affine own, outer = brush.at
    shift(&outer, x, y)
    orient(&own, rotation, scale_x, scale_y)
    return Affine(
        outer.x, outer.y,
        own.xx * outer.xx + own.xy * outer.yx, own.xx * outer.xy + own.xy * outer.yy,
        own.yx * outer.xx + own.yy * outer.yx, own.yx * outer.xy + own.yy * outer.yy,
    )

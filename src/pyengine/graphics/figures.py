"""Lines and polygons."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, field

from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked
from pyengine.graphics.drawable import Drawable
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color
from pyengine.values.points import Point, Points, as_points


class Line(Drawable):
    """A line through points that are relative to the transform: `pe.Line([(0, 0), (40, 10)], "red")`."""

    points: Checked[Iterable[Point], Points] = Checked(as_points)
    """The (x, y) that it passes through. To change one, assign them all again."""
    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Its color."""
    _: KW_ONLY
    width: float = 1.0
    """It is never drawn thinner than a pixel of the screen. Its ends and bends are round."""

    _points: Points = field(default=(), init=False)
    _color: int = field(default=WHITE, init=False)

    __saved__ = be.tests(_points=be.many(tuple, be.point))


class Polygon(Drawable):
    """The area within points that are relative to the transform. It need not be convex."""

    points: Checked[Iterable[Point], Points] = Checked(as_points)
    """The (x, y) of its corners. To change one, assign them all again."""
    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Its color."""
    _: KW_ONLY
    outline: float = 0.0
    """The width of a line along its edges, which is then all that is drawn. With 0 it is filled."""

    _points: Points = field(default=(), init=False)
    _color: int = field(default=WHITE, init=False)

    __saved__ = be.tests(_points=be.many(tuple, be.point))

"""Rectangles and ellipses."""

from dataclasses import KW_ONLY, field

from pyengine.ecs.checked import Checked, choice
from pyengine.graphics.drawable import Drawable
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color


class Shape(Drawable):
    """A shape centered on the transform: `pe.Shape(16, 8, "red")`."""

    width: float = 16.0
    """In pixels."""
    height: float = 16.0
    """In pixels."""
    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Its color."""
    _: KW_ONLY
    kind: str = choice(("rectangle", "ellipse"))
    """`"rectangle"` or `"ellipse"`. A circle is an ellipse as wide as it is high."""
    outline: float = 0.0
    """The thickness of its rim, which is then all that is drawn. With 0 it is filled."""
    origin_x: float = 0.5
    """The point that lies on the transform, from 0 at its left to 1 at its right."""
    origin_y: float = 0.5
    """The same, from 0 at its top to 1 at its bottom."""

    _color: int = field(default=WHITE, init=False)
    _kind: int = field(default=0, init=False)

    __draw_columns__ = Drawable.__draw_columns__.plus(
        color="_color",
        width="width",
        height="height",
        kind="_kind",
        outline="outline",
        origin_x="origin_x",
        origin_y="origin_y",
    )

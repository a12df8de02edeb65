"""Filled rectangles and ellipses."""

from dataclasses import KW_ONLY, field

from pyengine.color import RGBA, WHITE, Color, pack_color, unpack_color
from pyengine.components.checked import Checked, choice
from pyengine.components.drawable import Drawable


class Shape(Drawable):
    """A filled shape centered on the transform: `pe.Shape(16, 8, "red")`.

    `kind` is `"rectangle"` or `"ellipse"`; a circle is an ellipse as wide as it is high.
    """

    width: float = 16.0
    height: float = 16.0
    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    _: KW_ONLY
    kind: Checked[str, str] = choice(("rectangle", "ellipse"))

    _color: int = field(default=WHITE, init=False)
    _kind: int = field(default=0, init=False)

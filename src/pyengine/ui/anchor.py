"""Pinning an entity to a side of the screen, or of a panel."""

from dataclasses import KW_ONLY, field

from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import choice
from pyengine.ui.geometry import whole_pixels
from pyengine.ui.widget import Element

_SIDES = (
    *("top_left", "top", "top_right"),
    *("left", "center", "right"),
    *("bottom_left", "bottom", "bottom_right"),
)


class Anchor(Element):
    """Pins its entity to a side or corner of the screen: `pe.Anchor("bottom_right", 4)`.

    On a child of a panel, a row or a column, it pins it within that one's padding instead.
    """

    side: str = choice(_SIDES)
    """`"center"`, `"top"`, `"left"` and so on, or a corner such as `"top_left"`."""
    margin: float = 0.0
    """The pixels between its entity's box and that side."""
    _: KW_ONLY
    x: float = 0.0
    """Moves it this much further to the right."""
    y: float = 0.0
    """Moves it this much further down."""

    _side: int = field(default=_SIDES.index("center"), init=False)
    _spot: tuple[float, float] | None = field(default=None, init=False)  # where it last put its entity

    __saved__ = be.tests(_spot=be.maybe(be.point))

    def _position(self, box: Bounds, area: Bounds) -> complex:
        """Where an entity with this box belongs in that area."""
        down, across = (part / 2 for part in divmod(self._side, 3))
        left = area.left + self.margin + whole_pixels((area.width - 2 * self.margin - box.width) * across)
        top = area.top + self.margin + whole_pixels((area.height - 2 * self.margin - box.height) * down)
        return complex(left - box.left + self.x, top - box.top + self.y)

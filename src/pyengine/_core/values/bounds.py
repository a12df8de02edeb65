"""An upright rectangle, by its edges."""

from collections.abc import Sequence
from typing import NamedTuple

from pyengine._core.values.vec2 import Vec2


class Bounds(NamedTuple):
    """A rectangle, as a named tuple of its edges: `left`, `top`, `right` and `bottom`, with y down."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        """From left to right."""
        return self.right - self.left

    @property
    def height(self) -> float:
        """From top to bottom."""
        return self.bottom - self.top

    def contains(
        self, x: float | Vec2 | Sequence[float], y: float | None = None, margin: float = 0.0
    ) -> bool:
        """Whether a point is inside it, or at most `margin` beyond an edge."""
        left, top, right, bottom = self
        if y is None:
            x, y = x  # type: ignore[misc]
        return left - margin <= x <= right + margin and top - margin <= y <= bottom + margin  # type: ignore[operator]

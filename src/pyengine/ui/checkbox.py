"""The checkbox."""

from dataclasses import KW_ONLY

from pyengine.graphics.canvas import Canvas
from pyengine.ui.captioned import Captioned
from pyengine.ui.geometry import center


class Checkbox(Captioned):
    """On or off: `pe.Checkbox("Full screen", checked=True, on_change=set_full_screen)`."""

    _: KW_ONLY
    checked: bool = False
    """Whether it is on."""

    def activate(self) -> None:
        """Switch it, as a click does."""
        self.checked = not self.checked
        super().activate()
        self._report(self.checked)

    def draw(self, canvas: Canvas, /) -> None:
        """Draws its caption and its box. Override it for another look."""
        super().draw(canvas)
        room, side = self._value_box, self._value_width
        x, y = room.right - side / 2, center(room).imag
        canvas.rectangle(x, y, side, side, self._ink, outline=side / 8)
        if self.checked:
            canvas.rectangle(x, y, side / 2, side / 2, self._ink)

    @property
    def _value_width(self) -> float:
        return max(round(self.size / 8), 1) * 8.0

"""Controls that hold a value. Each draws its own text, with the value beside it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, field
from typing import Any

from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import checked
from pyengine.ecs.transients import transient
from pyengine.graphics.canvas import Canvas, Drawing
from pyengine.graphics.text import Text
from pyengine.graphics.text_layout import Block, Style
from pyengine.ui.control import Changed, Control
from pyengine.ui.geometry import share_of, whole_pixels
from pyengine.ui.widget import as_callback, call_back
from pyengine.values.color import RGBA, unpack_color

_GAP = 8.0  # pixels between the caption and the value


class Captioned(Control, Drawing):
    """Its `text` is a caption at the left, and its value is at the right, in the text's present color."""

    _: KW_ONLY
    on_change: Callable[[Any], object] | None = checked(as_callback)
    """Called with the new value when the player changes it."""

    _on_change: Callable[[Any], object] | None = field(default=None, init=False)
    _blank: tuple[Style, float] | None = transient()  # the height of an empty line in that style

    __draw_columns__ = Text.__draw_columns__.plus(culled=True)  # `draw` draws the text instead
    __saved__ = be.tests(_on_change=be.maybe(callable))

    def draw(self, canvas: Canvas, /) -> None:
        """Draws its caption and its value. Override it for another look."""
        self._write(canvas, self.text, self.box.left + self.padding, "left", self._ink)

    @property
    def _ink(self) -> RGBA:
        return unpack_color(self._color)

    @property
    def _value_width(self) -> float:
        raise NotImplementedError

    @property
    def _value_box(self) -> Bounds:
        box, padding = self.box, self.padding
        left = box.right - padding - self._value_width if self.text else box.left + padding
        return Bounds(left, box.top + padding, box.right - padding, box.bottom - padding)

    def _contents(self) -> Bounds:
        text = self.measure()
        return self._aligned(text.width + _GAP * bool(self.text) + self._value_width, text.height)

    def _aligned(self, width: float, height: float) -> Bounds:
        height = height or self._line_height()
        left, top = -whole_pixels(width * share_of(self.align)), -whole_pixels(height * share_of(self.valign))
        return Bounds(left, top, left + width, top + height)

    def _line_height(self) -> float:
        if self._blank is None or self._blank[0] != self._style:
            self._blank = self._style, Block(" ", self._style).bounds.height
        return self._blank[1]

    def _write(self, canvas: Canvas, text: str, x: float, align: str, color: RGBA) -> None:
        box = self.box
        canvas.text(
            text,
            x,
            box.top + whole_pixels(box.height / 2),
            color,
            size=self.size,
            font=self.font,
            align=align,
            wrap=self.wrap,
            line_spacing=self.line_spacing,
            outline=self.outline,
            outline_color=self.outline_color,
            shadow=self.shadow,
            shadow_color=self.shadow_color,
        )

    def _report(self, value: object) -> None:
        callback = self.on_change
        self._announce(Changed(self.entity, value))
        call_back(self, "on_change", callback, value)

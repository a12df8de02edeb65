"""The slider."""

from dataclasses import KW_ONLY, field

from pyengine._core.support.errors import BadValueError
from pyengine.graphics.canvas import Canvas
from pyengine.ui.captioned import Captioned
from pyengine.ui.control import scaled
from pyengine.ui.geometry import center, whole_pixels

_KEY_STEPS = 20  # from one end to the other, if it has no `step`
_DIGITS = 12  # so that three steps of 0.1 are 0.3


class Slider(Captioned):
    """A number in a range: `pe.Slider("Music", value=0.8, on_change=set_volume)`.

    The mouse drags it, and left and right change it while it has the focus.
    """

    _: KW_ONLY
    value: float = 0.0
    """The number."""
    minimum: float = 0.0
    """The value at its left end."""
    maximum: float = 1.0
    """The value at its right end."""
    step: float = 0.0
    """The player can choose only multiples of this above `minimum`. With 0, a key moves it by a twentieth."""
    track_width: float = 64.0
    """The length of its track, in pixels. With no caption, the track fills its box."""

    _is_held: bool = field(default=False, init=False)

    def draw(self, canvas: Canvas, /) -> None:
        """Draws its caption, its track and its knob. Override it for another look."""
        super().draw(canvas)
        room, span = self._value_box, self.maximum - self.minimum
        share = (self.value - self.minimum) / span if span > 0 else 0.0
        y, knob, thickness = center(room).imag, self._knob_width, self._knob_width / 2
        reach = whole_pixels((room.width - knob) * (min(share, 1.0) if share > 0 else 0.0) + 0.5)
        canvas.rectangle(room.left, y, room.width, thickness, scaled(self._ink, 1, 0.35), origin_x=0)
        canvas.rectangle(room.left, y, reach, thickness, self._ink, origin_x=0)
        canvas.rectangle(room.left + reach, y, knob, 2 * knob, self._ink, origin_x=0)

    @property
    def _value_width(self) -> float:
        return self.track_width

    @property
    def _knob_width(self) -> float:
        return max(round(self.size / 8), 1) * 4.0

    def _changed(self, name: str) -> None:
        if not name:  # only as it starts, since a game sets the two ends one at a time
            self._span()
            if not self.minimum <= self.value <= self.maximum:
                self.value = self.maximum if self.value > self.maximum else self.minimum
        super()._changed(name)

    def _span(self) -> float:
        if not 0 <= (span := self.maximum - self.minimum) < float("inf"):
            raise BadValueError(
                f"Slider({self.text!r}) runs from {self.minimum:g} to {self.maximum:g}; "
                "give it a finite maximum that is not below its minimum"
            )
        return span

    def _step(self, step: complex) -> bool:
        if step.real:
            self._choose(self.value + step.real * (self.step if self.step > 0 else self._span() / _KEY_STEPS))
        return bool(step.real)

    def _accept(self) -> None:
        """A slider has nothing to activate."""

    def _click(self) -> None:
        """Nor for the mouse."""

    def _press(self, point: complex) -> bool:
        self._is_held = point.real >= self._value_box.left - self._knob_width  # and not on the caption
        return True

    def _drag(self, point: complex) -> None:
        room, knob = self._value_box, self._knob_width
        if self._is_held and room.width > knob and point == point:  # not NaN
            self._choose(
                self.minimum + self._span() * (point.real - room.left - knob / 2) / (room.width - knob)
            )

    def _choose(self, value: float) -> None:
        value = min(value, self.maximum) if value > self.minimum else self.minimum
        if self.step > 0 and value < self.maximum:
            value = min(self.minimum + round((value - self.minimum) / self.step) * self.step, self.maximum)
        if (value := round(value, _DIGITS)) != self.value:
            self.value = value
            self._report(value)

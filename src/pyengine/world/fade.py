"""The fade between scenes: out from the worlds that were shown, through a color, and in to the new ones.

`Scenes` changes its stack at once and keeps a `Fade` until it is over. It is counted in the stack's steps,
so it lasts as long in a window, headless and in a replay.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine.timing.task import checked_seconds, whole_ticks
from pyengine.values.color import RGBA, Color, pack_color, unpack_color

if TYPE_CHECKING:
    from pyengine.world.world import World


class FadeRequest(NamedTuple):
    """The checked `fade` and `fade_color` of a change of scene."""

    seconds: float
    color: RGBA


def request_fade(seconds: object, color: Color) -> FadeRequest:
    try:
        rgba = unpack_color(pack_color(color))
    except (ArgumentError, BadValueError) as error:
        raise type(error)(f"fade_color: {error}") from None
    return FadeRequest(checked_seconds(seconds, "fade="), rgba)


class Fade:
    """One fade, from its first step to its last."""

    def __init__(
        self, request: FadeRequest, tick_rate: float, leaving: list[World], earlier: Fade | None
    ) -> None:
        self.leaving = leaving  # the worlds to draw until the color covers them; then empty
        self._color = request.color
        ticks = max(whole_ticks(request.seconds * tick_rate), 2)
        self._out, self._in = ticks // 2, ticks - ticks // 2
        # It goes on from where an earlier one had got to, so that the screen does not flash.
        self._steps = 0 if earlier is None else min(round(earlier._share(0) * self._out), self._out - 1)

    @property
    def is_over(self) -> bool:
        return self._steps >= self._out + self._in

    def advance(self) -> None:
        self._steps += 1
        if self._steps >= self._out:
            self.leaving = []

    def cover(self, lag: float) -> RGBA:
        """The color to draw over everything, as of `lag` of a step ago."""
        red, green, blue, alpha = self._color
        return red, green, blue, round(alpha * self._share(lag))

    def _share(self, lag: float) -> float:
        if self.leaving:
            return max(self._steps - lag, 0) / self._out
        return min(1 - (self._steps - lag - self._out) / self._in, 1)

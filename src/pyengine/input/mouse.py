"""The mouse as the model sees it. Its buttons are bound to actions, like keys."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyengine._core.support.errors import ArgumentError
from pyengine.values.points import Point, coordinates
from pyengine.values.ranges import number

if TYPE_CHECKING:
    from pyengine.input.input import Input


class Mouse:
    """`world.input.mouse`. Like the actions, it never changes during a tick."""

    __slots__ = ("_input", "_inside", "_is_grabbed", "_position", "_relative", "_visible")

    def __init__(self, whole: Input) -> None:
        self._input = whole
        self._position = (0.0, 0.0)
        self._inside = True
        self._is_grabbed = False  # whether a widget waits for the end of a click
        self._relative = False
        self._visible = True

    @property
    def position(self) -> tuple[float, float]:
        """Where it points on the screen, in the game's pixels. Over the bars, that is outside the screen."""
        return self._position

    @property
    def inside(self) -> bool:
        """False while it is outside the window or over the bars, or another window has taken the focus."""
        return self._inside

    @property
    def world_position(self) -> tuple[float, float]:
        """What it points at in the world, through the camera that is there."""
        return self._input._world.screen_to_world(*self.position)

    @property
    def motion(self) -> tuple[float, float]:
        """How far it moved since the last tick: in the game's pixels, or the desktop's while `relative`."""
        moved = self._input._impulse
        return moved("motion_left", "motion_right"), moved("motion_up", "motion_down")

    @property
    def wheel(self) -> tuple[float, float]:
        """The notches scrolled since the last tick, to the right and down."""
        moved = self._input._impulse
        return moved("wheel_left", "wheel_right"), moved("wheel_up", "wheel_down")

    @property
    def relative(self) -> bool:
        """While True, the pointer is hidden and kept in the window, and `motion` meets no edge."""
        return self._relative

    @relative.setter
    def relative(self, relative: bool) -> None:
        self._relative = _flag("relative", relative)

    @property
    def visible(self) -> bool:
        """Whether the system's pointer shows over the window."""
        return self._visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._visible = _flag("visible", visible)

    def move_to(self, x: float | Point, y: float | None = None) -> None:
        """For tests and bots: move it to this place on the screen. The system's pointer stays where it is."""
        x, y = coordinates("move_to", x, y)
        x, y = number("x", x), number("y", y)
        from_x, from_y = self._destination()
        self._input._feed(("point", x, y))
        if not self._inside:
            self._input._feed(("away", False))
        self._input._feed(("motion", x - from_x, y - from_y))

    def move_by(self, dx: float, dy: float) -> None:
        """For tests and bots: move it this far. While `relative`, its position stays."""
        dx, dy = number("dx", dx), number("dy", dy)
        if not self._relative:
            x, y = self._destination()
            self._input._feed(("point", x + dx, y + dy))
        self._input._feed(("motion", dx, dy))

    def scroll(self, dx: float, dy: float) -> None:
        """For tests and bots: turn the wheel by these notches, to the right and down."""
        self._input._feed(("wheel", number("dx", dx), number("dy", dy)))

    def _destination(self) -> tuple[float, float]:
        """Its position with every move so far, due or not."""
        points = [event[1:] for _, event in self._input._events if event[0] == "point"]
        return points[-1] if points else self._position


def _flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise ArgumentError(f"mouse.{name} is True or False, not {value!r}")
    return value

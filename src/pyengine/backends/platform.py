"""What the game loop needs of a back end: a frame to draw on, input, and sound."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from pyengine._core.support.errors import BadValueError
from pyengine.input.input import Input
from pyengine.render.device import Device
from pyengine.resources.media import Pixels
from pyengine.world.world import World

SCREENSHOT_SUFFIXES = (".png", ".bmp", ".jpg", ".jpeg")


@dataclass(frozen=True)
class WindowOptions:
    """How a window opens, and the callbacks for its events."""

    title: str
    scale: int | None  # None for the largest that fits the desktop
    fills: bool  # whether the frame may be scaled by a fraction to fill the window
    input: Input
    on_close: Callable[[], None]
    intercept: Callable[[Any], bool] | None  # sees each event first; True consumes the event


class Platform(Protocol):
    """One game's screen, input devices and speakers. A headless one has only a frame in memory."""

    fullscreen: bool

    @property
    def device(self) -> Device:
        """What frames are drawn on."""

    @property
    def is_headless(self) -> bool:
        """Whether there is no window, so that a game need not keep to the clock."""

    @property
    def refresh_rate(self) -> int:
        """The display's refresh rate, in Hz; or 0 if `present` is sure to wait for the display."""

    @property
    def prefers_opengl(self) -> bool:
        """Whether a game that has no shaders is drawn faster with OpenGL too."""

    def use_opengl(self) -> None:
        """Make `device` one that has shaders. If that cannot be, raise `DisplayError` and change nothing."""

    def set_title(self, title: str) -> None:
        """Change the window's title."""

    def set_icon(self, pixels: Pixels) -> None:
        """Change the window's icon."""

    def poll(self) -> None:
        """Pass all pending events to the world's input."""

    def redirect(self, input: Input) -> None:
        """Send events to this input from now on."""

    def release_mouse(self) -> None:
        """Keep the pointer free and visible, whatever the game asks."""

    def play(self, worlds: Sequence[World]) -> None:
        """Make the speakers match what these worlds are playing."""

    def present(self) -> None:
        """Show the frame."""

    def encode_screenshot(self, suffix: str) -> bytes:
        """The frame as a file's content, in the format that one of `SCREENSHOT_SUFFIXES` names."""

    def close(self) -> None:
        """Release the screen and the devices."""


class NoDevices:
    """The part of a `Platform` that does nothing in a headless one."""

    def set_title(self, title: str) -> None:
        """There is no window."""

    def set_icon(self, pixels: Pixels) -> None:
        """There is no window."""

    def poll(self) -> None:
        """There are no devices."""

    def redirect(self, input: Input) -> None:
        """There are no devices."""

    def release_mouse(self) -> None:
        """There are no devices."""

    def play(self, worlds: Sequence[World]) -> None:
        """There are no speakers."""


def check_destination(path: str | os.PathLike[str]) -> Path:
    """Return a screenshot's path, or raise if its suffix is unknown or its folder is missing."""
    file = Path(path)
    if file.suffix.lower() not in SCREENSHOT_SUFFIXES or "\0" in str(file):
        raise BadValueError(f"cannot save a screenshot as {str(file)!r}; end its name in .png, .bmp or .jpg")
    if not file.parent.is_dir():
        raise BadValueError(f"cannot save a screenshot in '{file.parent}'; make that folder first")
    return file

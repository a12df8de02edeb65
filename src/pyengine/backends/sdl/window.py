"""The system's window, and where in it the game's picture goes. A screen of either back end fills it."""

import math
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from ctypes import byref, c_int
from typing import Any

from pyengine.backends.sdl.errors import checked, last_error
from pyengine.backends.sdl.library import sdl2, subsystem_lock
from pyengine.render.device import DisplayError
from pyengine.resources.media import Pixels

_UNSEEN_DRIVERS = (b"offscreen", b"dummy", b"evdev")
_WAYLAND_VARIABLES = ("XDG_RUNTIME_DIR", "WAYLAND_DISPLAY", "WAYLAND_SOCKET")
_SHARE_OF_DESKTOP = 0.8


class Window:
    """Resizable. It shows the frame as large as fits, at a whole multiple unless told to `fill`."""

    def __init__(self, size: tuple[int, int], title: str, scale: int | None, fill: bool) -> None:
        self.size = size
        self.margins = 0, 0  # physical pixels at the right and the bottom, reserved for a tool
        self.pen: Any = None  # the overlay Pen, once a tool has made one
        self.over: list[Callable[[Any], None]] = []  # overlay drawing on an SDL renderer, for the next frame
        self.on_reset: Callable[[], None] | None = None
        self._fill = fill
        self._fullscreen = False
        with ExitStack() as owned:
            _start_visible_video(owned)
            room = self._fitting_scale()
            self.handle = sdl2.SDL_CreateWindow(
                title.encode(errors="replace"),
                sdl2.SDL_WINDOWPOS_CENTERED,
                sdl2.SDL_WINDOWPOS_CENTERED,
                *(side * (scale or max(int(room), 1)) for side in size),
                sdl2.SDL_WINDOW_RESIZABLE | sdl2.SDL_WINDOW_ALLOW_HIGHDPI,
            )
            owned.callback(sdl2.SDL_DestroyWindow, checked(self.handle, "open a window"))
            self._size_to_whole_pixels(scale, room)
            self.close = owned.pop_all().close
        sdl2.SDL_StopTextInput()  # or an input method would take the game's keys
        self.id: int = sdl2.SDL_GetWindowID(self.handle)

    @property
    def fullscreen(self) -> bool:
        """Whether full screen was last requested."""
        return self._fullscreen

    @fullscreen.setter
    def fullscreen(self, on: bool) -> None:
        if on != self._fullscreen:
            flags = sdl2.SDL_WINDOW_FULLSCREEN_DESKTOP if on else 0
            checked(sdl2.SDL_SetWindowFullscreen(self.handle, flags), "switch to or from the full screen")
            self._fullscreen = on

    @property
    def dots(self) -> tuple[int, int]:
        """Its size in physical pixels."""
        width, height = c_int(), c_int()
        sdl2.SDL_GetWindowSizeInPixels(self.handle, byref(width), byref(height))
        return max(width.value, 1), max(height.value, 1)

    @property
    def refresh_rate(self) -> int:
        """The refresh rate of the window's display, in Hz."""
        mode = sdl2.SDL_DisplayMode()
        sdl2.SDL_GetCurrentDisplayMode(max(sdl2.SDL_GetWindowDisplayIndex(self.handle), 0), byref(mode))
        return int(mode.refresh_rate) if mode.refresh_rate > 1 else 60

    def set_title(self, title: str) -> None:
        sdl2.SDL_SetWindowTitle(self.handle, title.encode(errors="replace"))

    def set_icon(self, pixels: Pixels) -> None:
        """SDL keeps a copy of the pixels."""
        surface = sdl2.SDL_CreateRGBSurfaceWithFormatFrom(
            pixels.data, pixels.width, pixels.height, 32, 4 * pixels.width, sdl2.SDL_PIXELFORMAT_RGBA32
        )
        sdl2.SDL_SetWindowIcon(self.handle, checked(surface, "make the window's icon"))
        sdl2.SDL_FreeSurface(surface)

    def to_frame(self, x: float, y: float) -> tuple[float, float]:
        """Convert mouse coordinates to the frame's pixels."""
        width, height, dots_x, dots_y = c_int(), c_int(), c_int(), c_int()
        sdl2.SDL_GetWindowSize(self.handle, byref(width), byref(height))
        sdl2.SDL_GetWindowSizeInPixels(self.handle, byref(dots_x), byref(dots_y))  # more, at high DPI
        shown = self.placement()
        return (
            (x * dots_x.value / max(width.value, 1) - shown.x) * self.size[0] / max(shown.w, 1),
            (y * dots_y.value / max(height.value, 1) - shown.y) * self.size[1] / max(shown.h, 1),
        )

    def from_frame(self, x: float, y: float) -> tuple[int, int]:
        """The inverse of `to_frame`."""
        (left, top), (right, bottom) = self.to_frame(0, 0), self.to_frame(1, 1)
        return round((x - left) / (right - left or 1)), round((y - top) / (bottom - top or 1))

    def placement(self) -> Any:
        """The SDL_Rect, in physical pixels, that the frame is shown in."""
        room_x, room_y = (max(side - margin, 1) for side, margin in zip(self.dots, self.margins, strict=True))
        scale = min(room_x / self.size[0], room_y / self.size[1])
        scale = scale if self._fill or any(self.margins) else int(scale) or scale
        width, height = (round(side * scale) for side in self.size)
        return sdl2.SDL_Rect((room_x - width) // 2, (room_y - height) // 2, width, height)

    def recover(self) -> None:
        """The GPU device was reset, as by a driver's crash or update."""
        if self.on_reset is not None:
            self.on_reset()

    def draw_overlays(self, renderer: Any) -> None:
        """Draw what tools have queued."""
        while self.over:
            self.over.pop(0)(renderer)

    def _size_to_whole_pixels(self, scale: int | None, room: float) -> None:
        """At a display scale such as 125%, a whole multiple in points would leave black bars."""
        width, height = c_int(), c_int()
        sdl2.SDL_GetWindowSize(self.handle, byref(width), byref(height))
        density = max(self.dots) / max(width.value, height.value, 1)
        if density.is_integer() or self._fill:
            return
        multiple = max(round(scale * density) if scale else int(room * density), 1)
        sdl2.SDL_SetWindowSize(self.handle, *(math.ceil(side * multiple / density) for side in self.size))
        sdl2.SDL_SetWindowPosition(self.handle, sdl2.SDL_WINDOWPOS_CENTERED, sdl2.SDL_WINDOWPOS_CENTERED)

    def _fitting_scale(self) -> float:
        desktop = sdl2.SDL_Rect()
        sdl2.SDL_GetDisplayUsableBounds(0, byref(desktop))
        return float(_SHARE_OF_DESKTOP * min(desktop.w / self.size[0], desktop.h / self.size[1]))


def start_video(owned: ExitStack) -> bool:
    """Start SDL's video, until `owned` closes. False if that fails."""
    sdl2.SDL_SetHint(sdl2.SDL_HINT_IME_SUPPORT_EXTENDED_TEXT, b"1")  # or compositions are cut at 31 bytes
    sdl2.SDL_SetHint(sdl2.SDL_HINT_IME_SHOW_UI, b"1")  # or Windows hides the list of candidates
    sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")  # Ctrl-C stays Python's
    sdl2.SDL_SetHint(b"SDL_WINDOWS_DPI_SCALING", b"1")  # or Windows would stretch and blur the window
    if sys.platform == "linux" and not any(map(os.environ.get, _WAYLAND_VARIABLES)):
        sdl2.SDL_SetHint(b"SDL_VIDEODRIVER", b"x11,KMSDRM")  # trying Wayland would print an error
    with subsystem_lock:
        failed = sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_VIDEO)
    if not failed:
        owned.callback(quit_subsystem, sdl2.SDL_INIT_VIDEO)
    return not failed


def _start_visible_video(owned: ExitStack) -> None:
    failed = not start_video(owned)
    # With no display, SDL silently falls back on a driver that shows nothing.
    chosen = os.environ.get("SDL_VIDEODRIVER")
    if failed or (sdl2.SDL_GetCurrentVideoDriver() in _UNSEEN_DRIVERS and not chosen):
        reason = f" ({last_error()})" if failed and chosen else ""
        raise DisplayError(
            f"there is no display to open a window on{reason}; use headless=True to run without one"
        )


def quit_subsystem(flags: int) -> None:
    """Undo one initialization; SDL counts them."""
    with subsystem_lock:
        sdl2.SDL_QuitSubSystem(flags)

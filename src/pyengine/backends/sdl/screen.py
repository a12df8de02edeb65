"""What frames are drawn on: memory alone, or a window.

A game always draws at its logical size. `Window.present` scales that frame to the window, centers it between
black bars, and then runs the tools' overlays.
"""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from ctypes import byref, c_char, c_int, create_string_buffer
from typing import Any

from pyengine.backends.sdl.errors import checked, last_error
from pyengine.backends.sdl.library import sdl2, subsystem_lock
from pyengine.render.device import DisplayError
from pyengine.resources.media import Pixels

_UNSEEN_DRIVERS = (b"offscreen", b"dummy", b"evdev")
_WAYLAND_VARIABLES = ("XDG_RUNTIME_DIR", "WAYLAND_DISPLAY", "WAYLAND_SOCKET")
_SHARE_OF_DESKTOP = 0.8


class Screen:
    """An SDL renderer whose target has the game's logical size. This one is in memory, and shows nothing."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self.memory: bytearray | None = None  # the frame's 0xAARRGGBB words, unless a GPU has them
        self.resets = 0  # how many times the GPU device was reset, losing every texture
        self._fullscreen = False
        with ExitStack() as self._owned:
            self.renderer = self._open()
            self._owned = self._owned.pop_all()
        info = sdl2.SDL_RendererInfo()
        sdl2.SDL_GetRendererInfo(self.renderer, byref(info))
        self.is_software = self.memory is not None
        self.largest_texture: int = min(info.max_texture_width, info.max_texture_height) or 16384
        sdl2.SDL_SetRenderDrawBlendMode(self.renderer, sdl2.SDL_BLENDMODE_BLEND)

    @property
    def fullscreen(self) -> bool:
        """Whether full screen was last requested."""
        return self._fullscreen

    @fullscreen.setter
    def fullscreen(self, on: bool) -> None:
        if on != self._fullscreen:
            self._cover_display(on)
            self._fullscreen = on

    def present(self) -> None:
        """Show what has been drawn."""
        sdl2.SDL_RenderFlush(self.renderer)

    def read(self) -> bytes:
        """What has been drawn: rows from the top, three bytes a pixel."""
        width, height = self.size
        pixels = create_string_buffer(width * height * 3)
        result = sdl2.SDL_RenderReadPixels(self.renderer, None, sdl2.SDL_PIXELFORMAT_RGB24, pixels, width * 3)
        checked(result, "read the frame")
        return pixels.raw

    def close(self) -> None:
        """Free the renderer, and with it every texture."""
        self._owned.close()

    def _cover_display(self, on: bool) -> None:
        """Do nothing: an in-memory screen has no display."""

    def _open(self) -> Any:
        self.memory = bytearray(4 * self.size[0] * self.size[1])
        self._words = (c_char * len(self.memory)).from_buffer(self.memory)
        surface = sdl2.SDL_CreateRGBSurfaceWithFormatFrom(
            self._words, *self.size, 32, 4 * self.size[0], sdl2.SDL_PIXELFORMAT_ARGB8888
        )
        self._owned.callback(sdl2.SDL_FreeSurface, checked(surface, f"make a frame of size {self.size}"))
        renderer = checked(sdl2.SDL_CreateSoftwareRenderer(surface), "make a renderer")
        self._owned.callback(sdl2.SDL_DestroyRenderer, renderer)
        return renderer


class Window(Screen):
    """A resizable window that shows the frame as large as fits, at a whole multiple unless told to `fill`."""

    def __init__(self, size: tuple[int, int], title: str, scale: int | None, fill: bool) -> None:
        self._fill = fill
        self._enlarged: tuple[int, Any] = 0, None  # a multiple of the frame, and its texture
        self._title = title
        self._scale = scale
        self.margins = 0, 0  # physical pixels at the right and the bottom, reserved for a tool
        self._frame: Any
        self._window_renderer: Any
        self.pen: Any = None  # the overlay Pen, once a tool has made one
        self.over: list[Callable[[], None]] = []  # overlay drawing, queued for the next `present`
        super().__init__(size)
        self.id: int = sdl2.SDL_GetWindowID(self._window)

    @property
    def refresh_rate(self) -> int:
        """The refresh rate of the window's display, in Hz."""
        mode = sdl2.SDL_DisplayMode()
        sdl2.SDL_GetCurrentDisplayMode(max(sdl2.SDL_GetWindowDisplayIndex(self._window), 0), byref(mode))
        return int(mode.refresh_rate) if mode.refresh_rate > 1 else 60

    def set_title(self, title: str) -> None:
        sdl2.SDL_SetWindowTitle(self._window, title.encode(errors="replace"))

    def set_icon(self, pixels: Pixels) -> None:
        """SDL keeps a copy of the pixels."""
        surface = sdl2.SDL_CreateRGBSurfaceWithFormatFrom(
            pixels.data, pixels.width, pixels.height, 32, 4 * pixels.width, sdl2.SDL_PIXELFORMAT_RGBA32
        )
        sdl2.SDL_SetWindowIcon(self._window, checked(surface, "make the window's icon"))
        sdl2.SDL_FreeSurface(surface)

    def to_frame(self, x: float, y: float) -> tuple[float, float]:
        """Convert mouse coordinates to the frame's pixels."""
        width, height, dots_x, dots_y = c_int(), c_int(), c_int(), c_int()
        sdl2.SDL_GetWindowSize(self._window, byref(width), byref(height))
        sdl2.SDL_GetWindowSizeInPixels(self._window, byref(dots_x), byref(dots_y))  # more, at high DPI
        shown = self._placement()
        return (
            (x * dots_x.value / max(width.value, 1) - shown.x) * self.size[0] / max(shown.w, 1),
            (y * dots_y.value / max(height.value, 1) - shown.y) * self.size[1] / max(shown.h, 1),
        )

    def from_frame(self, x: float, y: float) -> tuple[int, int]:
        """The inverse of `to_frame`."""
        (left, top), (right, bottom) = self.to_frame(0, 0), self.to_frame(1, 1)
        return round((x - left) / (right - left or 1)), round((y - top) / (bottom - top or 1))

    def present(self) -> None:
        renderer, place = self._window_renderer, self._placement()
        if self.is_software:
            super().present()
            sdl2.SDL_UpdateTexture(self._frame, None, self._words, 4 * self.size[0])
        picture = self._sharpened(place.w / self.size[0])
        sdl2.SDL_SetRenderTarget(renderer, None)
        sdl2.SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255)
        sdl2.SDL_RenderClear(renderer)
        sdl2.SDL_RenderCopy(renderer, picture, None, place)
        while self.over:
            self.over.pop(0)()
        sdl2.SDL_RenderPresent(renderer)
        sdl2.SDL_SetRenderTarget(renderer, self._frame)

    def recover(self) -> None:
        """Recreate the window's textures after a device reset, such as a driver's crash or update."""
        self.resets += 1
        lost = self._frame, self._enlarged[1]
        self._frame, self._enlarged = _target(self._window_renderer, *self.size), (0, None)
        checked(sdl2.SDL_SetRenderTarget(self._window_renderer, self._frame), "draw on a texture")
        for texture in filter(None, lost):
            sdl2.SDL_DestroyTexture(texture)

    def _sharpened(self, scale: float) -> Any:
        """The texture to show at this scale.

        For a fractional scale this is "sharp bilinear": enlarge by the whole part with nearest-neighbor, then
        filter the rest, so that only the edges of pixels blend.
        """
        multiple = int(scale)
        filtered = sdl2.SDL_ScaleModeLinear if scale != multiple else sdl2.SDL_ScaleModeNearest
        if scale == multiple or multiple < 2:
            sdl2.SDL_SetTextureScaleMode(self._frame, filtered)
            return self._frame
        if self._enlarged[0] != multiple:
            texture = _target(self._window_renderer, self.size[0] * multiple, self.size[1] * multiple)
            sdl2.SDL_SetTextureScaleMode(texture, filtered)
            if self._enlarged[1] is not None:
                sdl2.SDL_DestroyTexture(self._enlarged[1])
            self._enlarged = multiple, texture
        sdl2.SDL_SetTextureScaleMode(self._frame, sdl2.SDL_ScaleModeNearest)
        sdl2.SDL_SetRenderTarget(self._window_renderer, self._enlarged[1])
        sdl2.SDL_RenderCopy(self._window_renderer, self._frame, None, None)
        return self._enlarged[1]

    def _cover_display(self, on: bool) -> None:
        flags = sdl2.SDL_WINDOW_FULLSCREEN_DESKTOP if on else 0
        checked(sdl2.SDL_SetWindowFullscreen(self._window, flags), "switch to or from the full screen")

    def _placement(self) -> Any:
        room_x, room_y = c_int(), c_int()
        sdl2.SDL_GetWindowSizeInPixels(self._window, byref(room_x), byref(room_y))
        room_x.value = max(room_x.value - self.margins[0], 1)
        room_y.value = max(room_y.value - self.margins[1], 1)
        scale = min(room_x.value / self.size[0], room_y.value / self.size[1])
        scale = scale if self._fill or any(self.margins) else int(scale) or scale
        width, height = (round(side * scale) for side in self.size)
        return sdl2.SDL_Rect((room_x.value - width) // 2, (room_y.value - height) // 2, width, height)

    def _open(self) -> Any:
        self._start_video()
        scale = self._scale or self._fitting_scale()
        self._window = sdl2.SDL_CreateWindow(
            self._title.encode(errors="replace"),
            sdl2.SDL_WINDOWPOS_CENTERED,
            sdl2.SDL_WINDOWPOS_CENTERED,
            *(side * scale for side in self.size),
            sdl2.SDL_WINDOW_RESIZABLE | sdl2.SDL_WINDOW_ALLOW_HIGHDPI,
        )
        self._owned.callback(sdl2.SDL_DestroyWindow, checked(self._window, "open a window"))
        sdl2.SDL_StopTextInput()  # or an input method would take the game's keys
        sdl2.SDL_SetHint(sdl2.SDL_HINT_RENDER_BATCHING, b"1")  # SDL turns batching off if a driver is named
        flags = sdl2.SDL_RENDERER_PRESENTVSYNC | sdl2.SDL_RENDERER_TARGETTEXTURE
        renderer = checked(sdl2.SDL_CreateRenderer(self._window, -1, flags), "draw in a window")
        self._owned.callback(sdl2.SDL_DestroyRenderer, renderer)
        self._frame = _target(renderer, *self.size)
        checked(sdl2.SDL_SetRenderTarget(renderer, self._frame), "draw on a texture")
        self._window_renderer = renderer
        info = sdl2.SDL_RendererInfo()
        sdl2.SDL_GetRendererInfo(renderer, byref(info))
        return super()._open() if info.flags & sdl2.SDL_RENDERER_SOFTWARE else renderer

    def _start_video(self) -> None:
        sdl2.SDL_SetHint(sdl2.SDL_HINT_IME_SUPPORT_EXTENDED_TEXT, b"1")  # or compositions are cut at 31 bytes
        sdl2.SDL_SetHint(sdl2.SDL_HINT_IME_SHOW_UI, b"1")  # or Windows hides the list of candidates
        sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")  # Ctrl-C stays Python's
        sdl2.SDL_SetHint(b"SDL_WINDOWS_DPI_SCALING", b"1")  # or Windows would stretch and blur the window
        if sys.platform == "linux" and not any(map(os.environ.get, _WAYLAND_VARIABLES)):
            sdl2.SDL_SetHint(b"SDL_VIDEODRIVER", b"x11,KMSDRM")  # trying Wayland would print an error
        with subsystem_lock:
            failed = sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_VIDEO)
        if not failed:
            self._owned.callback(quit_subsystem, sdl2.SDL_INIT_VIDEO)
        # With no display, SDL silently falls back on a driver that shows nothing.
        chosen = os.environ.get("SDL_VIDEODRIVER")
        if failed or (sdl2.SDL_GetCurrentVideoDriver() in _UNSEEN_DRIVERS and not chosen):
            reason = f" ({last_error()})" if failed and chosen else ""
            raise DisplayError(
                f"there is no display to open a window on{reason}; use headless=True to run without one"
            )

    def _fitting_scale(self) -> int:
        desktop = sdl2.SDL_Rect()
        sdl2.SDL_GetDisplayUsableBounds(0, byref(desktop))
        return max(int(_SHARE_OF_DESKTOP * min(desktop.w / self.size[0], desktop.h / self.size[1])), 1)


def _target(renderer: Any, width: int, height: int) -> Any:
    access = sdl2.SDL_TEXTUREACCESS_TARGET
    texture = sdl2.SDL_CreateTexture(renderer, sdl2.SDL_PIXELFORMAT_RGB888, access, width, height)
    return checked(texture, f"make a frame of size {(width, height)}")


def quit_subsystem(flags: int) -> None:
    """Undo one initialization; SDL counts them."""
    with subsystem_lock:
        sdl2.SDL_QuitSubSystem(flags)

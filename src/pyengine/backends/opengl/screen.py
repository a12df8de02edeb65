"""What the OpenGL back end draws frames on, and showing them in a window."""

import os
from contextlib import ExitStack

from pyengine.backends.opengl.context import Context
from pyengine.backends.opengl.device import GlDevice
from pyengine.backends.opengl.gpu import PREMULTIPLIED, REPLACE, Program, glsl
from pyengine.backends.sdl.errors import checked
from pyengine.backends.sdl.library import sdl2
from pyengine.backends.sdl.screen import Screen
from pyengine.backends.sdl.window import Window

_FLIPPED = 0, 0, 0, 1


class GlScreen:
    """It is headless until `show_in`."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._window: Window | None = None
        self._overlay: Screen | None = None  # tools draw with SDL, in memory
        self._show = Program(glsl("cover.vertex"), glsl("show"), (("pe_frame", "linear"),))
        with ExitStack() as self._owned:
            self._context = Context.acquire()
            self._owned.callback(self._context.release)
            self._owned.callback(self._context.use, None)  # before the window goes
            self._activate()
            self.device = GlDevice(self._context.gpu, size, self._activate)
            self._owned.callback(self.device.close)
            self._owned.callback(self._close_overlay)
            self._owned = self._owned.pop_all()

    def show_in(self, window: Window) -> None:
        """The window must have no SDL renderer."""
        if not sdl2.SDL_GetWindowFlags(window.handle) & sdl2.SDL_WINDOW_OPENGL:
            _remake_for_opengl(window)
        self._window = window
        self._activate()
        sdl2.SDL_GL_SetSwapInterval(int(os.environ.get("SDL_RENDER_VSYNC") != "0"))

    def present(self) -> None:
        window, device, gpu = self._window, self.device, self._context.gpu
        if window is None:
            return
        self._activate()
        (width, height), place = window.dots, window.placement()
        gpu.draw(device.fill, None, REPLACE, (), (0, 0, width, height), _FLIPPED, (0, 0, 0, 1))
        area = place.x, height - place.y - place.h, place.w, place.h
        scales = max(place.w / device.size[0], 1), max(place.h / device.size[1], 1)
        gpu.draw(self._show, None, REPLACE, (device.frame,), area, _FLIPPED, (*scales, 1))
        if window.over:
            texture = device.uploads.scratch("overlay", width, height)
            texture.write(self._draw_overlay(window, width, height))
            gpu.draw(self._show, None, PREMULTIPLIED, (texture,), (0, 0, width, height), _FLIPPED, (1, 1, 0))
        sdl2.SDL_GL_SwapWindow(window.handle)

    def read(self) -> bytes:
        """What has been drawn: rows from the top, three bytes a pixel."""
        self._activate()
        pixels = bytearray(self.device.frame.read())
        del pixels[3::4]
        return bytes(pixels)

    def close(self) -> None:
        self._owned.close()

    def _activate(self) -> None:
        self._context.use(self._window and self._window.handle)

    def _draw_overlay(self, window: Window, width: int, height: int) -> bytes:
        """RGBA, premultiplied as blending onto transparency leaves it."""
        if self._overlay is None or self._overlay.size != (width, height):
            self._close_overlay()
            self._overlay = Screen((width, height))
        self._overlay.erase()
        window.draw_overlays(self._overlay.renderer)
        return self._overlay.read(alpha=True)

    def _close_overlay(self) -> None:
        if self._overlay is not None:
            self._overlay.close()
            self._overlay = None


def _remake_for_opengl(window: Window) -> None:
    """SDL can remake a window in place, with its id, size and title, but only for its own renderer."""
    info = sdl2.SDL_RendererInfo()
    sdl2.SDL_DestroyWindowSurface(window.handle)
    for index in range(sdl2.SDL_GetNumRenderDrivers()):
        sdl2.SDL_GetRenderDriverInfo(index, info)
        if info.name == b"opengl":
            renderer = checked(sdl2.SDL_CreateRenderer(window.handle, index, 0), "use OpenGL in the window")
            sdl2.SDL_DestroyRenderer(renderer)

"""The process's one OpenGL context.

zengl can serve only one, so every game shares it, and makes it current on its own window before drawing. It
belongs to a hidden window, which is also what a headless game draws under.
"""

import os
import sys
from contextlib import ExitStack
from ctypes import CFUNCTYPE, POINTER, c_int, c_uint
from typing import Any, ClassVar

from pyengine.backends.opengl.gpu import Gpu, start_zengl
from pyengine.backends.sdl.errors import last_error
from pyengine.backends.sdl.library import sdl2
from pyengine.backends.sdl.window import start_video
from pyengine.render.device import DisplayError

_GL_MAX_TEXTURE_SIZE = 0x0D33
_GET_A_DRIVER = "update the graphics driver" + (
    " (on Debian or Ubuntu: apt install libgl1 libegl1 libgl1-mesa-dri)" if sys.platform == "linux" else ""
)


class Context:
    """Get it with `acquire`. It is destroyed when each user has called `release`."""

    _shared: ClassVar["Context | None"] = None

    def __init__(self) -> None:
        self._users = 0
        with ExitStack() as owned:
            library = start_zengl()
            self._hidden, self._handle = _open(owned)
            self.gpu = Gpu(library, _find_function, _largest_texture())
            owned.callback(self.gpu.close)
            self._owned = owned.pop_all()
        self._window = self._hidden

    @classmethod
    def acquire(cls) -> "Context":
        """Raises `DisplayError`, with what to install, if there is no OpenGL 3.3."""
        context = cls._shared = cls._shared or cls()
        context._users += 1
        return context

    def release(self) -> None:
        self._users -= 1
        if not self._users:
            type(self)._shared = None
            with self._owned:
                self.use(None)

    def use(self, window: Any) -> None:
        """Make it current on an SDL window, or on the hidden one. SDL's renderers make their own current."""
        window = window or self._hidden
        if window is not self._window or sdl2.SDL_GL_GetCurrentContext() != self._handle:
            if sdl2.SDL_GL_MakeCurrent(window, self._handle):
                raise DisplayError(f"OpenGL cannot draw in this window, or on this thread ({last_error()})")
            self._window = window


def _open(owned: ExitStack) -> tuple[Any, int]:
    """A hidden window and a context. With no display, SDL's offscreen driver may get one from EGL."""
    problem = ""
    for driver in (None, b"offscreen"):
        if driver and sdl2.SDL_WasInit(sdl2.SDL_INIT_VIDEO):
            break
        with ExitStack() as attempt:
            if _start(attempt, driver) and (opened := _create(attempt)):
                owned.push(attempt.pop_all())
                return opened
            problem = last_error()
    raise DisplayError(f"there is no OpenGL 3.3 here ({problem}); {_GET_A_DRIVER}")


def _start(owned: ExitStack, driver: bytes | None) -> bool:
    if driver is None:
        return start_video(owned)
    usual = sdl2.SDL_GetHint(b"SDL_VIDEODRIVER")
    sdl2.SDL_SetHintWithPriority(b"SDL_VIDEODRIVER", driver, sdl2.SDL_HINT_OVERRIDE)
    try:
        return start_video(owned)
    finally:
        sdl2.SDL_ResetHint(b"SDL_VIDEODRIVER")
        if usual and "SDL_VIDEODRIVER" not in os.environ:
            sdl2.SDL_SetHint(b"SDL_VIDEODRIVER", usual)


def _create(owned: ExitStack) -> tuple[Any, int] | None:
    sdl2.SDL_GL_SetAttribute(sdl2.SDL_GL_CONTEXT_MAJOR_VERSION, 3)
    sdl2.SDL_GL_SetAttribute(sdl2.SDL_GL_CONTEXT_MINOR_VERSION, 3)
    sdl2.SDL_GL_SetAttribute(sdl2.SDL_GL_CONTEXT_PROFILE_MASK, sdl2.SDL_GL_CONTEXT_PROFILE_CORE)
    try:
        window = sdl2.SDL_CreateWindow(b"", 0, 0, 1, 1, sdl2.SDL_WINDOW_OPENGL | sdl2.SDL_WINDOW_HIDDEN)
        if not window:
            return None
        owned.callback(sdl2.SDL_DestroyWindow, window)
        if not (handle := sdl2.SDL_GL_CreateContext(window)):
            return None
        owned.callback(sdl2.SDL_GL_DeleteContext, handle)
        return window, handle
    finally:
        sdl2.SDL_GL_ResetAttributes()  # SDL's own renderers read them too


def _find_function(name: str) -> int:
    return sdl2.SDL_GL_GetProcAddress(name.encode()) or 0


def _largest_texture() -> int:
    side = c_int()
    CFUNCTYPE(None, c_uint, POINTER(c_int))(_find_function("glGetIntegerv"))(_GL_MAX_TEXTURE_SIZE, side)
    return side.value

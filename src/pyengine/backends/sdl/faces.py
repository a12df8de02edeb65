"""Font files at a size, through SDL_ttf. They need no window, so a world can measure its text."""

import threading
from collections.abc import Callable
from ctypes import byref, c_int, string_at
from functools import lru_cache, partial
from typing import Any
from weakref import WeakKeyDictionary, finalize

from pyengine.backends.sdl.errors import checked
from pyengine.backends.sdl.library import sdl2, sdlttf
from pyengine.graphics.bitmaps import Bitmap
from pyengine.graphics.unicode_rules import PLAIN_SCRIPT
from pyengine.render.device import DisplayLimitError
from pyengine.resources.media import Font

_LARGEST_SIZE = 8192
_WHITE = sdl2.SDL_Color(255, 255, 255, 255)
_lock = threading.RLock()  # FreeType is not thread-safe


class TrueTypeFace:
    """A font file, opened at one size."""

    tracking = 0

    def __init__(self, data: bytes, name: str, size: int) -> None:
        self._action = f"draw with {name} at size {size}"
        with _lock:
            if not sdlttf.TTF_WasInit():
                checked(sdlttf.TTF_Init(), "start its font library")
            stream = sdl2.SDL_RWFromConstMem(data, len(data))
            self._font = checked(sdlttf.TTF_OpenFontRW(stream, 1, size), self._action)
        finalize(self, _close, self._font, data).atexit = False
        self.height: int = sdlttf.TTF_FontHeight(self._font)
        self.gap: int = max(sdlttf.TTF_FontLineSkip(self._font) - self.height, 0)
        self._shaping = False, PLAIN_SCRIPT

    def measure(self, text: str, backwards: bool, script: str) -> int:
        """A run's width in pixels."""
        width = c_int()
        with _lock:
            self._shape(backwards, script)
            checked(sdlttf.TTF_SizeUTF8(self._font, _encode(text), byref(width), None), self._action)
        return width.value

    def render(self, text: str, backwards: bool, script: str) -> Bitmap:
        """A run's pixels, placed from the top left of its line. Tall letters reach above and below that."""
        with _lock:
            self._shape(backwards, script)
            bitmap = self._render(text)
            if bitmap.height > self.height:
                return bitmap.moved(0, self._strike_row(" ") - self._strike_row(f" {text} "))
        return bitmap

    def _shape(self, backwards: bool, script: str) -> None:
        if (backwards, script) != self._shaping:
            direction = sdlttf.TTF_DIRECTION_RTL if backwards else sdlttf.TTF_DIRECTION_LTR
            checked(sdlttf.TTF_SetFontDirection(self._font, direction), self._action)
            checked(sdlttf.TTF_SetFontScriptName(self._font, script.encode()), self._action)
            self._shaping = backwards, script

    def _strike_row(self, text: str) -> int:
        """SDL_ttf lowers a line to fit a tall accent, and does not say how far. A strikethrough shows it."""
        sdlttf.TTF_SetFontStyle(self._font, sdlttf.TTF_STYLE_STRIKETHROUGH)
        try:
            bitmap = self._render(text if self.measure(text, *self._shaping) else "-")
        finally:
            sdlttf.TTF_SetFontStyle(self._font, sdlttf.TTF_STYLE_NORMAL)
        alpha, width = bitmap.data[3::4], bitmap.width
        return max(range(bitmap.height), key=lambda y: alpha.count(255, y * width, (y + 1) * width))

    def _render(self, text: str) -> Bitmap:
        surface = checked(sdlttf.TTF_RenderUTF8_Blended(self._font, _encode(text), _WHITE), self._action)
        converted = sdl2.SDL_ConvertSurfaceFormat(surface, sdl2.SDL_PIXELFORMAT_RGBA32, 0)
        sdl2.SDL_FreeSurface(surface)
        image = checked(converted, self._action).contents
        data = b"".join(string_at(image.pixels + y * image.pitch, 4 * image.w) for y in range(image.h))
        bitmap = Bitmap(0, 0, image.w, image.h, data)
        sdl2.SDL_FreeSurface(converted)
        return bitmap


_KEPT_SIZES = 32
# Keyed by the font's shared load, so that the faces close when the last Font of that file is freed.
_faces: WeakKeyDictionary[object, Callable[[int], TrueTypeFace]] = WeakKeyDictionary()


def open_face(font: Font, size: int) -> TrueTypeFace:
    """The cached face for a font and size. Blocks until the font has loaded."""
    if size > _LARGEST_SIZE:
        raise DisplayLimitError(f"{font!r} cannot be set at size {size}; the limit is {_LARGEST_SIZE}")
    data, load = font.value, font._shared_load
    if load not in _faces:
        _faces[load] = lru_cache(_KEPT_SIZES)(partial(TrueTypeFace, data, repr(font)))
    return _faces[load](size)


def _close(font: Any, data: bytes) -> None:
    """Takes `data` to keep it alive, since FreeType reads it for as long as the face is open."""
    with _lock:
        sdlttf.TTF_CloseFont(font)


def _encode(line: str) -> bytes:
    return line.replace("\0", "\ufffd").encode(errors="replace")

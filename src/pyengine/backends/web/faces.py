"""Font files at a size, shaped and drawn by the browser. They need no window, so a world can measure text."""

import struct
from collections.abc import Callable
from functools import lru_cache, partial
from math import ceil
from typing import Any
from weakref import WeakKeyDictionary, finalize

from pyengine.backends.web.browser import page, wait
from pyengine.graphics.bitmaps import CLEAR, Bitmap
from pyengine.render.device import DisplayError, DisplayLimitError
from pyengine.resources.media import Font

_LARGEST_SIZE = 8192
_KEPT_SIZES = 32


class BrowserFace:
    """A font file at one size."""

    tracking = 0

    def __init__(self, font: Any, metrics: tuple[float, float, float], size: int) -> None:
        self._font, self._size = font, size
        # As a desktop has them: browsers differ in which of a font's metrics they report.
        ascent, descent, gap = (size * share for share in metrics)
        self._ascent = _pixels(ascent)
        self.height = _pixels(ascent - descent)
        self.gap = max(_pixels(ascent - descent + gap) - self.height, 0)

    def measure(self, text: str, backwards: bool, script: str) -> int:
        """A run's width in pixels. The browser tells the script by itself."""
        return int(self._font.measure(text, self._size, backwards))

    def render(self, text: str, backwards: bool, script: str) -> Bitmap:
        """A run's pixels, placed from the top left of its line. Tall letters reach above and below that."""
        drawn = self._font.render(text, self._size, backwards, self._ascent, self.height)
        if not drawn:
            raise DisplayLimitError(f"a line of text at size {self._size} is too large for this browser")
        pixels = bytearray(CLEAR * (drawn.width * drawn.height))
        pixels[3::4] = drawn.coverage.to_bytes()
        return Bitmap(drawn.left, drawn.top, drawn.width, drawn.height, bytes(pixels))


# Keyed by the font's shared load, so that the faces close when the last Font of that file is freed.
_faces: WeakKeyDictionary[object, Callable[[int], BrowserFace]] = WeakKeyDictionary()


def open_face(font: Font, size: int) -> BrowserFace:
    """The cached face for a font and size. Blocks until the font has loaded."""
    if size > _LARGEST_SIZE:
        raise DisplayLimitError(f"{font!r} cannot be set at size {size}; the limit is {_LARGEST_SIZE}")
    data, load = font.value, font._shared_load
    if load not in _faces:
        if not (opened := wait(page().fonts.open(data))):
            raise DisplayError(f"this browser refuses {font!r}, and its console says why; export it again")
        finalize(load, opened.close).atexit = False
        _faces[load] = lru_cache(_KEPT_SIZES)(partial(BrowserFace, opened, line_metrics(data)))
    return _faces[load](size)


def _pixels(length: float) -> int:
    return ceil(round(64 * length) / 64)  # FreeType counts in 64ths


def line_metrics(font: bytes) -> tuple[float, float, float]:
    """Its ascent, its descent (which is negative) and its line gap, as shares of its size."""
    start = struct.unpack_from(">I", font, 12)[0] if font.startswith(b"ttcf") else 0
    (count,) = struct.unpack_from(">H", font, start + 4)
    tables = dict(struct.unpack_from(">4s4xI", font, start + 12 + 16 * index) for index in range(count))
    (em,) = struct.unpack_from(">H", font, tables[b"head"] + 18)
    ascent, descent, gap = struct.unpack_from(">3h", font, tables[b"hhea"] + 4)
    if os2 := tables.get(b"OS/2"):
        prefers_typographic = font[os2 + 63] & 0x80
        if prefers_typographic or not (ascent or descent):
            ascent, descent, gap = struct.unpack_from(">3h", font, os2 + 68)
    return ascent / em, descent / em, gap / em

"""Turning text into pictures, in white for the vertices to color. The latest are kept for reuse."""

from collections import OrderedDict
from collections.abc import Hashable
from ctypes import byref, c_int, string_at
from typing import Any, Protocol

from pyengine._core.quads import Picture
from pyengine.components.text import Text
from pyengine.resources.media import Font, Pixels
from pyengine.sdl.errors import checked
from pyengine.sdl.library import sdl2, sdlttf
from pyengine.sdl.pixel_font import CLEAR, PixelFont
from pyengine.sdl.textures import Textures

_MOST_PICTURES = 256
_MOST_BYTES = 16 << 20
_MOST_FACES = 32
_HALVES = {"left": 0, "center": 1, "right": 2, "top": 0, "middle": 1, "bottom": 2}


class Face(Protocol):
    """A font at one size."""

    height: int
    gap: int  # between lines

    def measure(self, line: str) -> int: ...
    def rows(self, line: str) -> list[bytes]: ...


class TrueTypeFace:
    """A face from a font file."""

    def __init__(self, font: Font, size: int) -> None:
        self._data = font.value  # FreeType reads it for as long as the face is open
        self._action = f"draw with {font!r} at size {size}"
        stream = sdl2.SDL_RWFromConstMem(self._data, len(self._data))
        self._font = checked(sdlttf.TTF_OpenFontRW(stream, 1, size), self._action)
        self.height: int = sdlttf.TTF_FontHeight(self._font)
        self.gap: int = max(sdlttf.TTF_FontLineSkip(self._font) - self.height, 0)

    def measure(self, line: str) -> int:
        width = c_int()
        checked(sdlttf.TTF_SizeUTF8(self._font, _encode(line), byref(width), None), self._action)
        return width.value

    def rows(self, line: str) -> list[bytes]:
        white = sdl2.SDL_Color(255, 255, 255, 255)
        surface = checked(sdlttf.TTF_RenderUTF8_Blended(self._font, _encode(line), white), self._action)
        try:
            return _rgba_rows(checked(sdl2.SDL_ConvertSurfaceFormat(surface, _RGBA, 0), self._action))
        finally:
            sdl2.SDL_FreeSurface(surface)

    def close(self) -> None:
        sdlttf.TTF_CloseFont(self._font)


_RGBA = sdl2.SDL_PIXELFORMAT_RGBA32


def _encode(line: str) -> bytes:
    return line.replace("\0", "\ufffd").encode(errors="replace")


def _rgba_rows(surface: Any) -> list[bytes]:
    """Frees the surface."""
    image = surface.contents
    rows = [string_at(image.pixels + y * image.pitch, 4 * image.w) for y in range(image.h)]
    sdl2.SDL_FreeSurface(surface)
    return rows


class Lettering:
    """The text of one screen. A picture in use stays alive whether or not it is still in the cache."""

    def __init__(self, textures: Textures) -> None:
        self._textures = textures
        self._pictures: OrderedDict[Hashable, tuple[Picture, int]] = OrderedDict()
        self._bytes = 0
        self._faces: OrderedDict[tuple[bytes, int], TrueTypeFace] = OrderedDict()
        checked(sdlttf.TTF_Init(), "start its font library")

    def picture_of(self, text: Text) -> Picture | None:
        """None while its font is loading."""
        font = text.font
        if font is not None and not font.ready:
            return None
        key = (text.text, None if font is None else font.value, text.size, text.align, text.valign)
        if key not in self._pictures:
            self._pictures[key] = self._make(text)
            self._bytes += self._pictures[key][1]
        self._pictures.move_to_end(key)
        picture = self._pictures[key][0]
        while len(self._pictures) > _MOST_PICTURES or self._bytes > _MOST_BYTES:
            self._bytes -= self._pictures.popitem(last=False)[1][1]
        return picture

    def close(self) -> None:
        """Close the fonts."""
        while self._faces:
            self._faces.popitem()[1].close()
        sdlttf.TTF_Quit()

    def _make(self, text: Text) -> tuple[Picture, int]:
        """The picture, and how many bytes it takes."""
        title = f"the text {text.text[:20]!r}{'...' * (len(text.text) > 20)}"
        face: Face
        if text.font is None:
            face, scale = PixelFont(), max(int(text.size / PixelFont.height + 0.5), 1)
        else:
            size = max(round(text.size), 1)
            self._textures.check_size(size, size, f"a letter of {title}")
            face, scale = self._face(text.font, size), 1
        lines = [line.expandtabs(4) for line in text.text.splitlines()]
        widths = [face.measure(line) for line in lines]
        width = max(widths, default=0)
        if width == 0:
            return self._textures.blank, 0
        self._textures.check_size(width, len(lines) * (face.height + face.gap) - face.gap, title)
        across, down = _HALVES[text.align], _HALVES[text.valign]
        rows: list[bytes] = []
        for line, own in zip(lines, widths, strict=True):
            margin = CLEAR * (width * across // 2 - own * across // 2)
            rows += [b""] * (face.gap if rows else 0)
            rows += [margin + row for row in face.rows(line)] if own else [b""] * face.height
        data = b"".join(row[: 4 * width] + CLEAR * (width - len(row) // 4) for row in rows)
        page = self._textures.page(Pixels(width, len(rows), data), title)
        origin = width * across // 2 * scale, len(rows) * down // 2 * scale
        return Picture(page, width * scale, len(rows) * scale, *origin), len(data)

    def _face(self, font: Font, size: int) -> TrueTypeFace:
        key = (font.value, size)
        if key not in self._faces:
            self._faces[key] = TrueTypeFace(font, size)
            if len(self._faces) > _MOST_FACES:
                self._faces.popitem(last=False)[1].close()
        self._faces.move_to_end(key)
        return self._faces[key]

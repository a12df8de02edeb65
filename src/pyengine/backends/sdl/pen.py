"""Overlay drawing for tools: text and lines in the window's physical pixels ("dots"), legible in any game."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from ctypes import byref, c_int
from typing import Any, NamedTuple, TypeAlias

from pyengine.backends.sdl.library import sdl2
from pyengine.backends.sdl.window import Window
from pyengine.graphics.pixel_font import PixelFont

Ink: TypeAlias = tuple[int, int, int, int]
Path: TypeAlias = Sequence[tuple[float, float]]

_FONT = PixelFont()
_LETTER, _LINE = 6, 11  # a character's width and a line's height, in font pixels
_LEAST_WINDOW = 640, 360
_LEAST_GRID = 100, 32  # columns and lines that must still fit if the text is scaled up
_MOST_KEPT = 512  # cached textures, one for each line of text


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height


class Pen:
    """Queues drawing over the window's next frame. The textures are freed with the window."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._renderer: Any = None  # that the overlay was last drawn on
        self._lines: OrderedDict[str, tuple[Any, int, int]] = OrderedDict()
        self._sizes: tuple[tuple[int, int], tuple[int, int]] | None = None  # before and after `make_room`
        self.measure()

    @classmethod
    def of(cls, window: Window) -> "Pen":
        """The window's one pen, measured afresh."""
        if window.pen is None:
            window.pen = cls(window)
        pen: Pen = window.pen
        pen.measure()
        return pen

    def measure(self) -> None:
        """Update the size and the text scale from the window."""
        self.width, self.height = self._size(sdl2.SDL_GetWindowSizeInPixels)
        across, down = self.width // (_LETTER * _LEAST_GRID[0]), self.height // (_LINE * _LEAST_GRID[1])
        self.scale = max(min(across, down), 1)
        self.letter, self.line = _LETTER * self.scale, _LINE * self.scale

    @property
    def frame(self) -> Box:
        """Where the game's picture is."""
        place = self._window.placement()
        return Box(place.x, place.y, place.w, place.h)

    @property
    def margins(self) -> tuple[int, int]:
        """How much of the window's right and bottom is kept from the game's picture."""
        return self._window.margins

    def to_dots(self, x: float, y: float) -> tuple[float, float]:
        """Convert mouse coordinates to physical pixels, which differ at high DPI."""
        width, height = self._size(sdl2.SDL_GetWindowSize)
        return x * self.width / max(width, 1), y * self.height / max(height, 1)

    def make_room(self) -> None:
        """Enlarge a window that is too small to read in."""
        width, height = self._size(sdl2.SDL_GetWindowSize)
        wanted = max(width, _LEAST_WINDOW[0]), max(height, _LEAST_WINDOW[1])
        if wanted != (width, height):
            self._sizes = (width, height), wanted
            sdl2.SDL_SetWindowSize(self._window.handle, *wanted)
        self.measure()

    def give_room_back(self) -> None:
        """Undo `make_room`, unless the window has been resized since."""
        if self._sizes is not None and self._size(sdl2.SDL_GetWindowSize) == self._sizes[1]:
            sdl2.SDL_SetWindowSize(self._window.handle, *self._sizes[0])
        self._sizes = None

    def fill(self, box: Box, ink: Ink) -> None:
        self._queue(self._fill, box, ink)

    def text(self, x: int, y: int, text: str, ink: Ink) -> None:
        """One line, with the top left of its row at (x, y)."""
        if text.strip():
            self._queue(self._text, x, y, text, ink)

    def paths(self, paths: Sequence[Path], ink: Ink, within: Box) -> None:
        """Thin lines through each run of points, cut off outside a box."""
        self._queue(self._paths, paths, ink, within)

    def _queue(self, draw: Callable[..., None], *arguments: object) -> None:
        def run(renderer: Any) -> None:
            if renderer is not self._renderer:  # the old one took its textures with it
                self._renderer, self._lines = renderer, OrderedDict()
            draw(*arguments)

        self._window.over.append(run)

    def _size(self, getter: Callable[..., None]) -> tuple[int, int]:
        width, height = c_int(), c_int()
        getter(self._window.handle, byref(width), byref(height))
        return width.value, height.value

    def _use(self, ink: Ink) -> None:
        mode = sdl2.SDL_BLENDMODE_NONE if ink[3] == 255 else sdl2.SDL_BLENDMODE_BLEND
        sdl2.SDL_SetRenderDrawBlendMode(self._renderer, mode)
        sdl2.SDL_SetRenderDrawColor(self._renderer, *ink)

    def _fill(self, box: Box, ink: Ink) -> None:
        self._use(ink)
        sdl2.SDL_RenderFillRect(self._renderer, sdl2.SDL_Rect(*box))

    def _paths(self, paths: Sequence[Path], ink: Ink, within: Box) -> None:
        self._use(ink)
        sdl2.SDL_RenderSetClipRect(self._renderer, sdl2.SDL_Rect(*within))
        for path in paths:
            if all(abs(x) + abs(y) < 1e5 for x, y in path):  # SDL would visit every dot of a longer line
                dots = (c_int * (2 * len(path)))(*[round(part) for point in path for part in point])
                points = (sdl2.SDL_Point * len(path)).from_buffer(dots)
                sdl2.SDL_RenderDrawLines(self._renderer, points, len(path))
        sdl2.SDL_RenderSetClipRect(self._renderer, None)

    def _text(self, x: int, y: int, text: str, ink: Ink) -> None:
        if text not in self._lines:
            self._lines[text] = self._set(text)
            if len(self._lines) > _MOST_KEPT:
                sdl2.SDL_DestroyTexture(self._lines.popitem(last=False)[1][0])
        self._lines.move_to_end(text)
        texture, width, height = self._lines[text]
        sdl2.SDL_SetTextureColorMod(texture, *ink[:3])
        place = sdl2.SDL_Rect(x, y, width * self.scale, height * self.scale)
        sdl2.SDL_RenderCopy(self._renderer, texture, None, place)

    def _set(self, text: str) -> tuple[Any, int, int]:
        rows = _FONT.rows(text + " ")  # never empty, even if all its characters are invisible
        width = len(rows[0]) // 4
        kind = sdl2.SDL_PIXELFORMAT_RGBA32, sdl2.SDL_TEXTUREACCESS_STATIC
        texture = sdl2.SDL_CreateTexture(self._renderer, *kind, width, len(rows))
        sdl2.SDL_UpdateTexture(texture, None, b"".join(rows), 4 * width)
        sdl2.SDL_SetTextureBlendMode(texture, sdl2.SDL_BLENDMODE_BLEND)
        sdl2.SDL_SetTextureScaleMode(texture, sdl2.SDL_ScaleModeNearest)
        return texture, width, len(rows)

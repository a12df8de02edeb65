"""Breaking text into lines and placing them. The built-in font needs no SDL for it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

from pyengine._core.support.errors import RangeError
from pyengine._core.values.bounds import Bounds
from pyengine.graphics.pixel_font import PixelFont
from pyengine.resources.media import Font

_MOST_CHARACTERS = 100_000
_HALVES = {"left": 0, "center": 1, "right": 2, "top": 0, "middle": 1, "bottom": 2}
_WORD = re.compile(r" *[^ -]*-+| *[^ -]+")  # with the spaces before it, and any hyphen after


class Face(Protocol):
    """A font at one size."""

    height: int
    gap: int  # between lines
    headroom: int  # rows above the line, within the gap, that accents may use

    def measure(self, line: str) -> int: ...
    def rows(self, line: str) -> list[bytes]: ...


_open_face: Callable[[Font, int], Face]


def plug_in(open_face: Callable[[Font, int], Face]) -> None:
    """Say what opens a font file at a size."""
    global _open_face
    _open_face = open_face


class Style(NamedTuple):
    """All that shapes a text but its words."""

    font: Font | None
    size: float
    align: str
    valign: str
    wrap: float | None


class Block:
    """Text that has been set. Lengths are in the face's pixels, each of which is `scale` of the world's."""

    def __init__(self, text: str, style: Style) -> None:
        if len(text) > _MOST_CHARACTERS:
            raise RangeError(
                f"the text {text[:20]!r}... is over the limit of {_MOST_CHARACTERS:,} characters; "
                "show a page of it at a time"
            )
        self.face: Face
        if style.font is None:
            self.face, self.scale = PixelFont(), max(int(style.size / PixelFont.height + 0.5), 1)
        else:
            self.face, self.scale = _open_face(style.font, max(round(style.size), 1)), 1
        self.lines = [line.expandtabs(4) for line in text.splitlines()]
        if style.wrap is not None:
            room = style.wrap / self.scale
            self.lines = [part for line in self.lines for part in _wrap(line, room, self.face.measure)]
        self.widths = [self.face.measure(line) for line in self.lines]
        self.width = max(self.widths, default=0)
        self.height = max(len(self.lines) * (self.face.height + self.face.gap) - self.face.gap, 0)
        across = _HALVES[style.align]
        self.origin = self.width * across // 2, self.height * _HALVES[style.valign] // 2
        self.indents = [self.origin[0] - width * across // 2 for width in self.widths]

    @property
    def bounds(self) -> Bounds:
        """Its edges, from its origin."""
        x, y = self.origin
        return Bounds(*(float(edge * self.scale) for edge in (-x, -y, self.width - x, self.height - y)))


def _wrap(paragraph: str, room: float, measure: Callable[[str], int]) -> Iterator[str]:
    """Breaks at spaces and after hyphens; a word that is too long by itself, anywhere."""
    words = _WORD.findall(paragraph)
    line, at = _fill("", words, 0, room, measure)
    while at < len(words):
        if line:
            yield line
        letters = words[at].lstrip(" ")
        line, taken = _fill("", letters, 0, room, measure)
        while taken < len(letters):
            if line and measure(line + letters[taken]) > max(room, measure(line)):
                yield line
                line = ""
            line, taken = _fill(line + letters[taken], letters, taken + 1, room, measure)
        line, at = _fill(line, words, at + 1, room, measure)
    yield line


def _fill(
    line: str, parts: Sequence[str], at: int, room: float, measure: Callable[[str], int]
) -> tuple[str, int]:
    """Add the parts that fit, from `at`, in ever longer strides. Returns the line and the first left out."""
    stride = 1
    while at < len(parts) and stride:
        longer = line + "".join(parts[at : at + stride])
        if measure(longer) <= room:
            line, at, stride = longer, min(at + stride, len(parts)), 2 * stride
        else:
            stride //= 2
    return line, at

"""Breaking text into lines and placing them. The built-in font needs no SDL for it.

A `Block` splits its text into paragraphs, and wraps each in reading order. It then cuts each line into runs,
which have one direction and one script and so can be shaped by a face, and orders those from left to right.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from math import ceil
from typing import NamedTuple, Protocol

from pyengine._core.support.errors import RangeError
from pyengine._core.values.bounds import Bounds
from pyengine.graphics.bitmaps import Bitmap
from pyengine.graphics.pixel_font import PixelFont
from pyengine.graphics.unicode_rules import (
    Item,
    grapheme_breaks,
    itemize,
    joins_backwards,
    line_breaks,
    visual_order,
)
from pyengine.resources.media import Font

MOST_CHARACTERS = 100_000

_HALVES = {"left": 0, "center": 1, "right": 2, "top": 0, "middle": 1, "bottom": 2}
_TAB = 4  # columns
_SPACES = " \u3000"
_SOFT_HYPHEN, _JOINER = "\u00ad", "\u200d"
_ON_ONE_LINE = dict.fromkeys(map(ord, "\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029"), " ")


class Face(Protocol):
    """A font at one size."""

    height: int
    gap: int  # between lines
    tracking: int  # between characters, and so not in the width of a run

    def measure(self, text: str, backwards: bool, script: str) -> int: ...
    def render(self, text: str, backwards: bool, script: str) -> Bitmap: ...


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
    line_spacing: float = 1.0


class Run(NamedTuple):
    """A part of a line that is shaped as one, or else an icon."""

    text: str
    start: int  # its offset in the block's `text`
    level: int
    script: str
    x: int  # from the line's left edge
    width: int
    is_icon: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def backwards(self) -> bool:
        return self.level % 2 == 1


class Line(NamedTuple):
    """Its runs from left to right, and its letters' top left corner in the block."""

    runs: list[Run]
    x: int
    y: int
    width: int
    level: int  # its paragraph's


class Block:
    """Text that has been set. Lengths are in the face's pixels, each of which is `scale` of the world's.

    `icons` has the width and height, in the world's pixels, of each character that stands for a picture, by
    its offset. The `isolated` ranges do not affect the direction of the text around them.
    """

    def __init__(
        self,
        text: str,
        style: Style,
        icons: Mapping[int, tuple[float, float]] | None = None,
        isolated: Sequence[tuple[int, int]] = (),
    ) -> None:
        check_length(text)
        self.face: Face
        if style.font is None:
            self.face, self.scale = PixelFont(), max(int(style.size / PixelFont.height + 0.5), 1)
        else:
            self.face, self.scale = _open_face(style.font, max(round(style.size), 1)), 1
        self.text = text.expandtabs(_TAB)
        self._offsets = _expanded_offsets(text) if "\t" in text else None
        self._icons = {
            self.offset(at): (ceil(width / self.scale), ceil(height / self.scale))
            for at, (width, height) in (icons or {}).items()
        }
        ranges = [(self.offset(start), self.offset(end)) for start, end in isolated]
        room = None if style.wrap is None else style.wrap / self.scale
        lines, start = [], 0
        for words, whole in zip(self.text.splitlines(), self.text.splitlines(keepends=True), strict=True):
            paragraph = _Paragraph(words, start, self.face, self._icons, ranges)
            spans = [(0, len(words))] if room is None else paragraph.wrap(room)
            lines += [paragraph.line(*span) for span in spans]
            start += len(whole)
        self._stack(lines, style)

    def _stack(self, lines: list[Line], style: Style) -> None:
        face, across = self.face, _HALVES[style.align]
        self.width = max((line.width for line in lines), default=0)
        self.height = top = 0
        self.lines: list[Line] = []
        pitch = round((face.height + face.gap) * style.line_spacing)
        for runs, _, _, width, level in lines:
            extra = max([0, *(self._icons[run.start][1] - face.height for run in runs if run.is_icon)])
            x = self.width * across // 2 - width * across // 2
            self.lines.append(Line(runs, x, top + extra // 2, width, level))
            self.height = top + face.height + extra
            top += pitch + extra
        self.origin = self.width * across // 2, self.height * _HALVES[style.valign] // 2

    @property
    def bounds(self) -> Bounds:
        """Its edges, from its origin."""
        x, y = self.origin
        return Bounds(*(float(edge * self.scale) for edge in (-x, -y, self.width - x, self.height - y)))

    def offset(self, given: int) -> int:
        """From an offset in the text as it was given to one in `text`, where tabs have become spaces."""
        return given if self._offsets is None else self._offsets[given]

    def x_at(self, run: Run, offset: int) -> int:
        """The x, from its line's left edge, that a run has reached at an offset between its characters."""
        count = offset - run.start
        if 0 < count < len(run.text):
            before = run.text[:count] + _JOINER * joins_backwards(run.text[count])
            reach = min(self.face.measure(before, run.backwards, run.script), run.width)
        else:
            reach = run.width if count > 0 else 0
        return run.x + (run.width - reach if run.backwards else reach)

    def render(self, line: Line, run: Run) -> Bitmap:
        """A run's pixels, placed from the block's origin. It must have some width."""
        bitmap = self.face.render(run.text, run.backwards, run.script)
        return bitmap.moved(line.x + run.x - self.origin[0], line.y - self.origin[1])


def check_length(text: str) -> None:
    """Refuse a text that would take too long to set."""
    if len(text) > MOST_CHARACTERS:
        raise RangeError(
            f"the text {text[:20]!r}... is over the limit of {MOST_CHARACTERS:,} characters; "
            "show a page of it at a time"
        )


def caret_positions(text: str, style: Style) -> dict[int, float]:
    """For text on one line, the x of each grapheme boundary from the line's left edge, in the world's pixels.

    Where two directions meet, the caret goes with the outer one, as it does at each end of the line.
    """
    if not text:
        return {0: 0.0}
    block = Block(text.translate(_ON_ONE_LINE), style._replace(wrap=None))
    (line,) = block.lines
    runs = sorted(line.runs, key=lambda run: run.start)
    starts = [run.start for run in runs]
    positions = {}
    for given in grapheme_breaks(text):
        offset = block.offset(given)
        before, after = runs[max(bisect_left(starts, offset) - 1, 0)], runs[bisect_right(starts, offset) - 1]
        run = after if after.level < before.level else before
        if given in (0, len(text)) and run.level > line.level:
            x = line.width if (given > 0) != (line.level % 2 == 1) else 0
        else:
            x = block.x_at(run, offset)
        positions[given] = float(x * block.scale)
    return positions


class _Paragraph:
    """The text between two newlines. Its offsets count from its own start."""

    def __init__(
        self,
        text: str,
        start: int,
        face: Face,
        icons: Mapping[int, tuple[int, int]],
        isolated: Sequence[tuple[int, int]],
    ) -> None:
        self._text, self._start, self._face = text, start, face
        end = start + len(text)
        touching = isolated[bisect_right(isolated, start, key=lambda span: span[1]) :]
        own = touching[: bisect_left(touching, end, key=lambda span: span[0])]
        self._level, self._items = itemize(
            text, [(max(a, start) - start, min(b, end) - start) for a, b in own]
        )
        self._icons = {at - start: icons[at][0] for at in range(start, end) if at in icons} if icons else {}
        if self._icons:
            cuts = sorted({*self._icons, *(at + 1 for at in self._icons)})
            self._items = [part for item in self._items for part in _cut(item, cuts)]
        self._ends = [item.end for item in self._items]

    def line(self, start: int, end: int) -> Line:
        """The line that a range makes, not yet placed."""
        runs, x = self._runs(start, end), 0
        if len(runs) == 1:
            return Line(runs, 0, 0, runs[0].width, self._level)
        placed = []
        for position in visual_order([run.level for run in runs]):
            placed.append(runs[position]._replace(x=x))
            x += self._advance(runs[position])
        return Line(placed, 0, 0, max(x - self._face.tracking, 0), self._level)

    def wrap(self, room: float) -> Iterator[tuple[int, int]]:
        """The range of each line. A word that is too long by itself is broken between any two characters."""
        breaks, characters = line_breaks(self._text), None
        start = 0
        while True:
            first = bisect_right(breaks, start)
            word_end = breaks[min(first, len(breaks) - 1)]
            end = self._furthest(start, breaks, first, len(breaks), room)
            if end is None and self._trim(start, word_end) > start:
                start = word_end - len(self._text[start:word_end].lstrip(_SPACES))  # give up an indent first
                characters = characters or grapheme_breaks(self._text)
                last = bisect_left(characters, self._trim(start, word_end))
                while (at := bisect_right(characters, start)) < last:
                    cut = self._furthest(start, characters, at, last + 1, room) or characters[at]
                    if cut == characters[last]:
                        break
                    if self._trim(start, cut) > start:
                        yield start, self._trim(start, cut)
                    start = cut
                end = self._furthest(start, breaks, first, len(breaks), room)
            end = end or word_end
            if self._trim(start, end) > start or end == len(self._text):
                yield start, self._trim(start, end)
            if end == len(self._text):
                return
            start = end

    def _furthest(self, start: int, ends: Sequence[int], at: int, stop: int, room: float) -> int | None:
        """The last of `ends[at:stop]` up to which a line fits, found in ever longer strides."""
        found, stride = None, 1
        while at < stop and stride:
            tried = min(at + stride, stop) - 1
            runs = self._runs(start, self._trim(start, ends[tried]))
            if sum(map(self._advance, runs)) - self._face.tracking <= room:
                found, at, stride = ends[tried], tried + 1, 2 * stride
            else:
                stop, stride = tried, stride // 2
        return found

    def _trim(self, start: int, end: int) -> int:
        return start + len(self._text[start:end].rstrip(_SPACES))

    def _advance(self, run: Run) -> int:
        return run.width and run.width + self._face.tracking

    def _runs(self, start: int, end: int) -> list[Run]:
        """Those of a range, in reading order."""
        runs = []
        for position in range(bisect_right(self._ends, start), len(self._items)):
            first, last, level, script = self._items[position]
            if first >= end:
                break
            first = max(first, start)
            text = self._text[first : min(last, end)]
            if end <= last and text.endswith(_SOFT_HYPHEN) and self._text[end : end + 1].strip():
                text = text[:-1] + "-"
            is_icon = first in self._icons
            width = self._icons[first] if is_icon else self._face.measure(text, level % 2 == 1, script)
            runs.append(Run(text, self._start + first, level, script, 0, width, is_icon))
        return runs


def _cut(item: Item, cuts: Sequence[int]) -> list[Item]:
    edges = [item.start, *cuts[bisect_right(cuts, item.start) : bisect_left(cuts, item.end)], item.end]
    return [Item(start, end, item.level, item.script) for start, end in pairwise(edges)]


def _expanded_offsets(text: str) -> list[int]:
    """Where each offset lies once the tabs are expanded."""
    column, widths = 0, []
    for character in text:
        widths.append(_TAB - column % _TAB if character == "\t" else 1)
        column = 0 if character in "\r\n" else column + widths[-1]
    return list(accumulate(widths, initial=0))

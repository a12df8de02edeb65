"""Drawing a `RichText`.

Each run of letters is rasterized whole, so that its shaping and kerning do not depend on its colors or on how
much is revealed. Colors and the reveal then cut that bitmap into columns. A step of the reveal makes new
pictures only for the line that it is on.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from pyengine._core.render.brush import Brush
from pyengine._core.render.quads import Frames, Picture
from pyengine.graphics.bitmaps import Bitmap, combine
from pyengine.graphics.markup import Content, fill, look_up, parse
from pyengine.graphics.rich_text import RichText, lay_out
from pyengine.graphics.text_effects import Effect
from pyengine.graphics.text_layout import Line, Run, Style
from pyengine.graphics.unicode_rules import grapheme_breaks
from pyengine.render.text_cache import TextCache, backing_reach, reach_of
from pyengine.resources.media import Image
from pyengine.values.color import WHITE

_FRONT = 2  # the depth of letters and icons: over every line's shadow, at 0, and outline, at 1


class _Stamp(NamedTuple):
    depth: int
    picture: Picture
    color: int | None = WHITE  # None is the text's own
    x: float = 0.0
    y: float = 0.0


class RichTextPainter:
    """Keeps each text's pictures on the component, so that they last as long as it does."""

    def __init__(self, text_cache: TextCache, frames_of: Callable[[Image], Frames]) -> None:
        self._text_cache = text_cache
        self._frames_of = frames_of

    def paint(self, text: RichText, brush: Brush) -> None:
        is_bounded = "{" not in text._text and "[" not in text._text  # a value or an icon may be of any size
        if is_bounded and not brush.reaches_view(backing_reach(text) or reach_of(text)):
            return
        painting = self._painting(text)
        for _, picture, color, x, y in () if painting is None else painting.stamps(text._reveal):
            brush.picture(picture, x, y, 0, 1, 1, text._color if color is None else color)

    def _painting(self, text: RichText) -> "_Painting | None":
        """While a font or an icon is loading, the text stays as it was."""
        markup, style, effects = parse(text._text), text._style, (text._shadow_effect, text._outline_effect)
        shown = look_up(markup, text._values)
        old = text._painting
        if not (isinstance(old, _Painting) and old.text_cache is self._text_cache):
            old = None
        files = [item[0] for item in (*shown, (style.font,)) if not isinstance(item, str) and item[0]]
        if not all(file.ready for file in files):
            return old
        key = (text._text, shown, style, effects, [file.value for file in files])
        if old is None or old.key != key:
            old = _Painting(key, fill(markup, shown), style, effects, self._text_cache, self._frames_of)
            text._painting = old
        return old


class _Painting:
    """The pictures of one text in one style, made as they are revealed."""

    def __init__(
        self,
        key: object,
        content: Content,
        style: Style,
        effects: tuple[Effect | None, ...],
        text_cache: TextCache,
        frames_of: Callable[[Image], Frames],
    ) -> None:
        self.key, self.text_cache, self._effects = key, text_cache, effects
        text_cache.check_font(content.plain, style)
        self._block = block = lay_out(content, style)
        text_cache.check_block(block)
        self._characters = [block.offset(at) for at in grapheme_breaks(content.plain)]
        self._color_starts = [block.offset(at) for at, _ in content.colors]
        self._colors = [color for _, color in content.colors]
        self._icons = {
            block.offset(at): frames_of(image).pictures[frame] for at, (image, frame) in content.icons.items()
        }
        self._lines = [
            (line, min(run.start for run in line.runs), max(run.end for run in line.runs))
            for line in block.lines
            if line.width
        ]
        self._whole_lines: dict[int, list[_Stamp]] = {}  # by their starts
        self._bitmaps: dict[int, Bitmap] = {}  # of the runs of an unfinished line, by their starts
        self._revealed = -1
        self._stamps: list[_Stamp] = []

    def stamps(self, reveal: float) -> list[_Stamp]:
        """What to draw, from back to front."""
        revealed = self._characters[int(min(max(reveal, 0), len(self._characters) - 1))]
        if revealed != self._revealed:
            stamps = []
            for line, start, end in self._lines:
                if end <= revealed:
                    if start not in self._whole_lines:
                        self._whole_lines[start] = self._stamp_line(line, end)
                        self._bitmaps.clear()
                    stamps += self._whole_lines[start]
                elif start < revealed:
                    stamps += self._stamp_line(line, revealed)
            self._revealed, self._stamps = revealed, sorted(stamps, key=lambda stamp: stamp.depth)
        return self._stamps

    def _stamp_line(self, line: Line, revealed: int) -> list[_Stamp]:
        block, stamps, letters = self._block, [], []
        for run in line.runs:
            if run.start >= revealed or not run.width:
                continue
            if run.is_icon:
                stamps.append(self._stamp_icon(line, run))
                continue
            for bitmap, color in self._pieces(line, run, min(run.end, revealed)):
                letters.append(bitmap)
                stamps.append(_Stamp(_FRONT, self.text_cache.letters(block, bitmap), color))
        if letters and any(self._effects):
            whole = combine(letters)
            for depth, effect in enumerate(self._effects):
                if effect is not None:
                    stamps.append(_Stamp(depth, self.text_cache.backing(block, whole, effect)))
        return stamps

    def _pieces(self, line: Line, run: Run, end: int) -> list[tuple[Bitmap, int | None]]:
        """A run up to an offset, cut where its color changes."""
        block, starts = self._block, self._color_starts
        if run.start not in self._bitmaps:
            self._bitmaps[run.start] = block.render(line, run)
        first = bisect_right(starts, run.start)
        edges = (run.start, *starts[first : bisect_left(starts, end)], end)
        xs = [line.x - block.origin[0] + block.x_at(run, offset) for offset in edges]
        pieces = (self._bitmaps[run.start].columns(*sorted(pair)) for pair in pairwise(xs))
        return [(piece, self._colors[at]) for at, piece in enumerate(pieces, first - 1) if piece.width]

    def _stamp_icon(self, line: Line, run: Run) -> _Stamp:
        """Centered in its room, on whole pixels."""
        block, picture = self._block, self._icons[run.start]
        width, height = 2 * picture.origin_x, 2 * picture.origin_y  # a frame's origin is its center
        x = (line.x + run.x - block.origin[0]) * block.scale + (run.width * block.scale - width) // 2
        y = (line.y - block.origin[1]) * block.scale - (height - block.face.height * block.scale) // 2
        return _Stamp(_FRONT, picture, WHITE, x + width / 2, y + height / 2)

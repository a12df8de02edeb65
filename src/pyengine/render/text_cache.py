"""Rasterizing text into white pictures, which vertex colors tint. An LRU cache keeps the latest.

An outline or a shadow is a second picture in its own color, so that tinting the letters leaves it alone.
"""

from collections import OrderedDict
from collections.abc import Hashable

from pyengine._core.render.quads import Frames, Picture
from pyengine.graphics.bitmaps import Bitmap, combine, silhouette
from pyengine.graphics.text import Text
from pyengine.graphics.text_effects import Effect
from pyengine.graphics.text_layout import Block, Style
from pyengine.render.textures import BLANK, Textures
from pyengine.resources.media import Pixels

_MOST_PICTURES = 256
_MOST_BYTES = 16 << 20


class TextCache:
    """The text of one screen. A picture in use stays alive whether or not it is still in the cache."""

    def __init__(self, textures: Textures) -> None:
        self._textures = textures
        self._recent: OrderedDict[Hashable, tuple[Frames, int]] = OrderedDict()
        self._bytes = 0

    def frames_of(self, text: Text, effect: Effect | None = None) -> Frames | None:
        """A Text component's frames, or None while its font is loading."""
        if text.font is not None and not text.font.ready:
            return None
        return self.set(text.text, text._style, effect)

    def outline_of(self, text: Text) -> Frames | None:
        """The same for its outline."""
        return self.frames_of(text, effect) if (effect := text._outline_effect) else BLANK

    def shadow_of(self, text: Text) -> Frames | None:
        """The same for its shadow."""
        return self.frames_of(text, effect) if (effect := text._shadow_effect) else BLANK

    def set(self, text: str, style: Style, effect: Effect | None = None) -> Frames:
        """Rasterize the letters, or an effect, into one frame; none if blank. Blocks until the font loads."""
        key = (text, None if style.font is None else style.font.value, *style[1:], effect)
        if key not in self._recent:
            self._recent[key] = self._make(text, style, effect)
            self._bytes += self._recent[key][1]
        self._recent.move_to_end(key)
        frames = self._recent[key][0]
        while len(self._recent) > _MOST_PICTURES or self._bytes > _MOST_BYTES:
            self._bytes -= self._recent.popitem(last=False)[1][1]
        return frames

    def check_font(self, text: str, style: Style) -> None:
        """Raise if one letter would be too large for a texture."""
        if style.font is not None:
            self._textures.check_size(round(style.size), round(style.size), f"a letter of {_title(text)}")

    def check_block(self, block: Block) -> None:
        """Raise if the whole would be too large for a texture."""
        if block.width:
            self._textures.check_size(block.width, block.height, _title(block.text))

    def letters(self, block: Block, bitmap: Bitmap) -> Picture:
        """A picture of some of a block's letters, whose origin is the block's."""
        return self._picture(block, bitmap, (0, 0), block.scale)

    def backing(self, block: Block, bitmap: Bitmap, effect: Effect) -> Picture:
        """A picture of their outline or shadow."""
        radius, (x, y), color = effect
        scale = block.scale if radius else 1  # an outline is measured in the world's pixels
        width, height = bitmap.width * scale + 2 * radius, bitmap.height * scale + 2 * radius
        self._textures.check_size(width, height, f"the outline of {_title(block.text)}")
        shape = silhouette(bitmap, scale, radius, color, hollow=not (x or y))
        left_over = block.scale // scale
        return self._picture(block, shape, (x / left_over, y / left_over), left_over)

    def _picture(self, block: Block, bitmap: Bitmap, offset: tuple[float, float], scale: int) -> Picture:
        pixels = Pixels(bitmap.width, bitmap.height, bitmap.data)
        origin = -bitmap.left - offset[0], -bitmap.top - offset[1]
        return self._textures.picture(pixels, _title(block.text), origin=origin, scale=scale)

    def _make(self, text: str, style: Style, effect: Effect | None) -> tuple[Frames, int]:
        """The frame, and how many bytes it takes."""
        self.check_font(text, style)
        block = Block(text, style)
        if block.width == 0:
            return BLANK, 0
        self.check_block(block)
        bitmap = combine([block.render(line, run) for line in block.lines for run in line.runs if run.width])
        picture = self.letters(block, bitmap) if effect is None else self.backing(block, bitmap, effect)
        size = 4 * int(picture.width * picture.height) if effect and effect.radius else len(bitmap.data)
        return Frames([picture]), size


def _title(text: str) -> str:
    return f"the text {text[:20]!r}{'...' * (len(text) > 20)}"


def reach_of(text: Text) -> float:
    """A bound for how far a text is drawn from its transform, which needs no layout."""
    return 1.5 * (len(text._text) + 4) * (text._size + 8) * (text._line_spacing + 1)


def backing_reach(text: Text) -> float:
    """The same for its outline and its shadow, which most texts lack."""
    if not text._outline and text._shadow == (0, 0):
        return 0.0
    return reach_of(text) + text._outline + sum(map(abs, text._shadow))

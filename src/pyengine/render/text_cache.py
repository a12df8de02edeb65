"""Rasterizing text into white pictures, which vertex colors tint. An LRU cache keeps the latest."""

from collections import OrderedDict
from collections.abc import Hashable

from pyengine._core.render.quads import Frames
from pyengine.graphics.pixel_font import CLEAR
from pyengine.graphics.text import Text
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

    def frames_of(self, text: Text) -> Frames | None:
        """A Text component's frames, or None while its font is loading."""
        if text.font is not None and not text.font.ready:
            return None
        return self.set(text.text, text._style)

    def set(self, text: str, style: Style) -> Frames:
        """Rasterize text into one frame, or none if nothing is visible. Blocks until the font has loaded."""
        key = (text, None if style.font is None else style.font.value, *style[1:])
        if key not in self._recent:
            self._recent[key] = self._make(text, style)
            self._bytes += self._recent[key][1]
        self._recent.move_to_end(key)
        frames = self._recent[key][0]
        while len(self._recent) > _MOST_PICTURES or self._bytes > _MOST_BYTES:
            self._bytes -= self._recent.popitem(last=False)[1][1]
        return frames

    def _make(self, text: str, style: Style) -> tuple[Frames, int]:
        """The frame, and how many bytes it takes."""
        title = f"the text {text[:20]!r}{'...' * (len(text) > 20)}"
        if style.font is not None:
            self._textures.check_size(round(style.size), round(style.size), f"a letter of {title}")
        block = Block(text, style)
        face, width = block.face, block.width
        if width == 0:
            return BLANK, 0
        self._textures.check_size(width, block.height + face.headroom, title)
        rows = [b""] * (block.height + face.headroom)
        for index, line in enumerate(block.lines):
            if block.widths[index]:
                top = index * (face.height + face.gap)
                own = face.rows(line)[: len(rows) - top]
                rows[top : top + len(own)] = [CLEAR * block.indents[index] + row for row in own]
        data = b"".join(row[: 4 * width] + CLEAR * (width - len(row) // 4) for row in rows)
        origin = block.origin[0], block.origin[1] + face.headroom
        picture = self._textures.picture(
            Pixels(width, len(rows), data), title, origin=origin, scale=block.scale
        )
        return Frames([picture]), len(data)

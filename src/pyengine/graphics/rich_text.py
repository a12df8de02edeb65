"""Text with colors and icons, which can appear a character at a time."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, field
from functools import lru_cache
from numbers import Real
from typing import Any

from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import checked
from pyengine.ecs.transients import transient
from pyengine.graphics.markup import Content, Icon, fill, look_up, parse
from pyengine.graphics.text import Text, as_text
from pyengine.graphics.text_layout import Block, Style, check_length
from pyengine.graphics.unicode_rules import grapheme_breaks
from pyengine.resources.sheet import Sheet


def _as_markup(text: str) -> str:
    parse(as_text(text))
    return text


def _as_values(values: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(values, Mapping):
        raise ArgumentError(f"{values!r} is not a dict; give one such as {{'name': 'Ada'}}")
    return values if isinstance(values, dict) else dict(values)


def _as_count(count: float | None) -> float:
    if count is None:
        return math.inf
    if not isinstance(count, Real):
        raise ArgumentError(f"{count!r} is not a number; give a count of characters, or None for all")
    if math.isnan(count):
        raise BadValueError("nan is not a count of characters")
    return float(count)


class RichText(Text):
    """A `Text` that reads markup: `pe.RichText("{who} found a [gold]key[/]", values={"who": name})`."""

    text: str = checked(_as_markup)
    """Its markup. `[color]` starts a color and `[/]` ends it; `{name}` shows one of its `values`."""
    _: KW_ONLY
    values: dict[str, Any] = checked(_as_values)
    """What the names in braces show: an `Image` or a `(Sheet, frame)` as an icon, and all else as text."""
    reveal: float = checked(_as_count)
    """How many of its characters are drawn; all by default. The rest keep their room."""

    _values: dict[str, Any] = field(default_factory=dict, init=False)
    _reveal: float = field(default=math.inf, init=False)
    _painting: object = transient()  # the renderer's cache

    __saved__ = be.tests(_values=be.a(dict))

    @property
    def plain(self) -> str:
        """Its words as they are shown, without markup. Each icon is the character U+FFFC."""
        return self._content().plain

    @property
    def length(self) -> int:
        """How many characters it has, as a reader counts them: the `reveal` at which all are drawn."""
        return _count_characters(self.plain)

    def _content(self) -> Content:
        markup = parse(self._text)
        return fill(markup, look_up(markup, self._values))

    def _words(self) -> object:
        shown = look_up(parse(self._text), self._values)
        return self._text, [item if isinstance(item, str) else frame_size(item) for item in shown]

    def _block(self) -> Block:
        return lay_out(self._content(), self._style)


def lay_out(content: Content, style: Style) -> Block:
    """Waits for the font and the icons."""
    sizes = {at: frame_size(icon) for at, icon in content.icons.items()}
    return Block(content.plain, style, sizes, content.values)


@lru_cache(maxsize=64)  # a typewriter asks in every tick
def _count_characters(text: str) -> int:
    check_length(text)
    return len(grapheme_breaks(text)) - 1


def frame_size(icon: Icon) -> tuple[int, int]:
    """The width and height of a frame of an image. It waits for the file."""
    image, frame = icon
    pixels = image.value
    regions = [(0, 0, pixels.width, pixels.height)]
    if isinstance(image, Sheet):
        regions = [cell.region for cell in image._cells(pixels)]
    if not 0 <= frame < len(regions):
        raise BadValueError(f"{image!r} has no frame {frame!r}; choose from 0 to {len(regions) - 1}")
    return regions[frame][2:]

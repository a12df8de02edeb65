"""Text in the world or on the screen."""

from dataclasses import KW_ONLY, field
from os import PathLike

from pyengine._core.support.errors import ArgumentError
from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, checked, choice, positive
from pyengine.graphics.drawable import Drawable
from pyengine.graphics.text_layout import Block, Style
from pyengine.resources.media import Font
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color

ALIGNS = ("left", "center", "right")
VALIGNS = ("top", "middle", "bottom")


def as_text(text: str) -> str:
    """The text, if it is a string."""
    if not isinstance(text, str):
        raise ArgumentError(f"{text!r} is not a string; convert it with str()")
    return text


def as_font(font: Font | str | PathLike[str] | None) -> Font | None:
    """A path becomes a font."""
    if isinstance(font, str | PathLike):
        return Font(font)
    if font is not None and not isinstance(font, Font):
        raise ArgumentError(f"{font!r} is not a font; give a path, a pe.Font, or None for the built-in one")
    return font


def as_wrap(width: float | None) -> float | None:
    """The width, if it is one."""
    return None if width is None else positive(width)


class Text(Drawable):
    """Lines of text: `pe.Text("Score 0", "gold", align="left", screen=True)`."""

    text: str = checked(as_text, revises=True)
    """Its words. A newline breaks a line."""
    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """The color of its letters."""
    _: KW_ONLY
    size: float = checked(positive, revises=True)
    """In pixels. The built-in font takes the nearest multiple of 8, to stay crisp."""
    font: Checked[Font | str | PathLike[str] | None, Font | None] = Checked(as_font, revises=True)
    """A TrueType or OpenType font; None is the built-in one."""
    align: str = choice(ALIGNS, revises=True)
    """The part of each line that lies at the transform's x: `"left"`, `"center"` or `"right"`."""
    valign: str = choice(VALIGNS, revises=True)
    """The part of the whole that lies at the transform's y: `"top"`, `"middle"` or `"bottom"`."""
    wrap: float | None = checked(as_wrap, revises=True)
    """The width in pixels at which lines are broken. With None, only a newline breaks one."""

    _text: str = field(default="", init=False)
    _wrap: float | None = field(default=None, init=False)
    _color: int = field(default=WHITE, init=False)
    _size: float = field(default=8.0, init=False)
    _font: Font | None = field(default=None, init=False)
    _align: int = field(default=1, init=False)
    _valign: int = field(default=1, init=False)
    _revision: int = field(default=0, init=False)

    __draw_columns__ = Drawable.__draw_columns__.plus(color="_color", revision="_revision")

    __saved__ = be.tests(_text=be.text, _wrap=be.maybe(be.number), _font=be.maybe(be.a(Font)))

    def measure(self) -> Bounds:
        """Its edges relative to its transform, before rotation and scale. It waits for a font file."""
        return Block(self._text, self._style).bounds

    @property
    def _style(self) -> Style:
        return Style(self._font, self._size, self.align, self.valign, self._wrap)

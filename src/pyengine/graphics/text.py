"""Text in the world or on the screen."""

from collections.abc import Callable
from dataclasses import KW_ONLY, field
from os import PathLike
from typing import Any, ClassVar

from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, checked, choice, positive
from pyengine.ecs.transients import transient
from pyengine.graphics.drawable import Drawable
from pyengine.graphics.text_effects import Effect, as_offset, as_thickness, outline_effect, shadow_effect
from pyengine.graphics.text_layout import Block, Style
from pyengine.resources.media import Font
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color
from pyengine.values.points import Point

ALIGNS = ("left", "center", "right")
VALIGNS = ("top", "middle", "bottom")

_WIDEST_SPACING = 100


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


def as_spacing(factor: float) -> float:
    """The line spacing, if it is one."""
    if positive(factor) > _WIDEST_SPACING:
        raise BadValueError(f"{factor!r} is over the limit of {_WIDEST_SPACING}; give a factor, such as 1.5")
    return float(factor)


def _passes(convert: Callable[[Any], object]) -> be.Test:
    def test(value: object) -> bool:
        try:
            return isinstance(value, int | float | tuple) and convert(value) == value
        except (ArgumentError, BadValueError, OverflowError):
            return False

    return test


def _is_color(value: object) -> bool:
    return isinstance(value, int) and 0 <= value < 1 << 32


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
    line_spacing: float = checked(as_spacing, revises=True)
    """The distance from one line to the next, as a multiple of the font's own."""
    outline: float = checked(as_thickness, revises=True)
    """The thickness of an outline around its letters, rounded up to whole pixels; 0 for none."""
    outline_color: Checked[Color, RGBA] = Checked(pack_color, unpack_color, revises=True)
    """The outline's color."""
    shadow: Checked[Point | float, tuple[float, float]] = Checked(as_offset, revises=True)
    """How far right and down its shadow falls, in pixels; (0, 0) for none. One number is both."""
    shadow_color: Checked[Color, RGBA] = Checked(pack_color, unpack_color, revises=True)
    """The shadow's color."""

    _text: str = field(default="", init=False)
    _wrap: float | None = field(default=None, init=False)
    _color: int = field(default=WHITE, init=False)
    _size: float = field(default=8.0, init=False)
    _font: Font | None = field(default=None, init=False)
    _align: int = field(default=1, init=False)
    _valign: int = field(default=1, init=False)
    _revision: int = field(default=0, init=False)
    _unseen: bool = field(default=False, init=False)  # whether a `Scroll` has it out of sight
    _measured: tuple[object, Bounds] | None = transient()  # with all that it depends on

    # Not fields: a text that never sets them stores nothing, so that older recordings keep their digests.
    _line_spacing: ClassVar[float] = 1.0
    _outline: ClassVar[float] = 0.0
    _outline_color: ClassVar[int] = pack_color("black")
    _shadow: ClassVar[tuple[float, float]] = (0.0, 0.0)
    _shadow_color: ClassVar[int] = pack_color("black")

    __draw_columns__ = Drawable.__draw_columns__.plus(color="_color", revision="_revision", culled="_unseen")
    __added__: ClassVar[tuple[str, ...]] = ("_unseen",)

    __saved__ = be.tests(
        _text=be.text,
        _wrap=be.maybe(be.number),
        _font=be.maybe(be.a(Font)),
        _line_spacing=_passes(as_spacing),
        _outline=_passes(as_thickness),
        _outline_color=_is_color,
        _shadow=_passes(as_offset),
        _shadow_color=_is_color,
    )

    def measure(self) -> Bounds:
        """Its edges relative to its transform, before rotation and scale. It waits for a font file."""
        style = self._style
        key = self._words(), style, style.font and style.font.ready and style.font.value
        if self._measured is None or self._measured[0] != key:
            self._measured = key, self._block().bounds
        return self._measured[1]

    def _words(self) -> object:
        return self._text

    def _block(self) -> Block:
        return Block(self._text, self._style)

    @property
    def _style(self) -> Style:
        return Style(self._font, self._size, self.align, self.valign, self._wrap, self._line_spacing)

    @property
    def _outline_effect(self) -> Effect | None:
        return outline_effect(self._outline, self._outline_color)

    @property
    def _shadow_effect(self) -> Effect | None:
        return shadow_effect(self._shadow, self._shadow_color, self._outline)

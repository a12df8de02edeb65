"""The stock materials and post effects. Each is written as a game's own would be."""

from pathlib import Path

from pyengine.ecs import state_tests as be
from pyengine.graphics.material import Material, PostEffect
from pyengine.resources.media import Image
from pyengine.values.color import Color

_SHADERS = Path(__file__).with_name("shaders")


class Flash(Material, shader=_SHADERS / "flash.glsl"):
    """Covers its entity with a color, as when it is hit. Tween `amount` to 0 to fade it."""

    amount: float = 1.0
    """From 0, no change, to 1, all of the color."""
    color: Color = "white"
    """The color."""


class Outline(Material, shader=_SHADERS / "outline.glsl", margin="width"):
    """Draws a line around the opaque part of its entity's picture."""

    color: Color = "white"
    """The line's color."""
    width: float = 1.0
    """In the picture's pixels, up to 8."""


class PaletteSwap(Material, shader=_SHADERS / "palette_swap.glsl"):
    """Replaces colors. Each color in the top row of `palette` becomes the one below it, in `row`."""

    palette: Image | str | Path | None = None
    """An image with a column for each color, up to 256. With None, nothing changes."""
    row: int = 1
    """Which row has the new colors; 0 is the top one."""

    __saved__ = be.tests(_palette=be.maybe(be.a(Image)))


class Dissolve(Material, shader=_SHADERS / "dissolve.glsl"):
    """Burns its entity away in patches, as `amount` rises."""

    amount: float = 0.0
    """From 0, whole, to 1, gone."""
    color: Color = "orange"
    """The color of the burning edge."""
    edge: float = 0.1
    """That edge's width, as a share of `amount`."""
    grain: float = 4.0
    """The size of a patch, in the picture's pixels."""


class Blur(PostEffect, shader=_SHADERS / "blur.glsl", passes=2):
    """A Gaussian blur. With `screen=False`, a menu over it stays sharp."""

    radius: float = 4.0
    """How far a pixel spreads, up to 64."""


class Bloom(PostEffect, shader=_SHADERS / "bloom.glsl", passes=2):
    """Makes bright things glow."""

    strength: float = 1.0
    """How much glow is added."""
    threshold: float = 0.7
    """The brightness, from 0 to 1, at which things begin to glow."""
    radius: float = 8.0
    """How far the glow spreads, in pixels, up to 64."""


class CRT(PostEffect, shader=_SHADERS / "crt.glsl"):
    """An old television: scanlines, a curved glass and dark corners."""

    scanlines: float = 0.25
    """How much darker every other row is, from 0 to 1."""
    curve: float = 0.04
    """How much the glass bulges; 0 is flat. The mouse's position is not bent to match."""
    vignette: float = 0.3
    """How much darker the corners are, from 0 to 1."""

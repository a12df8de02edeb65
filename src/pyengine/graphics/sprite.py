"""Images in the world."""

from dataclasses import KW_ONLY, field
from os import PathLike

from pyengine._core.support.errors import ArgumentError
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked
from pyengine.graphics.drawable import Drawable
from pyengine.resources.media import Image
from pyengine.resources.sheet import Sheet, is_exported
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color


def as_image(image: Image | str | PathLike[str] | None) -> Image | None:
    """A path becomes an image, or a sheet if it is of a .json file."""
    if isinstance(image, str | PathLike):
        return Sheet(image) if is_exported(image) else Image(image)
    if image is not None and not isinstance(image, Image):
        raise ArgumentError(f"{image!r} is not an image; give a path or a pe.Image")
    return image


class Sprite(Drawable):
    """An image centered on the transform: `pe.Sprite("hero.png")`. A path becomes a `pe.Image`."""

    image: Checked[Image | str | PathLike[str] | None, Image | None] = Checked(
        as_image, revises=True, as_is=Image
    )
    """What it shows; None for nothing. The old one is drawn until a new one has loaded."""
    _: KW_ONLY
    frame: int = 0
    """Which frame of a `pe.Sheet` it shows."""
    origin_x: float = 0.5
    """The point that lies on the transform, from 0 at its left to 1 at its right."""
    origin_y: float = 0.5
    """The same, from 0 at its top to 1 at its bottom."""
    flip_x: bool = False
    """Whether it is mirrored from left to right."""
    flip_y: bool = False
    """Whether it is mirrored from top to bottom."""
    tint: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Multiplies the image's colors; white leaves them as they are."""

    _image: Image | None = field(default=None, init=False)
    _tint: int = field(default=WHITE, init=False)
    _revision: int = field(default=0, init=False)

    __draw_columns__ = Drawable.__draw_columns__.plus(
        color="_tint",
        revision="_revision",
        frame="frame",
        origin_x="origin_x",
        origin_y="origin_y",
        flip_x="flip_x",
        flip_y="flip_y",
    )

    __saved__ = be.tests(_image=be.maybe(be.a(Image)))

"""Images in the world."""

from dataclasses import KW_ONLY, field
from os import PathLike

from pyengine._core.errors import ArgumentError
from pyengine.color import RGBA, WHITE, Color, pack_color, unpack_color
from pyengine.components.checked import Checked
from pyengine.components.drawable import Drawable
from pyengine.resources.media import Image


def _as_image(image: Image | str | PathLike[str] | None) -> Image | None:
    if isinstance(image, str | PathLike):
        return Image(image)
    if image is not None and not isinstance(image, Image):
        raise ArgumentError(f"{image!r} is not an image; give a path or a pe.Image")
    return image


class Sprite(Drawable):
    """An image centered on the transform: `pe.Sprite("hero.png")`. A path becomes a `pe.Image`."""

    image: Checked[Image | str | PathLike[str] | None, Image | None] = Checked(_as_image, revises=True)
    _: KW_ONLY
    flip_x: bool = False
    flip_y: bool = False
    tint: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Multiplies the image's colors; white leaves them as they are."""

    _image: Image | None = field(init=False)
    _tint: int = field(default=WHITE, init=False)
    _revision: int = field(default=0, init=False)

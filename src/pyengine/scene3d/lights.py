"""Lights, fog and the sky of a 3D world. `enabled` switches each of them off."""

from dataclasses import KW_ONLY, field
from os import PathLike

from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, CheckedComponent, checked, choice, positive
from pyengine.graphics.sprite import as_image
from pyengine.graphics.visual3d import Visual3D
from pyengine.resources.media import Image
from pyengine.resources.model_data import Triple
from pyengine.scene3d.placed import Placed, as_direction
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color
from pyengine.values.points3d import Point3D


class Sun(Placed):
    """Light from far away, in one direction: `world.add(pe.Sun(direction=(1, -2, -1)))`.

    The four earliest spawned shine, and the first of them with `shadows` casts them.
    """

    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Its color."""
    _: KW_ONLY
    direction: Checked[Point3D, Triple] = Checked(as_direction)
    """The way that its light travels. It turns with its entity."""
    intensity: float = 1.0
    """Multiplies its color. At 1, a surface that faces it shows its full color."""
    shadows: bool = True
    """Whether meshes block it."""
    shadow_distance: float = checked(positive)
    """How far from the camera there are shadows. The less it is, the sharper they are."""

    _color: int = field(default=WHITE, init=False)
    _direction: Triple = field(default=(-0.4, -1.0, -0.6), init=False)
    _shadow_distance: float = field(default=60.0, init=False)

    __saved__ = be.tests(_direction=be.row(be.number, be.number, be.number))


class PointLight(Placed):
    """A lamp: it lights fully at its entity, and smoothly to nothing at `radius`. It casts no shadows."""

    radius: float = 10.0
    """How far it reaches. It ignores its entity's scale."""
    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Its color."""
    _: KW_ONLY
    intensity: float = 1.0
    """Multiplies its color."""

    _color: int = field(default=WHITE, init=False)


class AmbientLight(CheckedComponent):
    """Light from all sides, which decides how dark shade is: `world.add(pe.AmbientLight("#404050"))`."""

    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """What a white surface looks like in this light alone. Several add up."""
    _: KW_ONLY
    intensity: float = 1.0
    """Multiplies its color."""

    _color: int = field(default=0x606060FF, init=False)


class Fog(CheckedComponent):
    """Fades what is far from the camera to a color. Of several, the earliest spawned counts."""

    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Its color. With no `Skybox`, that is the sky's too."""
    _: KW_ONLY
    near: float = 10.0
    """The distance at which it begins."""
    far: float = 100.0
    """The distance at which it hides everything."""

    _color: int = field(default=0xB0B8C0FF, init=False)


class Skybox(Placed, Visual3D):
    """An image all around the 3D world: `world.add(pe.Skybox("stars.png"))`. It turns with its entity.

    Of several, the earliest spawned counts.
    """

    image: Checked[Image | str | PathLike[str] | None, Image | None] = Checked(as_image, as_is=Image)
    """What it shows; None for a plain color."""
    _: KW_ONLY
    layout: str = choice(("panorama", "cross"))
    """`"panorama"`, an equirectangular image, or `"cross"`, a cube unfolded into four by three squares."""
    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Multiplies the image's colors."""

    _image: Image | None = field(default=None, init=False)
    _layout: int = field(default=0, init=False)
    _color: int = field(default=WHITE, init=False)

    __saved__ = be.tests(_image=be.maybe(be.a(Image)))

"""Darkness, and the lights that lift it. They work on every back end."""

from dataclasses import KW_ONLY, field
from operator import index

from pyengine._core.support.errors import ArgumentError
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, CheckedComponent, checked
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color

TOP_LAYER = 2**63 - 1


def _as_layer(layer: int | None) -> int | None:
    try:
        return None if layer is None else min(max(index(layer), -TOP_LAYER), TOP_LAYER)
    except TypeError:
        raise ArgumentError(f"{layer!r} is not a layer; give a whole number, or None for all") from None


class Ambient(CheckedComponent):
    """Darkens the world to a color, where no `Light` shines: `world.add(pe.Ambient("#202040"))`.

    What has `screen=True` stays as it is. Of several that are enabled, the earliest spawned counts.
    """

    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Multiplies the world's colors: white is day, and black is pitch dark. Its alpha is ignored."""
    _: KW_ONLY
    up_to_layer: int | None = checked(_as_layer)
    """The highest layer that it darkens, so that fire above it glows. None is every layer."""

    _color: int = field(default=0x404060FF, init=False)
    _up_to_layer: int | None = field(default=None, init=False)

    __saved__ = be.tests(_up_to_layer=be.maybe(lambda layer: be.whole(layer) and abs(layer) <= TOP_LAYER))


class Light(CheckedComponent):
    """Lifts an `Ambient`'s darkness: fully at its entity, and smoothly to nothing at `radius`.

    Lights add up, but never make anything brighter than it is drawn. `enabled` switches one off.
    """

    radius: float = 64.0
    """In pixels. It ignores its entity's scale."""
    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Its color."""
    _: KW_ONLY
    intensity: float = 1.0
    """Multiplies its color. Above 1, more of its circle is fully lit."""
    angle: float = 0.0
    """Where its cone points, in degrees clockwise from its entity's x axis."""
    spread: float = 360.0
    """The width of its cone, in degrees."""
    softness: float = 0.3
    """The share of the cone, from 0 to 1, over which it fades towards the sides."""
    shadows: bool = True
    """Whether solid colliders and tiles block it. Its own entity, and any that it is inside, do not."""
    mask: int = -1
    """The collision layers that block it; by default, all."""

    _color: int = field(default=WHITE, init=False)

"""Scenery that repeats without end, and seems far away."""

from dataclasses import KW_ONLY

from pyengine.graphics.sprite import Sprite


class Backdrop(Sprite):
    """A sprite that tiles the view and scrolls slower: `world.add(pe.Backdrop("stars.png", 0.2, 0.2))`.

    It is at its entity's position when the camera is at the world's (0, 0).
    """

    parallax_x: float = 0.0
    """The share of a camera's sideways motion by which it scrolls: 0 stays in view, 1 in the world."""
    parallax_y: float = 0.0
    """The same, up and down."""
    _: KW_ONLY
    repeat_x: bool = True
    """Whether it repeats sideways."""
    repeat_y: bool = True
    """Whether it repeats up and down."""
    layer: int = -1000
    """By default, it is under everything else."""

    __draw_columns__ = Sprite.__draw_columns__.plus(
        parallax_x="parallax_x", parallax_y="parallax_y", repeat_x="repeat_x", repeat_y="repeat_y"
    )

"""Scenery that repeats without end, and seems far away."""

from dataclasses import KW_ONLY
from typing import ClassVar

from pyengine.components.sprite import Sprite


class Backdrop(Sprite):
    """A sprite that tiles the view and scrolls slower: `world.add(pe.Backdrop("stars.png", 0.2, 0.2))`.

    It is at its entity's position when the camera is at the world's (0, 0).
    """

    parallax_x: float = 0.0
    parallax_y: float = 0.0
    """The share of the camera's motion by which it scrolls: with 0 it stays in view, with 1 in the world."""
    _: KW_ONLY
    repeat_x: bool = True
    repeat_y: bool = True
    layer: int = -1000

    _is_backdrop: ClassVar[bool] = True

"""Looks that are kept out of the model. A monster has no sprite, and plays the same with nobody watching."""

import pyengine as pe

from . import media
from .controls import named


class MonsterLook(pe.Representation):
    """Built for each entity named "monster". Compare the hopper, whose sprite is one of its components."""

    def start(self) -> None:
        sprite = pe.Sprite(media.THINGS, origin_y=9 / 16, layer=media.Layer.ACTORS)
        self.flash = pe.Flash(0, optional=True)  # without OpenGL, the tint alone shows a hit
        self.sprite = self.show(sprite, pe.Animation(media.MONSTER), self.flash)

    def update(self, dt: float) -> None:
        self.sprite.flip_x = self.entity[pe.Patrol].direction < 0
        is_hit = self.entity[pe.Health].immunity > 0
        self.sprite.tint, self.flash.amount = media.RED if is_hit else "white", 0.85 * is_hit


class SignLook(pe.Representation):
    """Its words name keys, or the buttons of a pad."""

    def start(self) -> None:
        self.words = self.show(pe.Text("", media.INK))

    def update(self, dt: float) -> None:
        self.words.text = named(self.world, self.entity[pe.MapObject].text or "")

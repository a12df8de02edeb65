"""Looks that are kept out of the model. A monster has no sprite, and plays the same with nobody watching."""

import pyengine as pe

from . import media
from .controls import named


class MonsterLook(pe.Representation):
    """Built for each entity named "monster". Compare the hopper, whose sprite is one of its components."""

    def start(self) -> None:
        sprite = pe.Sprite(media.THINGS, origin_y=9 / 16, layer=media.Layer.ACTORS)
        self.sprite = self.show(sprite, pe.Animation(media.MONSTER))

    def update(self, dt: float) -> None:
        self.sprite.flip_x = self.entity[pe.Patrol].direction < 0
        self.sprite.tint = media.RED if self.entity[pe.Health].immunity else "white"


class SignLook(pe.Representation):
    """Its words name keys, or the buttons of a pad."""

    def start(self) -> None:
        self.words = self.show(pe.Text("", media.INK))

    def update(self, dt: float) -> None:
        self.words.text = named(self.world, self.entity[pe.MapObject].text or "")

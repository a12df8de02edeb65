"""Looks that are kept out of the model. A monster has no sprite, and plays the same with nobody watching."""

import pyengine as pe

from . import images
from .effects import Layer

STRIDE = 5  # pixels for each walking picture


class MonsterLook(pe.Representation):
    """Built for each entity named "monster". Compare `Gait`, which does the same for the player."""

    def start(self) -> None:
        self.body, self.patrol = self.entity[pe.Body], self.entity[pe.Patrol]
        self.sprite = self.show(pe.Sprite(images.MONSTER[0], layer=Layer.ACTORS))
        self.distance = 0.0

    def update(self, dt: float) -> None:
        self.distance += abs(self.body.vx) * dt
        picture = int(self.distance / STRIDE) if self.body.grounded else 0
        self.sprite.image = images.MONSTER[picture % len(images.MONSTER)]
        self.sprite.flip_x = self.patrol.direction < 0

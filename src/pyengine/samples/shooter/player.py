"""What the player has besides the stock `pe.Controls` and `pe.Platformer`."""

import math
from collections.abc import Callable

import pyengine as pe

from .effects import burst, shake, sound
from .media import FAINT, RED
from .news import Lost, report


class Gun(pe.Component, after=pe.Platformer):
    """Fires what `ammo(x, y, direction)` makes, as often as it can while the trigger is held."""

    platformer: pe.Platformer = pe.sibling()
    ammo: Callable[[float, float, float], pe.Recipe]
    interval: float = 0.2
    wait: float = 0.0

    def update(self, dt: float) -> None:
        self.wait = max(self.wait - dt, 0.0)
        if self.wait == 0 and (self.world.input.held("shoot") or self.world.input.pressed("shoot")):
            self.wait = self.interval
            self.world.spawn(self.ammo(self.transform.x, self.transform.y, self.platformer.facing))
            sound(self.entity, "shot")


class Gait(pe.Component, after=pe.Platformer):
    """Picks the animation, and the sounds and dust, that suit how it moves."""

    sprite: pe.Sprite = pe.sibling()
    animation: pe.Animation = pe.sibling()
    body: pe.Body = pe.sibling()
    platformer: pe.Platformer = pe.sibling()

    def update(self, dt: float) -> None:
        self.sprite.flip_x = self.platformer.facing < 0
        if self.platformer.jumping and self.animation.clip != "jump":
            sound(self.entity, "jump")
        if self.platformer.jumping or not self.body.grounded:
            self.animation.play("jump" if self.body.vy < 0 else "fall")
        else:
            self.animation.play("run" if self.body.vx else "stand")

    @pe.on(pe.Landed)
    def kick_up_dust(self, landing: pe.Landed) -> None:
        if landing.speed > 200:
            burst(self.entity, FAINT, 5, speed=40, below=7)


class Mortal(pe.Component):
    """Is thrown back by what hurts it, and tells the referee when it dies."""

    body: pe.Body = pe.sibling()

    @pe.on(pe.Hurt)
    def recoil(self, hurt: pe.Hurt) -> None:
        if hurt.source is not None:
            self.body.vx = math.copysign(140, self.transform.x - hurt.source.transform.x)
        self.body.vy = -140
        burst(self.entity, RED, 8)
        shake(self.world, 3)
        sound(self.entity, "hurt")

    @pe.on(pe.Died)
    def die(self, death: pe.Died) -> None:
        burst(self.entity, "#f58a34", 40, speed=150)
        sound(self.entity, "death")
        report(self.world, Lost())

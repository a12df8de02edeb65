"""The monsters and their shots. As in `factories.py`, a map's object gives each its `x` and `y`."""

import math

import pyengine as pe

from . import media
from .contact import FOES, Bounty, Shatter
from .effects import Blink, FaceAhead, Replay, Spin, sound
from .media import Layer
from .movement import Gravity, Hover

Parts = tuple[pe.Component | pe.Recipe, ...]
PINK = "#f7a1e0"


class Spit:
    """Sent by a spitter's animation, at the frame when its mouth is open."""


SPITTER = {
    "wait": pe.Clip([20, 21], fps=3),
    "spit": pe.Clip([21, 22, 22, 22, 23, 22, 20, 21, 20, 21, 20, 21], fps=6, messages={4: Spit()}),
}


class Sentry(pe.Component):
    """Turns to the player, and spits while they are near."""

    sprite: pe.Sprite = pe.sibling()
    animation: pe.Animation = pe.sibling()
    reach: float = 150.0

    def update(self, dt: float) -> None:
        if player := self.world.find("player"):
            across, down = player.transform.x - self.transform.x, player.transform.y - self.transform.y
            self.sprite.flip_x = across < 0
            self.animation.play("spit" if abs(across) < self.reach and abs(down) < 64 else "wait")

    @pe.on(Spit)
    def spit(self, message: Spit) -> None:
        self.world.spawn(glob(self.transform.x, self.transform.y, -80 if self.sprite.flip_x else 80))
        sound(self.entity, "spit")


@pe.prefab
def foe(width: float, height: float, health: int, points: int, color: str) -> Parts:
    """What every monster has: it hurts, and can be shot."""
    return (
        pe.Collider(width, height),
        pe.Damage(team=FOES, repeat=0.2),
        pe.Health(health, team=FOES, grace=0.12),
        Bounty(points, color),
    )


@pe.prefab
def monster(x: float, y: float) -> Parts:
    """Nothing in it is drawn: `looks.py` shows each entity named "monster"."""
    legs = pe.Patrol(x - 40, x + 40, direction=-1, turn_at_edges=True)
    return pe.Transform(x, y), foe(12, 14, 2, 100, media.LIME), pe.Body(), Gravity(), legs


@pe.prefab
def hopper(x: float, y: float) -> Parts:
    """A monster's patrol, with a ball's bounce."""
    return (
        pe.Transform(x, y),
        foe(12, 12, 1, 150, media.CYAN),
        pe.Body(),
        Gravity(strength=600),
        pe.Patrol(x - 32, x + 16, 36, direction=-1),
        pe.Bounce(180),
        pe.Sprite(media.THINGS, origin_y=9 / 16, layer=Layer.ACTORS),
        pe.Animation(media.HOPPER),
        FaceAhead(),
        Replay(),
    )


@pe.prefab
def bat(x: float, y: float) -> Parts:
    """A monster's patrol, with a gem's hover."""
    return (
        pe.Transform(x, y),
        foe(12, 10, 1, 150, PINK),
        pe.Body(),
        pe.Patrol(x - 32, x + 32, 28),
        Hover(y + 8, reach=18, speed=2.2),
        pe.Sprite(media.THINGS, layer=Layer.ACTORS),
        pe.Animation(media.BAT),
    )


@pe.prefab
def spitter(x: float, y: float) -> Parts:
    sprite = pe.Sprite(media.THINGS, flip_x=True, layer=Layer.ACTORS)
    return (
        pe.Transform(x, y),
        foe(12, 16, 4, 200, media.RED),
        Sentry(),
        sprite,
        pe.Animation(SPITTER),
        Blink(),
    )


@pe.prefab
def ball(x: float, y: float) -> Parts:
    """It has no health, so it cannot be shot. It bounces because its `pe.Bounce` hears `pe.Landed`."""
    return (
        pe.Transform(x, y),
        pe.Collider(12, 12),
        pe.Body(),
        Gravity(strength=600),
        pe.Bounce(300),
        pe.Damage(team=FOES),
        Spin(),
        pe.Sprite(media.THINGS, frame=media.BALL, layer=Layer.ACTORS),
    )


@pe.prefab
def glob(x: float, y: float, vx: float, vy: float = 0, gravity: float = 0) -> Parts:
    return (
        pe.Transform(x, y),
        pe.Collider(4, 4),
        pe.Body(vx, vy, gravity),
        pe.Damage(team=FOES, single_use=True),
        Shatter(PINK),
        pe.DestroyOutsideCamera(margin=64),
        pe.Sprite(media.THINGS, frame=media.SPIT, layer=Layer.ACTORS),
    )


@pe.prefab
def wave(x: float, floor: float, direction: float) -> Parts:
    """A shock that runs along the floor."""
    return (
        glob(x, floor - 4, math.copysign(120, direction)),
        pe.Collider(6, 6),
        pe.Sprite(media.THINGS, origin_y=0.75, flip_x=direction < 0, layer=Layer.ACTORS),
        pe.Animation(media.WAVE),
    )

"""Each thing in the game, as a function that returns its components: `world.spawn(*monster(x, y))`.

`x` and `y` are the thing's centre. A `pe.Body` with a `pe.Collider` is what clips it against platforms.
"""

import pyengine as pe

from . import images
from .contact import Bounty, Bullet, Deadly, DestroyOutsideCamera, Goal, Mortal, Pickup, Shootable
from .effects import Gait, Hover, Layer, Parallax, Spin
from .movement import Bounce, Facing, Gravity, Patrol
from .player import Controls, Gun, PlayerMovement

Parts = tuple[pe.Component, ...]


def marker(x: float, y: float) -> Parts:
    """A position alone."""
    return (pe.Transform(x, y),)


def platform(
    x: float, y: float, width: float, height: float, image: pe.Image, one_way: bool = False
) -> Parts:
    """A position and a size. Nothing in it has an update."""
    return (
        pe.Transform(x, y),
        pe.Collider(width, height, solid=True, one_way=one_way),
        pe.Sprite(image, layer=Layer.GROUND),
    )


def lift(x: float, y: float) -> Parts:
    """A platform that moves as a monster does."""
    return *platform(x, y, 48, 6, images.LIFT, one_way=True), pe.Body(), Facing(), Patrol(x - 40, x + 40, 40)


def player(x: float, y: float) -> Parts:
    return (
        pe.Transform(x, y),
        pe.Collider(8, 16),
        pe.Body(),
        Gravity(),
        Facing(),
        Controls(),
        PlayerMovement(),
        Gun(bullet),
        Mortal(),
        pe.Sprite(images.HERO_STANDING, layer=Layer.ACTORS),
        Gait(images.HERO_STANDING, images.HERO_RUNNING, images.HERO_JUMPING),
    )


def monster(x: float, y: float) -> Parts:
    """Nothing in it is drawn: name its entity "monster", and `looks.py` shows it."""
    return (
        pe.Transform(x, y),
        pe.Collider(12, 14),
        pe.Body(),
        Gravity(),
        Facing(-1),
        Patrol(x - 24, x + 24),
        Deadly(),
        Shootable(),
        Bounty(100, "#b4e84c"),
    )


def bullet(x: float, y: float, direction: float) -> Parts:
    return (
        pe.Transform(x, y),
        pe.Collider(6, 4),
        pe.Body(vx=300 * direction),
        Bullet(),
        DestroyOutsideCamera(),
        pe.Sprite(images.BULLET, flip_x=direction < 0, layer=Layer.ITEMS),
    )


def ball(x: float, y: float) -> Parts:
    """It cannot be shot."""
    return (
        pe.Transform(x, y),
        pe.Collider(12, 12),
        pe.Body(),
        Gravity(),
        Bounce(),
        Deadly(),
        Spin(),
        pe.Sprite(images.BALL, layer=Layer.ACTORS),
    )


def gem(x: float, y: float) -> Parts:
    return (
        pe.Transform(x, y),
        pe.Collider(12, 12),
        Pickup(),
        Bounty(25, "#7ff0ff"),
        Hover(y, angle=x / 20),
        pe.Sprite(images.GEM, layer=Layer.ITEMS),
    )


def rocket(x: float, y: float) -> Parts:
    return pe.Transform(x, y), pe.Collider(8, 32), Goal(), pe.Sprite(images.ROCKET, layer=Layer.ITEMS)


def lava(x: float, y: float, width: float, height: float, color: str) -> Parts:
    shape = pe.Shape(width, height, color, layer=Layer.LAVA)
    return pe.Transform(x, y), pe.Collider(width, height), Deadly(), shape


def shrub(x: float, y: float, image: pe.Image) -> Parts:
    return pe.Transform(x, y), pe.Sprite(image, layer=Layer.GROUND)


def sign(x: float, y: float, text: str, size: int) -> Parts:
    return pe.Transform(x, y), pe.Text(text, "#fff4e6", size=size, layer=Layer.GROUND)


def backdrop(x: float, y: float, image: pe.Image, share: float) -> Parts:
    return pe.Transform(x, y), Parallax(x, share), pe.Sprite(image, layer=Layer.BACKDROP)

"""Each thing in the game, as a prefab: `world.spawn(monster(x, y))` makes an entity named "monster".

`x` and `y` are the thing's centre. A `pe.Body` with a `pe.Collider` is what clips it against platforms.
"""

import pyengine as pe

from . import images
from .contact import FOES, HEROES, Bounty, Goal, Mortal, Pickup, Shatter
from .effects import Gait, Hover, Layer, Parallax, Spin
from .movement import Gravity
from .player import Gun

Parts = tuple[pe.Component | pe.Recipe, ...]


@pe.prefab
def marker(x: float, y: float) -> Parts:
    """A position alone."""
    return (pe.Transform(x, y),)


@pe.prefab
def platform(
    x: float, y: float, width: float, height: float, image: pe.Image, one_way: bool = False
) -> Parts:
    """A position and a size. Nothing in it has an update."""
    return (
        pe.Transform(x, y),
        pe.Collider(width, height, solid=True, one_way=one_way),
        pe.Sprite(image, layer=Layer.GROUND),
    )


@pe.prefab
def lift(x: float, y: float) -> Parts:
    """A platform that moves as a monster does."""
    return platform(x, y, 48, 6, images.LIFT, one_way=True), pe.Body(), pe.Patrol(x - 40, x + 40, 40)


@pe.prefab
def player(x: float, y: float) -> Parts:
    return (
        pe.Transform(x, y),
        pe.Collider(8, 16),
        pe.Body(),
        Gravity(),
        pe.Controls(),
        pe.Platformer(),
        Gun(bullet),
        pe.Health(team=HEROES),
        Mortal(),
        pe.Sprite(images.HERO_STANDING, layer=Layer.ACTORS),
        Gait(images.HERO_STANDING, images.HERO_RUNNING, images.HERO_JUMPING),
    )


@pe.prefab
def monster(x: float, y: float) -> Parts:
    """Nothing in it is drawn: `looks.py` shows each entity named "monster"."""
    return (
        pe.Transform(x, y),
        pe.Collider(12, 14),
        pe.Body(),
        Gravity(),
        pe.Patrol(x - 24, x + 24, direction=-1),
        pe.Damage(team=FOES),
        pe.Health(team=FOES),
        Bounty(100, "#b4e84c"),
    )


@pe.prefab
def bullet(x: float, y: float, direction: float) -> Parts:
    return (
        pe.Transform(x, y),
        pe.Collider(6, 4),
        pe.Body(vx=300 * direction),
        pe.Damage(team=HEROES, single_use=True),
        Shatter(),
        pe.DestroyOutsideCamera(margin=4),  # so that nothing is shot before it is seen
        pe.Sprite(images.BULLET, flip_x=direction < 0, layer=Layer.ITEMS),
    )


@pe.prefab
def ball(x: float, y: float) -> Parts:
    """It has no health, so it cannot be shot."""
    return (
        pe.Transform(x, y),
        pe.Collider(12, 12),
        pe.Body(),
        Gravity(),
        pe.Bounce(380),
        pe.Damage(team=FOES),
        Spin(),
        pe.Sprite(images.BALL, layer=Layer.ACTORS),
    )


@pe.prefab
def gem(x: float, y: float) -> Parts:
    return (
        pe.Transform(x, y),
        pe.Collider(12, 12),
        Pickup(),
        Bounty(25, "#7ff0ff"),
        Hover(y, angle=x / 20),
        pe.Sprite(images.GEM, layer=Layer.ITEMS),
    )


@pe.prefab
def rocket(x: float, y: float) -> Parts:
    return pe.Transform(x, y), pe.Collider(8, 32), Goal(), pe.Sprite(images.ROCKET, layer=Layer.ITEMS)


@pe.prefab
def lava(x: float, y: float, width: float, height: float, color: str) -> Parts:
    shape = pe.Shape(width, height, color, layer=Layer.LAVA)
    return pe.Transform(x, y), pe.Collider(width, height), pe.Damage(team=FOES), shape


@pe.prefab
def shrub(x: float, y: float, image: pe.Image) -> Parts:
    return pe.Transform(x, y), pe.Sprite(image, layer=Layer.GROUND)


@pe.prefab
def sign(x: float, y: float, text: str, size: int) -> Parts:
    return pe.Transform(x, y), pe.Text(text, "#fff4e6", size=size, layer=Layer.GROUND)


@pe.prefab
def backdrop(x: float, y: float, image: pe.Image, share: float) -> Parts:
    return pe.Transform(x, y), Parallax(x, share), pe.Sprite(image, layer=Layer.BACKDROP)

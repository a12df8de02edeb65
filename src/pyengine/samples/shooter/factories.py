"""The player and the furniture of a level, as prefabs: `world.spawn(gem(x, y))` makes an entity named "gem".

In a map, an object's class picks the prefab, which is given its center, its size and its properties.
A `pe.Body` with a `pe.Collider` is what clips a thing against the ground and the platforms.
"""

import pyengine as pe

from . import media
from .contact import FOES, HEROES, Checkpoint, Deadly, Exit, Launch, Medicine, Shatter, Spring, Treasure
from .effects import Blink
from .media import Layer
from .monsters import Parts
from .movement import Gravity, Hover
from .player import Gait, Gun, Mortal

HEARTS = 3


@pe.prefab
def marker(x: float, y: float) -> Parts:
    """A position alone."""
    return (pe.Transform(x, y),)


@pe.prefab
def sign(x: float, y: float) -> Parts:
    """`looks.py` shows the text that it has in the map."""
    return (marker(x, y),)


@pe.prefab
def platform(x: float, y: float, width: float, height: float, one_way: bool = False) -> Parts:
    """A position and a size. Nothing in it has an update."""
    return pe.Transform(x, y), pe.Collider(width, height, solid=True, one_way=one_way)


@pe.prefab
def lift(x: float, y: float, right: float = 0, up: float = 0) -> Parts:
    """A platform that patrols as a monster does, so many pixels to the right or up."""
    return (
        platform(x, y, 48, 6, one_way=True),
        pe.Body(),
        pe.Patrol(y - up, y, 40, vertical=True) if up else pe.Patrol(x, x + right, 45),
        pe.Sprite(media.LIFT, layer=Layer.ITEMS),
        pe.Animation(pe.Clip([0, 1], fps=12)),
    )


@pe.prefab
def door(x: float, y: float, width: float, height: float) -> Parts:
    glow = pe.Particles(rate=20, radius=height / 3, speed=12, size=1, color=media.CYAN, layer=Layer.SPARKS)
    return platform(x, y, width, height), pe.Shape(width, height, media.CYAN, alpha=0.7), glow


@pe.prefab
def player(x: float, y: float) -> Parts:
    return (
        pe.Transform(x, y),
        pe.Collider(8, 16),
        pe.Body(),
        Gravity(),
        pe.Controls(),
        pe.Platformer(jump_speed=315),
        Gun(bullet),
        pe.Health(HEARTS, team=HEROES, grace=1.5),
        Mortal(),
        pe.Sprite(media.THINGS, layer=Layer.ACTORS),
        pe.Animation(media.HERO),
        Gait(),
        Blink(),
    )


@pe.prefab
def bullet(x: float, y: float, direction: float) -> Parts:
    return (
        pe.Transform(x, y),
        pe.Collider(6, 4),
        pe.Body(vx=300 * direction),
        pe.Damage(team=HEROES, single_use=True),
        Shatter(media.GOLD),
        pe.DestroyOutsideCamera(margin=4),  # so that nothing is shot before it is seen
        pe.Sprite(media.THINGS, frame=media.BULLET, flip_x=direction < 0, layer=Layer.ITEMS),
    )


@pe.prefab
def item(x: float, y: float, frame: int = 0) -> Parts:
    """Something that floats, waiting to be taken."""
    sprite = pe.Sprite(media.THINGS, frame=frame, layer=Layer.ITEMS)
    return pe.Transform(x, y), pe.Collider(12, 12), Hover(y, angle=x / 20), sprite


@pe.prefab
def gem(x: float, y: float) -> Parts:
    return item(x, y), Treasure(25), pe.Animation(media.GEM)


@pe.prefab
def heart(x: float, y: float) -> Parts:
    return item(x, y, media.HEART), Medicine()


@pe.prefab
def checkpoint(x: float, y: float) -> Parts:
    """Its collider is tall, so that nobody jumps past it."""
    sprite = pe.Sprite(media.THINGS, layer=Layer.ITEMS)
    return pe.Transform(x, y), pe.Collider(12, 160), Checkpoint(), sprite, pe.Animation(media.BEACON)


@pe.prefab
def spring(x: float, y: float) -> Parts:
    sprite = pe.Sprite(media.THINGS, origin_y=0.75, layer=Layer.ITEMS)
    return pe.Transform(x, y + 4), pe.Collider(12, 8), Spring(), sprite, pe.Animation(media.SPRING)


@pe.prefab
def spikes(x: float, y: float) -> Parts:
    sprite = pe.Sprite(media.THINGS, frame=media.SPIKES, origin_y=14 / 16, layer=Layer.ITEMS)
    return pe.Transform(x, y + 6), pe.Collider(12, 4), pe.Damage(team=FOES, repeat=0.2), sprite


@pe.prefab
def lava(x: float, y: float, width: float, height: float) -> Parts:
    """The map's tiles show it."""
    return pe.Transform(x, y), pe.Collider(width, height), Deadly()


@pe.prefab
def portal(x: float, y: float) -> Parts:
    swirl = pe.Animation(pe.Clip([0, 1, 2, 3]))
    return pe.Transform(x, y), pe.Collider(8, 40), Exit(), pe.Sprite(media.PORTAL, layer=Layer.ITEMS), swirl


@pe.prefab
def rocket(x: float, y: float) -> Parts:
    return (
        pe.Transform(x, y),
        pe.Collider(4, 64),
        Exit(),
        Launch(),
        pe.Sprite(media.ROCKET, layer=Layer.ITEMS),
    )

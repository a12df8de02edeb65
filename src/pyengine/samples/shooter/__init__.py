"""A side-scrolling platform shooter. Play it with `pyengine demo`.

Read `factories.py` first: it shows which small components make up each thing in the game.
"""

import pyengine as pe

from . import images
from .bot import Bot
from .hud import SIZE
from .level import TITLE
from .looks import MonsterLook
from .referee import Referee, State

__all__ = ["SIZE", "TITLE", "finished", "setup", "summary"]


def setup(world: pe.World, *, autoplay: bool = False) -> None:
    """Start the game in an empty world. With `autoplay`, a bot plays it."""
    world.input.bind("left", "left", "a", "pad_left")
    world.input.bind("right", "right", "d", "pad_right")
    world.input.bind("jump", "space", "up", "w", "z", "pad_a")
    world.input.bind("shoot", "x", "j", "pad_x")
    world.input.bind("restart", "r", "enter", "pad_start")
    world.input.bind("quit", "escape")

    # With every image loaded first, nothing that is spawned later has to wait for one.
    world.preload(images.ALL)
    world.wait_for_resources()

    world.represent("monster", MonsterLook)

    referee = world.spawn(Referee(), name="referee")
    if autoplay:
        referee.add(Bot())


def finished(world: pe.World) -> bool:
    """Whether this attempt has ended, in a win or a death."""
    return world.one(Referee).state is not State.PLAYING


def summary(world: pe.World) -> str:
    """One line that says how the game stands."""
    referee = world.one(Referee)
    return (
        f"{referee.state.value}: score {referee.score} in {referee.seconds:.1f} s, "
        f"attempt {referee.attempt}, best {referee.best}"
    )

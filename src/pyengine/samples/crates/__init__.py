"""A cannon and some stacks of crates, as rigid bodies. Play it with `pyengine demo crates`.

It needs the `physics` extra. Knock every crate off the two ledges.
"""

import pyengine as pe

from .game import Bot, Cannon, Range
from .things import SIZE

__all__ = ["SIZE", "TITLE", "finished", "setup", "summary"]

TITLE = "Crates"


def setup(world: pe.World, *, autoplay: bool = False) -> None:
    """Start the game in an empty world. With `autoplay`, a bot plays it."""
    world.input.bind("up", "up", "w", "left", "pad_up")
    world.input.bind("down", "down", "s", "right", "pad_down")
    world.input.bind("fire", "space", "x", "pad_a")
    world.input.bind("restart", "r", "enter", "pad_start")
    world.input.bind("quit", "escape")
    world.add(Range())
    if autoplay:
        world.one(Range).entity.add(Bot())


def finished(world: pe.World) -> bool:
    """Whether the ledges are clear."""
    return world.one(Range).standing == 0


def summary(world: pe.World) -> str:
    """One line that says how the game stands."""
    state = "won" if finished(world) else "playing"
    return f"{state}: {world.one(Range).standing} crates standing after {world.one(Cannon).shots} shots"

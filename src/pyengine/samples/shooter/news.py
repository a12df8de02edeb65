"""What the things in a level tell the referee."""

from dataclasses import dataclass

import pyengine as pe


@dataclass(frozen=True)
class Scored:
    points: int


@dataclass(frozen=True)
class Reached:
    """The player has come to a checkpoint."""

    x: float
    y: float


class Lost:
    """The player has died."""


class Escaped:
    """The player has left the level, by its portal or the rocket."""


def report(world: pe.World, news: Scored | Reached | Lost | Escaped) -> None:
    world.post(news, to=world.find("referee"))

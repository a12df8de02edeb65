"""Fly a ship among planets in 3D, and collect crystals. Play it with `pyengine demo planets`.

It needs the `gpu` extra. Read `system.py` first: it shows which components make up each thing in the sky.
"""

import pyengine as pe

from . import media
from .hud import SIZE
from .mission import Mission

__all__ = ["SIZE", "TITLE", "finished", "setup", "summary"]

TITLE = "Crystal Run"


def setup(world: pe.World, *, autoplay: bool = False) -> None:
    """Start the flight in an empty world. With `autoplay`, a bot flies."""
    world.input.bind("menu", "escape", "pad_start")
    world.preload(media.IMAGES, media.MODELS, media.SOUNDS)
    world.wait_for_resources()
    world.add(Mission(autoplay))


def finished(world: pe.World) -> bool:
    """Whether every crystal has been collected."""
    return world.one(Mission).is_won


def summary(world: pe.World) -> str:
    """One line that says how the flight stands."""
    mission = world.one(Mission)
    state = "won" if mission.is_won else "playing"
    return f"{state}: {mission.collected} of {mission.total} crystals in {mission.seconds:.1f} s"

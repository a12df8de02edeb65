"""Fly a camera among planets, turning with the mouse. Play it with `pyengine demo space`."""

import math

import pyengine as pe

from . import media
from .flight import Autopilot, Engine, Zoom
from .hud import SIZE, Menu, Survey

__all__ = ["SIZE", "TITLE", "finished", "setup", "summary"]

TITLE = "Six Worlds"

# Each has a name, an image, a distance from the sun, a bearing in degrees and a scale.
PLANETS = (
    ("Cinder", "lava", 260, 20, 0.6),
    ("Harbor", "ocean", 400, 75, 1.0),
    ("Ochre", "desert", 520, 130, 0.8),
    ("Halo", "ringed", 680, 185, 1.4),
    ("Vesper", "gas", 800, 240, 1.8),
    ("Rime", "ice", 900, 290, 0.7),
)


def setup(world: pe.World, *, autoplay: bool = False) -> None:
    """Start the flight in an empty world. With `autoplay`, a bot flies."""
    world.input.bind("closer", "wheel_up", "equals", "pad_right_shoulder")
    world.input.bind("farther", "wheel_down", "minus", "pad_left_shoulder")
    world.input.bind("turn_left", "q", "pad_right_stick_left")
    world.input.bind("turn_right", "e", "pad_right_stick_right")
    world.input.bind("menu", "escape", "pad_start")
    world.preload(media.IMAGES, media.CHIME, media.ENGINE)
    world.wait_for_resources()

    world.add(pe.Backdrop(media.IMAGES["nebula"], 0.05, 0.05))
    world.add(pe.Backdrop(media.IMAGES["stars"], 0.15, 0.15))
    world.spawn(pe.Transform(scale_x=1.5, scale_y=1.5), pe.Sprite(media.IMAGES["sun"]), name="sun")
    planets = [_planet(world, *row) for row in PLANETS]

    ship = world.spawn(
        pe.Transform(125, 70),
        pe.Camera(),
        pe.KeyMovement(220, relative=True, smoothing=0.5),
        pe.MouseLook(),
        pe.Sprite(media.IMAGES["ship"], layer=2),
        pe.Speaker(media.ENGINE, volume=0),
        Engine(),
        Zoom(),
        Survey(planets),
        name="ship",
    )
    world.add(Menu())
    if autoplay:
        ship.add(Autopilot())


def _planet(
    world: pe.World, name: str, image: str, distance: float, bearing: float, scale: float
) -> pe.Entity:
    """It is a transform and a picture, no more. Turning it by its bearing puts its lit side to the sun."""
    x, y = distance * math.cos(math.radians(bearing)), distance * math.sin(math.radians(bearing))
    return world.spawn(pe.Transform(x, y, bearing, scale, scale), pe.Sprite(media.IMAGES[image]), name=name)


def finished(world: pe.World) -> bool:
    """Whether every planet has been visited."""
    return not world.one(Survey).unvisited


def summary(world: pe.World) -> str:
    """One line that says how the flight stands."""
    visited = len(PLANETS) - len(world.one(Survey).unvisited)
    return f"visited {visited} of {len(PLANETS)} planets in {world.time:.1f} s"

"""The game's pictures, animations, sounds and colors."""

from enum import IntEnum
from pathlib import Path

import pyengine as pe

ASSETS = Path(__file__).absolute().parent / "assets"
SIZE = WIDTH, HEIGHT = 320, 180
INK, FAINT, PAPER = "#fff4e6", "#b9b4d0", "#1a1028"
GOLD, RED, LIME, CYAN = "#ffd95a", "#ff5068", "#b4e84c", "#7ff0ff"


class Layer(IntEnum):
    """What is drawn over what. A map's ground is below these, and its lava above."""

    ITEMS = 1
    ACTORS = 2
    SPARKS = 9


THINGS = pe.Sheet(ASSETS / "things.png", 16, 16)
WARDEN = pe.Sheet(ASSETS / "warden.png", 48, 48)
PORTAL = pe.Sheet(ASSETS / "portal.png", 32, 40)
LIFT = pe.Sheet(ASSETS / "lift.png", 48, 12)
ROCKET = pe.Image(ASSETS / "rocket.png")
LOGO = pe.Image(ASSETS / "logo.png")

# Frames of THINGS
HERO = {
    "stand": pe.Clip([0, 1], fps=2),
    "run": pe.Clip([2, 3, 4, 5], fps=12),
    "jump": pe.Clip([6]),
    "fall": pe.Clip([7]),
}
MONSTER = pe.Clip([8, 9, 10, 11], fps=8)
HOPPER = pe.Clip([12] * 2 + [13] * 5 + [12], fps=14, loop=False)
WAVE = pe.Clip([14, 15], fps=12)
BAT = pe.Clip([16, 17, 18, 19])
GEM = pe.Clip([24] * 8 + [25, 26, 27], fps=12)
BEACON = {"off": pe.Clip([32]), "on": pe.Clip([33, 34], fps=4)}
SPRING = pe.Clip([36, 37, 37, 35, 36, 35], fps=16, loop=False)
HEART, NO_HEART, BALL, SPIKES, BULLET, SPIT = 28, 29, 30, 31, 38, 39

SOUNDS = {file.stem: pe.Sound(file) for file in sorted(ASSETS.glob("*.wav"))}
MUSIC = {file.stem: pe.Music(file) for file in sorted(ASSETS.glob("*.ogg"))}


def preload(world: pe.World) -> None:
    """With everything loaded first, nothing that is spawned later has to wait."""
    world.preload(THINGS, WARDEN, PORTAL, LIFT, ROCKET, LOGO, SOUNDS, MUSIC)
    world.wait_for_resources()

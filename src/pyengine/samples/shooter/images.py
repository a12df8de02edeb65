"""The game's images."""

from pathlib import Path

import pyengine as pe

ALL: list[pe.Image] = []


def _image(name: str) -> pe.Image:
    ALL.append(pe.Image(Path(__file__).absolute().parent / "assets" / f"{name}.png"))
    return ALL[-1]


HERO_STANDING = _image("hero_stand")
HERO_RUNNING = (_image("hero_run1"), _image("hero_run2"))
HERO_JUMPING = _image("hero_jump")
MONSTER = (_image("monster1"), _image("monster2"))
BALL = _image("ball")
BULLET = _image("bullet")
GEM = _image("gem")
ROCKET = _image("rocket")

MOSS = (_image("moss1"), _image("moss2"), _image("moss3"))
EARTH = (_image("earth1"), _image("earth2"), _image("earth3"))
SHRUBS = (_image("shrub1"), _image("shrub2"), _image("shrub3"))
GIRDER = _image("girder")
LIFT = _image("lift")

SKY = _image("sky")
MOUNTAINS = _image("mountains")
HILLS = _image("hills")

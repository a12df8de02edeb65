"""The images, models and sounds."""

from pathlib import Path

import pyengine as pe

_FOLDER = Path(__file__).absolute().parent / "assets"
_MAPS = ("star", "lava", "ocean", "moon", "desert", "gas", "ice", "sky")
_MODELS = ("ship", "crystal", "rings", "rock1", "rock2", "rock3")

IMAGES = {name: pe.Image(_FOLDER / f"{name}.jpg") for name in _MAPS}
IMAGES |= {name: pe.Image(_FOLDER / f"{name}.png") for name in ("glow", "air")}
MODELS = {name: pe.Model(_FOLDER / f"{name}.glb") for name in _MODELS}
SOUNDS = {name: pe.Sound(_FOLDER / f"{name}.wav") for name in ("collect", "bump", "engine")}

"""The images and sounds."""

from pathlib import Path

import pyengine as pe

_FOLDER = Path(__file__).absolute().parent / "assets"
_NAMES = ("sun", "lava", "ocean", "desert", "ringed", "gas", "ice", "nebula", "stars", "ship", "flame")

IMAGES = {name: pe.Image(_FOLDER / f"{name}.png") for name in _NAMES}
CHIME = pe.Sound(_FOLDER / "chime.wav")
ENGINE = pe.Sound(_FOLDER / "engine.wav")

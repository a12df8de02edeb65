"""The levels. Each is a Tiled map in assets/."""

import pyengine as pe

from . import boss, factories, monsters
from .media import ASSETS, SIZE, Layer

NAMES = ("marsh", "caves", "works")  # each is also the name of its music
PREFABS = (
    *(factories.platform, factories.lift, factories.door, factories.spring, factories.spikes, factories.lava),
    *(
        factories.gem,
        factories.heart,
        factories.checkpoint,
        factories.portal,
        factories.rocket,
        factories.sign,
    ),
    *(monsters.monster, monsters.hopper, monsters.bat, monsters.spitter, monsters.ball, boss.warden),
)


def load(world: pe.World, name: str) -> pe.Transform:
    """Spawn a map and a camera, and return where the map says to start."""
    level = world.load_map(ASSETS / f"{name}.tmx", PREFABS, strict=True)
    motes = pe.Particles(rate=14, radius=240, speed=8, lifetime=4, size=1, layer=Layer.SPARKS)
    motes.color = level.properties["motes"]
    camera = pe.Camera(smoothing=0.16, bounds=level.bounds, size=SIZE)
    world.spawn(camera, motes, name="camera")
    start = world.find("start")
    if start is None:
        raise pe.MapError(f"{level.path} has no object named 'start'")
    return start.transform

"""The sample's bot, for measure.py. The same file runs on the desktop and in the page."""

import sys
import time

import pyengine as pe
from pyengine.samples import shooter

WARM_UP, FRAMES = 600, 1800
IS_DESKTOP = sys.platform != "emscripten"


def play(backend: str) -> None:
    world = pe.World(1)
    with pe.Game(world, size=shooter.SIZE, scale=1, backend=backend) as game:
        shooter.setup(world, autoplay=True)
        world.wait_for_resources()
        for word, frames in (("start", WARM_UP), ("end", FRAMES)):
            for _ in range(frames):
                game.frame()
                if IS_DESKTOP:  # as a display would make it wait, which leaves the caches as cold
                    time.sleep(-time.monotonic() % (1 / 60))
            print(word, time.thread_time() if IS_DESKTOP else "", flush=True)

"""Has bots play the sample and Lantern, and fails unless 90% of each game's own updates ran natively.

usage: python native_share.py SAMPLE_MODULE LANTERN_MODULE

It needs only pyengine, so that it can check an installed wheel, or be packaged with the two games.
"""

import importlib
import sys
from pathlib import Path

import pyengine as pe

TICKS = 1800
LEAST_SHARE = 0.9


def play(module, setup, size):
    world = pe.World(seed=1, assets=Path(module.__file__).parent)
    with pe.Game(world, size=size, headless=True) as game:
        setup(world)
        world.wait_for_resources()
        game.run(ticks=TICKS)
    classes = {place.rule.cls for place in world._places()}
    reports = [world.explain(cls) for cls in classes if cls.__module__.startswith(module.__name__)]
    native = sum(report.native_updates for report in reports)
    total = native + sum(report.python_updates for report in reports)
    print(f"{module.__name__}: {native:,} of {total:,} own updates were native")
    if total < 2 * TICKS or native < LEAST_SHARE * total:
        sys.exit("\n".join(["That is too few.", *map(str, reports)]))


def check(sample, lantern):
    def night(world):
        lantern.setup(world)
        world.one(lantern.Keeper).entity.add(lantern.Bot())

    play(sample, lambda world: sample.setup(world, autoplay=True), sample.SIZE)
    play(lantern, night, (lantern.WIDTH, lantern.HEIGHT))


if __name__ == "__main__":
    check(*map(importlib.import_module, sys.argv[1:]))

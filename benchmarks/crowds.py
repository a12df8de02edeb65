"""Solid bodies in crowds: a heap of circles against pymunk's step, and the whole game of horde.py.

To time that game on another version of the engine too, set PYENGINE_BASELINE to its `src` folder, built.
"""

import math
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

import pymunk

import pyengine as pe
from benchmarks import horde
from benchmarks.contest import Target, record

COUNT = 3000
RADIUS = 5
SPEED = 60.0
STAGES = {"walking in": 60, "closing up": 180, "packed": 60}  # ticks
GAME_ROUNDS = 6


class Seek(pe.Component):
    body: pe.Body = pe.sibling()

    def update(self, dt: float) -> None:
        x, y = self.transform.x, self.transform.y
        scale = -SPEED / max(math.sqrt(x * x + y * y), 1.0)
        self.body.vx, self.body.vy = x * scale, y * scale


def places() -> list[tuple[float, float]]:
    """Scattered over a disc, with no two in contact."""
    random, span = Random(1), range(-40, 41)
    spots = sorted(((x, y) for x in span for y in span), key=lambda spot: math.hypot(*spot))[:COUNT]
    random.shuffle(spots)
    return [(16 * x + random.uniform(-2.5, 2.5), 16 * y + random.uniform(-2.5, 2.5)) for x, y in spots]


def press_on_a_point() -> bool:
    """A whole tick of pyengine's, steering included, against pymunk's step alone."""
    world, space = pe.World(), pymunk.Space()
    space.use_spatial_hash(4 * RADIUS, 10 * COUNT)
    for x, y in places():
        collider = pe.Collider(2 * RADIUS, 2 * RADIUS, solid=True, shape="circle")
        world.spawn(pe.Transform(x, y), collider, pe.Body(max_slope=0), Seek())
        body = pymunk.Body(1, math.inf)
        body.position = x, y
        space.add(body, pymunk.Circle(body, RADIUS))
    bodies, met = list(space.bodies), True
    for stage, ticks in STAGES.items():
        ours = theirs = 0.0
        for _ in range(ticks // 10):  # interleaved, so that a busy moment on the machine is shared
            start = time.process_time()
            world.step(10)
            ours += time.process_time() - start
            for _ in range(10):
                for body in bodies:
                    x, y = body.position
                    scale = -SPEED / max(math.hypot(x, y), 1.0)
                    body.velocity = x * scale, y * scale
                start = time.process_time()
                space.step(1 / 60)
                theirs += time.process_time() - start
        figures = {"pyengine": 1000 * ours / ticks, "pymunk's step": 1000 * theirs / ticks}
        title = f"{COUNT:,} solid circles press on one point, {stage}, per tick"
        met &= record(title, "ms", figures, [Target("pyengine", "pymunk's step", 2)])
    # Two solvers never give the same places, so check that this one has made a proper heap.
    spread = max(math.hypot(*seek.transform.position) for seek in world.query(Seek)) + RADIUS
    if not 0.7 < COUNT * (RADIUS / spread) ** 2 < 0.91:
        raise SystemExit(f"the circles are not packed side by side: their heap has a radius of {spread:.0f}")
    return met


def play_the_game() -> bool:
    sources = {"pyengine": str(Path(pe.__file__).parent.parent)}
    if baseline := os.environ.get("PYENGINE_BASELINE"):
        sources["the baseline version"] = baseline
    figures = dict.fromkeys(sources, 0.0)
    with ExitStack() as stack:
        games = {name: stack.enter_context(start_game(source)) for name, source in sources.items()}
        for _ in range(GAME_ROUNDS):
            for name, game in games.items():
                assert game.stdin is not None and game.stdout is not None
                print(file=game.stdin, flush=True)
                seconds, enemies, kills, _wounds = map(float, game.stdout.readline().split())
                figures[name] += 1000 * seconds / GAME_ROUNDS
                if enemies != horde.ENEMIES or not kills:
                    raise SystemExit(f"{name} has {enemies:g} enemies after {kills:g} kills")
    targets = [Target("pyengine", 16.0), *(Target("pyengine", name, 4) for name in list(sources)[1:])]
    title = f"A whole game with {horde.ENEMIES:,} chasing, solid enemies, per tick"
    return record(title, "ms", figures, targets)


def start_game(source: str) -> subprocess.Popen[str]:
    environment = os.environ | {"PYTHONPATH": source}
    command = [sys.executable, "-P", horde.__file__]
    return subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def run() -> bool:
    return press_on_a_point() & play_the_game()

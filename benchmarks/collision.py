"""Move 16 x 16 boxes that cover a tenth of the area, then list every overlapping pair."""

import math
from random import Random
from typing import Any

import pymunk

import pyengine as pe
from benchmarks.contest import Contender, Target, race

SIDE = 16
COVER = 0.1
TICK_RATE = 64  # with whole speeds, positions are then exact, and the same in both engines
TICKS = 4  # in a round


def boxes(count: int) -> list[tuple[float, float, float, float]]:
    """Their places and speeds. No two ever share an edge, on which the engines' rules differ."""
    random, width = Random(1), int(math.sqrt(count * SIDE * SIDE / COVER))
    return [
        (
            random.randrange(width) + index / 2**24,
            random.randrange(width) + index / 2**24,
            random.randint(-60, 60),
            random.randint(-60, 60),
        )
        for index in range(count)
    ]


def with_pyengine(count: int) -> Contender:
    """A whole tick, which also sweeps the boxes and keeps track of their touches."""
    world = pe.World(tick_rate=TICK_RATE)
    numbers = {
        world.spawn(pe.Transform(x, y), pe.Collider(SIDE, SIDE), pe.Body(vx, vy)): number
        for number, (x, y, vx, vy) in enumerate(boxes(count))
    }
    pairs = []

    def run() -> None:
        for _ in range(TICKS):
            world.step()
            pairs[:] = world.space.pairs()

    return Contender(run, lambda: [(numbers[a], numbers[b]) for a, b in pairs], units=count * TICKS)


def with_pymunk(count: int, *, listing: bool = True) -> Contender:
    """Sensors in a spatial hash whose cells suit them. Without `listing`, Python is told of no pair."""
    space = pymunk.Space()
    space.use_spatial_hash(2 * SIDE, 10 * count)
    numbers = {}
    for number, (x, y, vx, vy) in enumerate(boxes(count)):
        body = pymunk.Body(1, math.inf)
        body.position, body.velocity = (x, y), (vx, vy)
        shape = pymunk.Poly.create_box(body, (SIDE, SIDE))
        shape.sensor = True
        space.add(body, shape)
        numbers[shape] = number
    pairs: list[Any] = []

    def listen() -> None:
        space.on_collision(pre_solve=lambda arbiter, *_: pairs.append(arbiter.shapes))

    def run() -> None:
        for _ in range(TICKS):
            pairs.clear()
            space.step(1 / TICK_RATE)

    def result() -> list[tuple[int, ...]]:
        if not listing:
            listen()
            space.step(1e-300)  # which moves nothing
        return sorted(tuple(sorted((numbers[a], numbers[b]))) for a, b in pairs)

    if listing:
        listen()
    return Contender(run, result, units=count * TICKS)


def run() -> bool:
    unlisted = "pymunk spatial hash, pairs not listed"
    against_pymunk = race(
        "Move 10,000 boxes and find their pairs, per box",
        {
            "pyengine": with_pyengine(10_000),
            "pymunk spatial hash": with_pymunk(10_000),
            unlisted: with_pymunk(10_000, listing=False),
        },
        10_000,
        [Target("pyengine", "pymunk spatial hash", 5), Target("pyengine", unlisted, 5)],
    )
    few, many, peer = with_pyengine(10_000), with_pyengine(100_000), with_pymunk(100_000, listing=False)
    sizes = {
        "pyengine, 100,000": many,
        f"{unlisted}, 100,000": peer,
        # Its boxes are others, so its pairs cannot be compared here; the race above checks that workload.
        "pyengine, 10,000": Contender(few.run, many.result, units=few.units),
    }
    at_scale = race(
        "Move 100,000 boxes and find their pairs, per box",
        sizes,
        100_000,
        [Target("pyengine, 100,000", "pyengine, 10,000", 10 / 15)],
        rounds=6,
    )
    return against_pymunk and at_scale

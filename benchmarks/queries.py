"""A Python loop over the 10,000 of 30,000 entities that match a query, reading one field."""

from collections.abc import Callable

import esper

import pyengine as pe
from benchmarks import logic
from benchmarks.contest import Contender, Target, race
from benchmarks.logic import PlainPosition, PlainVelocity, Velocity

MATCHES = 10_000
LOOPS = 5


def looping(loop: Callable[[], float], change: Callable[[], object] | None) -> Contender:
    totals = []

    def run() -> None:
        for _ in range(LOOPS):
            if change is not None:
                change()
            totals.append(loop())

    return Contender(run, lambda: totals)


def engine(start: logic.Start, *, changing: bool) -> Contender:
    world = pe.World()
    for index, (x, y, dx, dy) in enumerate(start):
        world.spawn(pe.Transform(x, y), *([] if index % 3 else [Velocity(dx, dy)]))

    def loop() -> float:
        total = 0.0
        for _position, velocity in world.query(pe.Transform, Velocity):
            total += velocity.dx
        return total

    return looping(loop, (lambda: world.spawn(Velocity(1.0, 0.0))) if changing else None)


def esper_loop(start: logic.Start, *, changing: bool) -> Contender:
    esper.clear_database()
    for index, (x, y, dx, dy) in enumerate(start):
        esper.create_entity(PlainPosition(x, y), *([] if index % 3 else [PlainVelocity(dx, dy)]))

    def loop() -> float:
        total = 0.0
        for _, (_position, velocity) in esper.get_components(PlainPosition, PlainVelocity):
            total += velocity.dx
        return total

    def change() -> None:
        esper.create_entity(PlainPosition(0.0, 0.0), PlainVelocity(1.0, 0.0))

    return looping(loop, change if changing else None)


def run() -> bool:
    # Whole speeds, whose sum does not depend on the order of the loop.
    start = [(x, y, dx // 1, dy) for x, y, dx, dy in logic.starting_values(3 * MATCHES)]
    met = []
    for changing, when, factor in ((False, "", 1 / 1.5), (True, " after a change", 10)):
        contenders = {
            "pyengine": engine(start, changing=changing),
            "esper": esper_loop(start, changing=changing),
        }
        title = f"A Python loop over a query{when}, per match"
        met.append(race(title, contenders, MATCHES * LOOPS, [Target("pyengine", "esper", factor)], 40))
    return all(met)

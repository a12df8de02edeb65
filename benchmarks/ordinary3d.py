"""Ten ordinary 3D updates, compiled and with `compile=False`, which must end with the same digest."""

import math
import statistics
import time
from pathlib import Path

import pyengine as pe
from benchmarks import behaviours3d as game
from benchmarks.contest import record

COUNT, TICKS, ROUNDS = 300, 10, 8
_SHIP = Path(pe.__file__).parent / "samples" / "planets" / "assets" / "ship.glb"


def _world_of(cls: type[pe.Component], *, compile: bool) -> pe.World:
    world = pe.World(1, compile=compile)
    uniform, ship = world.random.uniform, pe.Model(_SHIP)
    world.preload(ship)
    world.wait_for_resources()
    targets = [world.spawn(pe.Transform3D(5 * at - 10, 3, at), game.Target()) for at in range(5)]
    if cls is game.Hover:
        world.spawn(pe.Transform3D(y=-100), pe.Mesh(pe.Model.sphere(100)))
    for number in range(COUNT):
        parts = [cls(target=targets[number % 5]) if cls in (game.Missile, game.SpringCamera) else cls()]
        if cls is game.Pickup:
            parts.append(pe.Mesh(pe.Model.cube()))
        elif cls is game.Plane:
            parts += [pe.Mesh(ship), pe.Animation3D()]
        place = uniform(-18, 18), uniform(1, 9), uniform(-18, 18)
        world.spawn(pe.Transform3D(*place, yaw=uniform(-180, 180)), *parts)
    boids = list(world.query(game.Boid))
    for number, boid in enumerate(boids):
        boid.flock = [boids[(number + step) % COUNT] for step in range(1, 9)]
    return world


def _best_times(cls: type[pe.Component]) -> tuple[float, ...]:
    """Nanoseconds an update, compiled and not."""
    worlds, best = (_world_of(cls, compile=True), _world_of(cls, compile=False)), [math.inf, math.inf]
    for _ in range(ROUNDS):
        for index, world in enumerate(worlds):
            world.wait_for_compiler()
            start = time.thread_time_ns()
            world.step(TICKS)
            best[index] = min(best[index], (time.thread_time_ns() - start) / (TICKS * COUNT))
    if worlds[0].digest() != worlds[1].digest():
        raise SystemExit(f"ordinary3d: the compiled {cls.__name__} differs from Python's")
    return tuple(best)


def run() -> bool:
    times = {cls.__name__: _best_times(cls) for cls in game.BEHAVIOURS}
    print()
    for name, (compiled, plain) in times.items():
        print(f"  {name:14}{compiled:8,.0f} ns, and {plain:6,.0f} in Python: {plain / compiled:.1f}x")
    means = map(statistics.geometric_mean, zip(*times.values(), strict=True))
    figures = dict(zip(("pyengine", "compile=False"), means, strict=True))
    return record("Ten ordinary 3D behaviours: geometric mean of an update", "ns", figures, [])

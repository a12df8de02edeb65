"""The logic workload as keelpy wants it: a system over structured arrays."""

import keel
import numpy as np

from benchmarks.logic import FLOOR, GRAVITY, Start


@keel.component
class Position:
    x: float
    y: float


@keel.component
class Velocity:
    dx: float
    dy: float


def balls(world: keel.World, dt: float) -> None:
    for position, velocity in world.query(Position, Velocity):
        x, y, dx, dy = position["x"], position["y"], velocity["dx"], velocity["dy"]
        dy += GRAVITY * dt
        x += dx * dt
        y += dy * dt
        below = np.flatnonzero(y > FLOOR)
        y[below] = FLOOR
        dy[below] = -dy[below]


def populate(start: Start) -> tuple[keel.World, list[int]]:
    world = keel.World()
    entities = [world.spawn(Position(x, y), Velocity(dx, dy)) for x, y, dx, dy in start]
    world.flush()
    return world, entities


def state(world: keel.World) -> Start:
    return [
        (*place, *speed)
        for position, velocity in world.query(Position, Velocity)
        for place, speed in zip(position.tolist(), velocity.tolist(), strict=True)
    ]

"""Parented transforms: a tick that turns every parent, then every child's world position."""

import cmath
import math

import pyengine as pe
from benchmarks import logic
from benchmarks.contest import Contender, Target, race

CHILDREN = 10_000
EVERYWHERE = (-1e9, -1e9, 1e9, 1e9)


class Part(pe.Component):
    pass


class Spin(pe.Component):
    def update(self, dt: float) -> None:
        self.transform.rotation += 40 * dt
        self.transform.x += dt


def family(per_parent: int, *, read: bool) -> Contender:
    world = pe.World()
    parents = [world.spawn(Spin()) for _ in range(CHILDREN // per_parent)]
    children = [
        world.spawn(pe.Transform(x=5), Part(), parent=parent) for parent in parents for _ in range(per_parent)
    ]

    def run() -> None:
        for _ in range(logic.TICKS):
            world.step()
            if read:  # in the core, a pool at a time, as streaming, drawing and collision do
                world._beyond(Part, *EVERYWHERE)

    def correct() -> bool:
        spin = parents[0].transform
        expected = spin.x + cmath.rect(5, math.radians(spin.rotation))
        return all(cmath.isclose(complex(*child.world_transform[:2]), expected) for child in children)

    return Contender(run, correct)


def run() -> bool:
    workload = logic.engine(logic.starting_values(CHILDREN), logic.Ball)
    contenders = {
        "logic workload": Contender(workload.run, lambda: True),
        "10 children a parent": family(10, read=True),
        "1 child a parent": family(1, read=True),
        "1 child a parent, never read": family(1, read=False),
    }
    targets = [Target(name, "logic workload", 1 / 3) for name in list(contenders)[1:]]
    return race(
        f"Hierarchy, {CHILDREN:,} children, per child and tick", contenders, CHILDREN * logic.TICKS, targets
    )

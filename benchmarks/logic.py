"""The logic workload: gravity, movement and a bounce at the floor, as one method and as three."""

import ctypes
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import esper
import numpy as np

import pyengine as pe
from benchmarks import classic, handwritten
from benchmarks.back_ends import MACHINE_CODE, available_back_ends, back_end
from benchmarks.contest import Contender, Target, race

GRAVITY = 900.0
FLOOR = 600.0
DT = 1 / 60
ENTITIES = 10_000
TICKS = 20

Start = list[tuple[float, float, float, float]]


def starting_values(count: int) -> Start:
    """Each entity's x, y, dx and dy."""
    uniform = random.Random(1).uniform
    return [(uniform(0, 800), uniform(0, FLOOR), uniform(-99, 99), uniform(-99, 99)) for _ in range(count)]


class Velocity(pe.Component):
    dx: float = 0.0
    dy: float = 0.0


class Ball(pe.Component):
    velocity: Velocity = pe.sibling()

    def update(self, dt: float) -> None:
        position, velocity = self.transform, self.velocity
        velocity.dy += GRAVITY * dt
        position.x += velocity.dx * dt
        position.y += velocity.dy * dt
        if position.y > FLOOR:
            position.y = FLOOR
            velocity.dy = -velocity.dy


class Fall(pe.Component):
    velocity: Velocity = pe.sibling()

    def update(self, dt: float) -> None:
        self.velocity.dy += GRAVITY * dt


class Move(pe.Component):
    velocity: Velocity = pe.sibling()

    def update(self, dt: float) -> None:
        position, velocity = self.transform, self.velocity
        position.x += velocity.dx * dt
        position.y += velocity.dy * dt


class Bounce(pe.Component):
    velocity: Velocity = pe.sibling()

    def update(self, dt: float) -> None:
        position = self.transform
        if position.y > FLOOR:
            position.y = FLOOR
            self.velocity.dy = -self.velocity.dy


class Motion(Velocity):
    """Data alone, for the manager below."""


class Balls(pe.Manager[Motion]):
    def each(self, velocity: Motion, dt: float) -> None:
        position = velocity.transform
        velocity.dy += GRAVITY * dt
        position.x += velocity.dx * dt
        position.y += velocity.dy * dt
        if position.y > FLOOR:
            position.y = FLOOR
            velocity.dy = -velocity.dy


def state(world: pe.World) -> Start:
    return [(t.x, t.y, v.dx, v.dy) for t, v in world.query(pe.Transform, Velocity)]


def engine(
    start: Start, *logic: type[pe.Component], data: type[Velocity] = Velocity, native: bool = True
) -> Contender:
    world = pe.World(compile=native)
    for x, y, dx, dy in start:
        world.spawn(pe.Transform(x, y), data(dx, dy), *(cls() for cls in logic))

    def result() -> Start:
        if native and world.explain().python_updates:
            raise SystemExit(f"the logic did not run natively:\n{world.explain()}")
        return state(world)

    return Contender(lambda: world.step(TICKS), result)


class CompiledBall(Ball):
    """A class of its own, since all worlds share the machine code of one."""


def with_machine_code(start: Start) -> dict[str, Contender]:
    """By name; empty without the jit extra. It is warmed up on a throw-away world."""
    if MACHINE_CODE not in available_back_ends():
        return {}
    with back_end(MACHINE_CODE):
        world = pe.World()
        world.spawn_many(ENTITIES, Velocity(), CompiledBall())
        world.step(TICKS)
        world.wait_for_compiler()
    if not world.explain(CompiledBall).machine_code:
        raise SystemExit(f"the logic has no machine code:\n{world.explain(CompiledBall)}")
    return {MACHINE_CODE: engine(start, CompiledBall)}


def near_c(contenders: dict[str, Contender]) -> list[Target]:
    return (
        [Target(MACHINE_CODE, "C by hand", 1 / 1.5)] if {MACHINE_CODE, "C by hand"} <= set(contenders) else []
    )


@dataclass(slots=True)
class PlainPosition:
    x: float
    y: float
    entity: Any = None


@dataclass(slots=True)
class PlainVelocity:
    dx: float
    dy: float
    entity: Any = None


class ClassicBall:
    entity: classic.Entity

    def update(self, dt: float) -> None:
        components = self.entity.components
        position, velocity = components["position"], components["velocity"]
        velocity.dy += GRAVITY * dt
        position.x += velocity.dx * dt
        position.y += velocity.dy * dt
        if position.y > FLOOR:
            position.y = FLOOR
            velocity.dy = -velocity.dy


class ClassicFall:
    entity: classic.Entity

    def update(self, dt: float) -> None:
        self.entity.components["velocity"].dy += GRAVITY * dt


class ClassicMove:
    entity: classic.Entity

    def update(self, dt: float) -> None:
        components = self.entity.components
        position, velocity = components["position"], components["velocity"]
        position.x += velocity.dx * dt
        position.y += velocity.dy * dt


class ClassicBounce:
    entity: classic.Entity

    def update(self, dt: float) -> None:
        position = self.entity.components["position"]
        if position.y > FLOOR:
            velocity = self.entity.components["velocity"]
            position.y = FLOOR
            velocity.dy = -velocity.dy


def repeated(tick: Callable[[float], None], ticks: int = TICKS) -> Callable[[], None]:
    def run() -> None:
        for _ in range(ticks):
            tick(DT)

    return run


def plain_pairs(start: Start) -> tuple[list[tuple[PlainPosition, PlainVelocity]], Callable[[], Start]]:
    pairs = [(PlainPosition(x, y), PlainVelocity(dx, dy)) for x, y, dx, dy in start]
    return pairs, lambda: [(p.x, p.y, v.dx, v.dy) for p, v in pairs]


def classic_design(start: Start, *logic: type) -> Contender:
    pairs, result = plain_pairs(start)
    order = tuple(cls.__name__ for cls in logic)
    entities = [
        classic.Entity(order, position=position, velocity=velocity, **{cls.__name__: cls() for cls in logic})
        for position, velocity in pairs
    ]
    return Contender(repeated(classic.World(entities).step), result)


def esper_tick(dt: float) -> None:
    pull, floor = GRAVITY * dt, FLOOR
    for _, (position, velocity) in esper.get_components(PlainPosition, PlainVelocity):
        velocity.dy += pull
        position.x += velocity.dx * dt
        position.y += velocity.dy * dt
        if position.y > floor:
            position.y = floor
            velocity.dy = -velocity.dy


def esper_loop(start: Start) -> Contender:
    pairs, result = plain_pairs(start)
    esper.clear_database()
    for pair in pairs:
        esper.create_entity(*pair)
    return Contender(repeated(esper_tick), result)


def numpy_arrays(start: Start) -> Contender:
    columns = np.array(start).T.copy()
    x, y, dx, dy = columns
    scratch = np.empty_like(x)

    def tick(dt: float) -> None:
        np.add(dy, GRAVITY * dt, out=dy)
        np.add(x, np.multiply(dx, dt, out=scratch), out=x)
        np.add(y, np.multiply(dy, dt, out=scratch), out=y)
        below = np.flatnonzero(y > FLOOR)
        y[below] = FLOOR
        dy[below] = -dy[below]

    return Contender(repeated(tick), lambda: [tuple(row) for row in columns.T.tolist()])


def c_loop(start: Start) -> dict[str, Contender]:
    """By name; empty if there is no compiler."""
    library = handwritten.library("logic.c")
    if library is None:
        return {}
    library.tick.argtypes = (ctypes.c_void_p, ctypes.c_int, *[ctypes.c_double] * 3)
    columns = np.array(start).T.copy()
    address = columns.ctypes.data
    run = repeated(lambda dt: library.tick(address, len(start), GRAVITY, FLOOR, dt))
    return {"C by hand": Contender(run, lambda: [tuple(row) for row in columns.T.tolist()])}


def run() -> bool:
    start = starting_values(ENTITIES)
    three = (Fall, Move, Bounce)
    contenders = {
        "pyengine": engine(start, Ball),
        "pyengine, three components": engine(start, *three),
        "pyengine, a manager's each": engine(start, data=Motion),
        "compile=False": engine(start, Ball, native=False),
        "compile=False, three components": engine(start, *three, native=False),
        "classic": classic_design(start, ClassicBall),
        "classic, three components": classic_design(start, ClassicFall, ClassicMove, ClassicBounce),
        "esper, one loop": esper_loop(start),
        "numpy by hand": numpy_arrays(start),
        **with_machine_code(start),
        **c_loop(start),
    }
    targets = [
        Target("pyengine", "esper, one loop", 30),
        Target("pyengine", "numpy by hand", 1 / 2),
        Target("pyengine, three components", "esper, one loop", 15),
        Target("compile=False", "classic", 1),
        Target("compile=False, three components", "classic, three components", 1),
        Target("pyengine, a manager's each", "pyengine", 1 / 1.1),
        *near_c(contenders),
    ]
    return race(f"Logic, {ENTITIES:,} entities, per entity and tick", contenders, ENTITIES * TICKS, targets)

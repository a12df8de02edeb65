"""Logic that leaves blocks: for some entities, and for all of them."""

import random
from collections import deque
from dataclasses import field

import pyengine as pe
from benchmarks import classic, logic
from benchmarks.contest import Contender, Target, race
from benchmarks.logic import ENTITIES, FLOOR, GRAVITY, Velocity

TICKS = 5
PULL = {"air": GRAVITY, "water": GRAVITY / 4}


class Reporter(pe.Component):
    """A ball that, if it is watched, writes its height in a shared log."""

    velocity: Velocity = pe.sibling()
    watched: bool
    log: deque[float]

    def update(self, dt: float) -> None:
        position, velocity = self.transform, self.velocity
        velocity.dy += GRAVITY * dt
        position.x += velocity.dx * dt
        position.y += velocity.dy * dt
        if position.y > FLOOR:
            position.y = FLOOR
            velocity.dy = -velocity.dy
        if self.watched:
            self.log.append(position.y)


class ClassicReporter:
    entity: classic.Entity

    def __init__(self, watched: bool, log: deque[float]) -> None:
        self.watched = watched
        self.log = log

    def update(self, dt: float) -> None:
        components = self.entity.components
        position, velocity = components["position"], components["velocity"]
        velocity.dy += GRAVITY * dt
        position.x += velocity.dx * dt
        position.y += velocity.dy * dt
        if position.y > FLOOR:
            position.y = FLOOR
            velocity.dy = -velocity.dy
        if self.watched:
            self.log.append(position.y)


class Comet(pe.Component):
    """A ball that looks its gravity up by name and leaves a trail, so that blocks take no path through it."""

    velocity: Velocity = pe.sibling()
    medium: str = "air"
    trail: deque[float] = field(default_factory=lambda: deque(maxlen=2))

    def update(self, dt: float) -> None:
        position, velocity = self.transform, self.velocity
        velocity.dy += PULL[self.medium] * dt
        position.x += velocity.dx * dt
        position.y += velocity.dy * dt
        if position.y > FLOOR:
            position.y = FLOOR
            velocity.dy = -velocity.dy
        self.trail.append(position.y)


class ClassicComet:
    entity: classic.Entity

    def __init__(self, medium: str) -> None:
        self.medium = medium
        self.trail: deque[float] = deque(maxlen=2)

    def update(self, dt: float) -> None:
        components = self.entity.components
        position, velocity = components["position"], components["velocity"]
        velocity.dy += PULL[self.medium] * dt
        position.x += velocity.dx * dt
        position.y += velocity.dy * dt
        if position.y > FLOOR:
            position.y = FLOOR
            velocity.dy = -velocity.dy
        self.trail.append(position.y)


def engine(make, logs, *, native: bool = True) -> Contender:
    """`make` gives the logic for an entity's number; `logs` gives what a list of those has written."""
    world = pe.World(compile=native)
    made = []
    for number, (x, y, dx, dy) in enumerate(logic.starting_values(ENTITIES)):
        made.append(make(number))
        world.spawn(pe.Transform(x, y), Velocity(dx, dy), made[-1])
    return Contender(lambda: world.step(TICKS), lambda: (logic.state(world), logs(made)))


def classic_design(make, logs) -> Contender:
    pairs, state = logic.plain_pairs(logic.starting_values(ENTITIES))
    made = [make(number) for number in range(ENTITIES)]
    order = ("logic",)
    entities = [
        classic.Entity(order, position=position, velocity=velocity, logic=component)
        for (position, velocity), component in zip(pairs, made, strict=True)
    ]
    return Contender(logic.repeated(classic.World(entities).step, TICKS), lambda: (state(), logs(made)))


def some_exit(percent: int, target: Target) -> bool:
    watched = set(random.Random(2).sample(range(ENTITIES), ENTITIES * percent // 100))

    def reporters(cls: type):
        log: deque[float] = deque(maxlen=len(watched))
        return lambda number: cls(number in watched, log), lambda made: log

    contenders = {
        "pyengine": engine(*reporters(Reporter)),
        "compile=False": engine(*reporters(Reporter), native=False),
        "classic": classic_design(*reporters(ClassicReporter)),
    }
    title = f"Logic in which {percent}% of entities exit, per entity and tick"
    return race(title, contenders, ENTITIES * TICKS, [target], 40)


def all_exit() -> bool:
    media = list(PULL)

    def comets(cls: type):
        return lambda number: cls(media[number % 2]), lambda made: [comet.trail for comet in made]

    contenders = {"pyengine": engine(*comets(Comet)), "classic": classic_design(*comets(ClassicComet))}
    title = "Logic that blocks cannot take, per entity and tick"
    return race(title, contenders, ENTITIES * TICKS, [Target("pyengine", "classic", 1.2)], 40)


def run() -> bool:
    few = some_exit(1, Target("pyengine", "classic", 8))
    half = some_exit(50, Target("pyengine", "compile=False", 1 / 1.1))
    return all([few, half, all_exit()])

"""A dozen components as games write them, against the very same methods on plain Python objects."""

import random
import statistics
from collections.abc import Callable
from typing import Any

import pyengine as pe
from benchmarks import dozen
from benchmarks.contest import OUTCOMES, Contender, Target, race, record

ENTITIES = 5_000
TICKS = 10
DT = 1 / 60


def build(cls: type[pe.Component]) -> tuple[pe.World, list[Any]]:
    world, uniform = pe.World(seed=1), random.Random(1).uniform
    player = world.spawn(pe.Transform(400, 300))
    parts = []
    for _ in range(ENTITIES):
        part: Any = cls()
        for name in ("timer", "angle"):
            if hasattr(part, name):
                setattr(part, name, uniform(0, 2))
        if hasattr(part, "target"):
            part.target = player
        place = pe.Transform(uniform(0, 800), uniform(0, 600), uniform(-180, 180))
        dice = [pe.Dice()] if cls is dozen.Wander else []
        world.spawn(place, dozen.Velocity(uniform(-99, 99), uniform(-99, 99)), *dice, part)
        parts.append(part)
    return world, parts


def numbers(component: Any, cls: type[pe.Component]) -> dict[str, Any]:
    return {f.name: getattr(component, f.name) for f in cls.__layout__.fields if f.link is None}


def plain_class(cls: type[pe.Component]) -> type:
    """The component's methods and constants on a class with slots, which is the quickest plain Python."""
    names = [field.name for field in cls.__layout__.fields]
    kept = {
        name: value for name, value in vars(cls).items() if name not in names and not name.startswith("__")
    }
    return type(cls.__name__, (), {"__slots__": [*names, "transform"], **kept})


class PlainEntity:
    __slots__ = ("alive", "transform")
    alive: bool
    transform: Any


def plain_copies(world: pe.World, parts: list[Any]) -> list[Any]:
    classes = {cls: plain_class(cls) for cls in (pe.Transform, pe.Dice, dozen.Velocity, type(parts[0]))}

    def copy(component: pe.Component) -> Any:
        twin = classes[type(component)]()
        for name, value in numbers(component, type(component)).items():
            setattr(twin, name, player if name == "target" else value)
        return twin

    player = PlainEntity()
    player.alive, player.transform = True, copy(world.entity(1).transform)
    twins = [copy(part) for part in parts]
    for part, twin in zip(parts, twins, strict=True):
        for name in ("transform", "velocity", "dice"):
            if hasattr(part, name):
                setattr(twin, name, copy(getattr(part, name)))
    return twins


def state_of(parts: list[Any], cls: type[pe.Component]) -> Callable[[], object]:
    def state(part: Any) -> object:
        velocity = numbers(part.velocity, dozen.Velocity) if hasattr(part, "velocity") else None
        return numbers(part, cls) | {"target": None}, numbers(part.transform, pe.Transform), velocity

    return lambda: [state(part) for part in parts]


def speed_up(cls: type[pe.Component]) -> tuple[float, float]:
    """Nanoseconds for an entity: native, and in plain Python."""
    world, parts = build(cls)
    twins = plain_copies(world, parts)

    def plain() -> None:
        for _ in range(TICKS):
            for twin in twins:
                twin.update(DT)

    contenders = {
        "pyengine": Contender(lambda: world.step(TICKS), state_of(parts, cls)),
        "plain Python": Contender(plain, state_of(twins, cls)),
    }
    race(f"{cls.__name__}, per entity and tick", contenders, ENTITIES * TICKS, [])
    if world.explain(cls).python_updates:
        raise SystemExit(f"{cls.__name__} did not run wholly natively:\n{world.explain(cls)}")
    figures = OUTCOMES.pop().figures
    return figures["pyengine"], figures["plain Python"]


def run() -> bool:
    native, plain = zip(*map(speed_up, dozen.DOZEN), strict=True)
    means = {"pyengine": statistics.geometric_mean(native), "plain Python": statistics.geometric_mean(plain)}
    title = "A dozen components that run in blocks: geometric mean per entity and tick"
    return record(title, "ns", means, [Target("pyengine", "plain Python", 15)])

"""What an entity with a position and a velocity costs in memory, as tracemalloc counts it."""

import gc
import tracemalloc
from collections.abc import Callable

import esper

import pyengine as pe
from benchmarks import classic, keel_logic
from benchmarks.contest import Target, record
from benchmarks.logic import PlainPosition, PlainVelocity, Velocity

MILLION = 1_000_000
FEWER = 100_000  # for those that make objects, which are slow to trace


def in_bulk(count: int) -> object:
    world = pe.World()
    world.spawn_many(count, pe.Transform(1, 2), Velocity(3, 4))
    world.step()
    return world


def one_by_one(count: int) -> object:
    world = pe.World()
    for n in range(count):
        world.spawn(pe.Transform(n + 0.1, n + 0.2), Velocity(n + 0.3, n + 0.4))
    world.step()
    return world


def keelpy(count: int) -> object:
    return keel_logic.populate([(n + 0.1, n + 0.2, n + 0.3, n + 0.4) for n in range(count)])[0]


def esper_database(count: int) -> None:
    for n in range(count):
        esper.create_entity(PlainPosition(n + 0.1, n + 0.2), PlainVelocity(n + 0.3, n + 0.4))


def classic_design(count: int) -> object:
    return [
        classic.Entity((), position=PlainPosition(n + 0.1, n + 0.2), velocity=PlainVelocity(n + 0.3, n + 0.4))
        for n in range(count)
    ]


def bytes_each(populate: Callable[[int], object], count: int) -> float:
    tracemalloc.start()
    kept = populate(count)
    gc.collect()
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del kept
    return size / count


def run() -> bool:
    figures = {
        "pyengine, spawn_many": bytes_each(in_bulk, MILLION),
        "pyengine, spawned one by one": bytes_each(one_by_one, FEWER),
        "keelpy": bytes_each(keelpy, FEWER),
        "esper": bytes_each(esper_database, FEWER),
        "classic": bytes_each(classic_design, FEWER),
    }
    title = "Memory, a transform and a velocity, per entity"
    return record(title, "bytes", figures, [Target("pyengine, spawn_many", 128)])

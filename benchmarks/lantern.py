"""examples/lantern, played by its bot, while moths are added to keep 10,000 of them in the garden."""

import importlib.util
import math
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyengine as pe
from benchmarks.contest import Target, record

FOLDER = Path(__file__).resolve().parent.parent / "examples/lantern"
MOTHS = 10_000
WARM_UP, TICKS = 120, 1200


def load_game() -> Any:
    spec = importlib.util.spec_from_file_location("lantern_game", FOLDER / "main.py")
    assert spec is not None and spec.loader is not None
    game = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(game)
    return game


def crowded_night(game: Any, world: pe.World) -> Callable[[], None]:
    """Set the game up with a keeper who cannot lose or level up. Returns what replaces the dead moths."""
    game.setup(world)
    keeper, grid, chance = world.one(game.Keeper), world.one(pe.NavGrid), world.random
    keeper.entity.add(game.Bot())
    keeper.level, keeper.lantern.sparks, keeper.lantern.heat = 1000, 6, 3

    def top_up() -> None:
        keeper.health.heal(keeper.health.maximum)
        while len(world.query(game.Moth)) < MOTHS:
            side, distance = chance.uniform(0, math.tau), chance.uniform(290, 700)
            x, y = (
                keeper.transform.x + distance * math.cos(side),
                keeper.transform.y + distance * math.sin(side),
            )
            if grid.is_open(x, y):
                moth = game.moth(
                    chance.randint(1, 3), chance.uniform(50, 90), chance.uniform(60, 240), keeper.entity
                )
                world.spawn(moth, pe.Transform(x, y))

    top_up()
    world.wait_for_resources()
    return top_up


def tick_times(ticks: int = TICKS, clock: Callable[[], float] = time.perf_counter) -> list[float]:
    """In milliseconds, with the spawning and without drawing."""
    world = pe.World(seed=1, assets=FOLDER)
    top_up, times = crowded_night(load_game(), world), []
    for _ in range(WARM_UP + ticks):
        start = clock()
        top_up()
        world.step()
        times.append((clock() - start) * 1000)
    return times[WARM_UP:]


def run() -> bool:
    times = tick_times()
    figures = {"mean": statistics.fmean(times), "99th percentile": statistics.quantiles(times, n=100)[-1]}
    return record(
        "A tick of Lantern with 10,000 moths", "ms", figures, [Target(name, 16.0) for name in figures]
    )

"""Long runs, over which memory must stay flat. They take minutes, so they run only when named."""

import gc
import os
import random
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyengine as pe
from benchmarks.contest import Target, record
from pyengine.samples import shooter

SAMPLE_TICKS = 100_000
LONGEST_GAME = 10_000  # ticks
SPAWNS = 10_000_000
WARM_UP = 0.2  # the share of the readings in which caches may still fill
MOST_GROWTH = 1.05


def resident_megabytes() -> float:
    """Where the system does not say, it is left out."""
    status = Path("/proc/self/statm")
    return int(status.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6 if status.exists() else 0.0


def sample() -> Iterator[None]:
    """The bot plays in one window, with every frame drawn and heard. It pauses at each restart."""
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    os.environ.setdefault("SDL_RENDER_VSYNC", "0")
    ticks = 0
    with pe.Game(pe.World(1), size=shooter.SIZE, scale=1) as game:
        while ticks < SAMPLE_TICKS:
            game.world.scenes.replace(partial(shooter.setup, autoplay=True))
            end = ticks + LONGEST_GAME
            while ticks < end and not shooter.finished(game.world):
                game.world.wait_for_resources()
                game.frame()
                ticks += 1
            print(f"  {ticks:,} ticks; {shooter.summary(game.world)}")
            yield


class Spark(pe.Component):
    def update(self, dt: float) -> None:
        self.transform.x += dt


class Tail(pe.Component):
    spark: Spark = pe.sibling()
    notes: list[str] = []

    @pe.on(str)
    def hear(self, message: str) -> None:
        self.notes.append(message)


def churn() -> Iterator[None]:
    """One world, in which entities of every sort live for a few ticks."""
    world, chance = pe.World(1), random.Random(1)
    world.subscribe(pe.Destroyed, lambda _: None)
    living: list[pe.Entity] = []
    for spawned in range(0, SPAWNS, 1000):
        born = [*world.spawn_many(500, Spark()), *(world.spawn(Spark()) for _ in range(480))]
        for parent in chance.sample(born, 20):
            child = world.spawn(Spark(), Tail(), name=f"tail {parent.id}", parent=parent, order=(Tail, Spark))
            parent.add(pe.Collider(4, 4), pe.Body(vx=60))
            world.post("hello", to=child, delay=0.1)
            world.every(0.02, partial(child.send, "again"), entity=child)
        living += born
        chance.shuffle(living)
        while len(living) > 3000:
            living.pop().destroy()
        world.step()
        if (spawned + 1000) % (SPAWNS // 20) == 0:
            yield


def watch(title: str, pauses: Iterator[None]) -> bool:
    """Compare the highest reading of the last third with the highest of the first, after warming up."""
    print(f"\n{title}", flush=True)
    readings = []
    for _ in pauses:
        gc.collect()
        readings.append((sys.getallocatedblocks(), resident_megabytes()))
        print(f"  {readings[-1][0]:,} Python blocks, {readings[-1][1]:.1f} MB resident", flush=True)
    settled = readings[round(WARM_UP * len(readings)) :]
    third, met = len(settled) // 3, True
    for unit, values in zip(("Python blocks", "MB resident"), zip(*settled, strict=True), strict=True):
        if all(values):
            figures = {"early": max(values[:third]), "late": max(values[-third:])}
            met &= record(title, unit, figures, [Target("late", "early", 1 / MOST_GROWTH)])
    return met


def run() -> bool:
    return all(
        [
            watch(f"The sample, {SAMPLE_TICKS:,} ticks with restarts", sample()),
            watch(f"{SPAWNS:,} spawns and deaths", churn()),
        ]
    )

"""Fifty thousand steering agents, written as plain components. Play it with `pyengine demo swarm`."""

import pyengine as pe

from .agents import Agent, Lure
from .meter import Meter, Starter

__all__ = ["SIZE", "TITLE", "finished", "setup", "summary"]

TITLE = "Swarm"
SIZE = WIDTH, HEIGHT = 960, 540
AGENTS = 50_000
_COLORS = ("#ffb347", "#ff5d8f", "#5ec8ff", "#8dffb0")


def setup(world: pe.World, *, autoplay: bool = False) -> None:
    """Start the swarm in an empty world. With `autoplay`, native execution is switched off for a moment."""
    world.input.bind("switch", "space", "pad_a")
    world.input.bind("quit", "escape")
    uniform = world.random.uniform
    for index, color in enumerate(_COLORS):
        lure = world.spawn(Lure(WIDTH / 2, HEIGHT / 2, pace=0.31 + 0.08 * index, angle=1.7 * index))
        for _ in range(AGENTS // len(_COLORS)):
            place = pe.Transform(uniform(0, WIDTH), uniform(0, HEIGHT))
            world.spawn(place, pe.Dice(), Agent(lure, speed=uniform(90, 260)), pe.Shape(1, 1, color))

    world.spawn(pe.Transform(WIDTH / 2, 16), pe.Shape(WIDTH, 32, "black", alpha=0.8, screen=True))
    label = pe.Text("", size=16, align="left", screen=True)
    world.spawn(pe.Transform(8, 16), label, Starter(), Meter(AGENTS))
    if autoplay:
        for seconds in (2.0, 2.1):
            world.after(seconds, lambda: _tap(world, "switch"))


def _tap(world: pe.World, action: str) -> None:
    world.input.press(action)
    world.input.release(action)


def finished(world: pe.World) -> bool:
    """The swarm has no end, so a run with no window stops after three seconds."""
    return world.time >= 3


def summary(world: pe.World) -> str:
    """One line that says what a tick costs."""
    costs = world.one(Meter).costs
    ways = [
        f"{costs[native]:.1f} ms {way}"
        for native, way in ((True, "natively"), (False, "in Python"))
        if native in costs
    ]
    return f"{AGENTS:,} agents, a tick: {', '.join(ways) or 'not measured yet'}"

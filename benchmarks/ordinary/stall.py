"""The longest that a frame waits for the compiler, measured from outside.

A fresh process plays a few entities of every behaviour at 60 frames a second. Half of the behaviours are
spawned before the first frame, and the rest arrive one by one. As in `pe.run`, set-up ends with a garbage
collection. A frame lasts from when it is due until its spawns and its tick are done, by the wall clock, so
waiting for the GIL counts. Its wait is its excess over the same frame with `compile=False`, which runs in
another process so that a compiler's thread cannot slow it too.

Machine code is made only for a method that has run about 2,000 times, so its run is longer. The last
behaviour to arrive gets hot a little after frame 600, which leaves five seconds in which to compile it.
"""

from __future__ import annotations

import gc
import multiprocessing
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from typing import NamedTuple

import pyengine as pe
from benchmarks.back_ends import INTERPRETER, MACHINE_CODE, back_end, require_machine_code
from benchmarks.ordinary.session import GENRES, Session, behaviours

FRAMES, FRAME_SECONDS = {INTERPRETER: 300, MACHINE_CODE: 960}, 1 / 60
HOT = 2000  # calls
MANAGERS = {"Plant": "Growth", "Puck": "MovementProcessor"}  # which update these in their place
ENTITIES = 5  # of each behaviour
FIRST_ARRIVAL, ARRIVAL_GAP = 60, 8  # in frames
RUNS = 3


class Run(NamedTuple):
    times: list[float]  # the seconds that each frame took
    backlog: float  # the seconds that the compiler still needed after the last frame


class Wait(NamedTuple):
    milliseconds: float
    frame: int
    backlog: float


def require_hot(session: Session, names: Sequence[str]) -> None:
    """Exit unless the run gave the compiler of machine code every behaviour to work on."""
    require_machine_code()
    for name in names:
        report = session.world.explain(session.find(MANAGERS.get(name, name)))
        if report.native_updates < HOT:
            raise SystemExit(f"{name} did not get hot in the measured frames:\n{report}")


def play_cold(side: str | None, frames: int) -> Run:
    """Time each frame of a cold world, on a back end or, for None, with `compile=False`."""
    names = list(behaviours())
    present = names[::2]
    arrivals = {FIRST_ARRIVAL + ARRIVAL_GAP * index: name for index, name in enumerate(names[1::2])}
    times = []
    # Machine code is the default, so that side imports nothing sooner than a game does.
    choice = back_end(side) if side == INTERPRETER else nullcontext()
    with choice, Session(pe, compile=side is not None) as session:
        for genre in GENRES:
            session.load(genre)
        with session.own_random():
            for name in present:  # a game's set-up is not a frame
                session.fill(name, ENTITIES)
            gc.collect()
            due = time.perf_counter()
            for frame in range(frames):
                if frame in arrivals:
                    present.append(arrivals[frame])
                if frame in arrivals or frame % 20 == 0:
                    session.steer()
                    for name in present:
                        session.fill(name, ENTITIES)
                session.world.step()
                now = time.perf_counter()
                times.append(now - due)
                due = max(due + FRAME_SECONDS, now)  # the twin idles too, since waking up takes time
                if due > now:
                    time.sleep(due - now)
        if side == MACHINE_CODE:
            require_hot(session, names)
        start = time.perf_counter()
        session.world.wait_for_compiler()
        return Run(times, time.perf_counter() - start)


def in_fresh_process(side: str | None, frames: int) -> Run:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(play_cold, side, frames).result()


def longest_wait(side: str, twin: Sequence[float]) -> Wait:
    # The best whole run, not each frame's best: a thread may hold up a different frame in each run.
    runs = [in_fresh_process(side, FRAMES[side]) for _ in range(RUNS)]
    return min(
        max(Wait((spent - twin[frame]) * 1000, frame, run.backlog) for frame, spent in enumerate(run.times))
        for run in runs
    )


def longest_waits(back_ends: Sequence[str]) -> dict[str, Wait]:
    """Each back end's longest wait, in the best of several runs."""
    frames = max(FRAMES[side] for side in back_ends)
    twin = [
        min(times) for times in zip(*(in_fresh_process(None, frames).times for _ in range(RUNS)), strict=True)
    ]
    return {side: longest_wait(side, twin) for side in back_ends}

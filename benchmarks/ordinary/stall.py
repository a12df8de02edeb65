"""The longest that a frame waits for the compiler, measured from outside.

A fresh process plays a few entities of every behaviour at 60 frames a second. Half of the behaviours are
spawned before the first frame, and the rest arrive one by one. As in `pe.run`, set-up ends with a garbage
collection. A frame lasts from when it is due until its spawns and its tick are done, by the wall clock, so
waiting for the GIL counts. Its wait is its excess over the same frame with `compile=False`, which runs in
another process so that a compiler's thread cannot slow it too.
"""

import gc
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

import pyengine as pe
from benchmarks.ordinary.session import GENRES, Session, behaviours

FRAMES, FRAME_SECONDS = 300, 1 / 60
ENTITIES = 5  # of each behaviour
FIRST_ARRIVAL, ARRIVAL_GAP = 60, 8  # in frames
RUNS = 3


def frame_times(compile: bool) -> list[float]:
    """The seconds that each frame of a cold world takes."""
    names = list(behaviours())
    present = names[::2]
    arrivals = {FIRST_ARRIVAL + ARRIVAL_GAP * index: name for index, name in enumerate(names[1::2])}
    times = []
    with Session(pe, compile=compile) as session:
        for genre in GENRES:
            session.load(genre)
        with session.own_random():
            for name in present:  # a game's set-up is not a frame
                session.fill(name, ENTITIES)
            gc.collect()
            due = time.perf_counter()
            for frame in range(FRAMES):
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
    return times


def in_fresh_process(compile: bool) -> list[float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(frame_times, compile).result()


def longest_wait() -> tuple[float, int]:
    """The longest wait in milliseconds, and its frame, in the best of several runs."""
    twin = [min(times) for times in zip(*(in_fresh_process(False) for _ in range(RUNS)), strict=True)]
    # The best whole run, not each frame's best: a thread may hold up a different frame in each run.
    runs = [in_fresh_process(True) for _ in range(RUNS)]
    return min(max(((run[frame] - twin[frame]) * 1000, frame) for frame in range(FRAMES)) for run in runs)

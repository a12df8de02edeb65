"""Second threads, Ctrl-C, and leaving Python with everything still open."""

import contextlib
import os
import random
import signal
import subprocess
import sys
import threading
import traceback
from pathlib import Path

import pytest
from busy_world import OPERATIONS, Busy, Speed, Tantrum, Walker

import pyengine as pe
from pyengine._core.ecs.validation import validate


def test_a_world_may_move_from_thread_to_thread():
    busy, twin = Busy(), Busy()
    for _ in range(3):
        thread = threading.Thread(target=busy.world.step, args=(5,))
        thread.start()
        thread.join()
    twin.world.step(15)
    assert busy.world.digest() == twin.world.digest()


def may_hold_a_lock(frame):
    """As an import does, and before 3.12 a cached_property."""
    files = [each.f_code.co_filename for each, _ in traceback.walk_stack(frame)]
    return any("functools" in file or "importlib" in file for file in files)


class Baton:
    """Lets one of two threads run at a time, and changes over at random calls, so that a race repeats."""

    def __init__(self, seed):
        self.dice, self.turns, self.running = random.Random(seed), [threading.Semaphore(0) for _ in "ab"], 2
        self.errors, self.changes = [], 0

    def race(self, *jobs):
        threads = [threading.Thread(target=self.run, args=pair, daemon=True) for pair in enumerate(jobs)]
        for thread in threads:
            thread.start()
        self.turns[0].release()
        for thread in threads:
            thread.join(60)
        assert self.running == 0

    def run(self, me, jobs):
        def profile(frame, event, argument):
            is_free = event == "call" and self.running == 2
            if is_free and self.dice.random() < 0.15 and not may_hold_a_lock(frame):
                self.changes += 1
                self.turns[1 - me].release()
                self.turns[me].acquire()

        self.turns[me].acquire()
        for job in jobs:
            sys.setprofile(profile)
            try:
                job()
            except Exception as error:
                self.errors.append(error)
            sys.setprofile(None)
        self.running -= 1
        self.turns[1 - me].release()


@pytest.mark.parametrize("first_seed", [0, 20])
def test_two_threads_in_one_world_meet_only_exceptions(first_seed):
    for name in OPERATIONS:  # so that no thread is stopped while it imports or compiles
        busy = Busy()
        for step in filter(None, OPERATIONS[name]):
            step(busy)
        busy.check()
    for seed in range(first_seed, first_seed + 20):
        busy, baton = Busy(), Baton(seed)
        busy.with_family()
        names = [baton.dice.choices([*OPERATIONS, *["step"] * 8], k=8) for _ in "ab"]
        steps = [[step for name in half for step in OPERATIONS[name] if step] for half in names]
        baton.race(*([lambda step=step, busy=busy: step(busy) for step in half] for half in steps))
        assert baton.changes
        assert [error for error in baton.errors if not isinstance(error, pe.EngineError | Tantrum)] == []
        busy.check()


def test_a_second_thread_cannot_step_a_world_that_is_stepping(world):
    errors = []

    def step():
        try:
            world.step()
        except pe.EngineError as error:
            errors.append(str(error))

    class Host(pe.Component):
        def update(self, dt):
            thread = threading.Thread(target=step)
            thread.start()
            thread.join()

    world.spawn(Host())
    world.step()
    assert world.tick == 1 and "during a tick" in errors[0]


@contextlib.contextmanager
def ctrl_c_soon():
    """Python's own handler for Ctrl-C, on a timer of CPU time: a native loop would let no thread send it."""
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
            yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


needs_timers = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")


@needs_timers
def test_ctrl_c_ends_a_native_run_between_two_ticks():
    world = pe.World()
    entities = world.spawn_many(1000, Speed(), Walker(steps=10))
    world.step(2)
    with ctrl_c_soon():
        world.step(10**15)
    assert {entity[Walker].steps for entity in entities} == {10 + world.tick}
    validate(world)


@needs_timers
def test_ctrl_c_ends_a_spawn_of_millions_and_undoes_it():
    world = pe.World()
    with ctrl_c_soon():
        world.spawn_many(20_000_000, name="grain")
    assert len(world) == 0
    validate(world)


@needs_timers
def test_ctrl_c_ends_a_delivery_that_runs_no_python():
    world, heard = pe.World(), []
    for _ in range(20_000):
        world.subscribe(int, abs)
    for number in range(20_000):
        world.post(number)
    world.subscribe(int, heard.append)
    with ctrl_c_soon():
        world.step()
    assert len(heard) < 20_000
    validate(world)


LEAVING = """
import os, sys, threading
import pyengine as pe
from busy_world import Busy, Speed

busy = Busy()
busy.with_past()
busy.world.spawn(pe.Shape(4, 4), pe.Text("hello"), pe.Collider(2, 2), pe.Body())
game = pe.Game(busy.world, headless=sys.argv[2] == "headless")
game.frame()
loop = iter(busy.world.query(Speed))
next(loop)

class Last(pe.Component):
    def __del__(self, world=busy.world, speed=Speed):
        try:
            world.spawn(speed()).destroy()
            world.step()
        except Exception:
            pass

    def update(self, dt):
        if sys.argv[1] == "from an update":
            sys.exit(3)

def spin():
    while True:
        other.world.step()

busy.world.spawn(Last())
if sys.argv[1] == "with a thread stepping":
    other = Busy()
    threading.Thread(target=spin, daemon=True).start()
game.frame()
block = busy.world.query(Speed).arrays().__enter__()
sys.exit(3)
"""


def leave(how, window, environment):
    paths = [str(Path(__file__).parent), str(Path(pe.__file__).parent.parent)]
    environment = {**environment, "PYTHONPATH": os.pathsep.join(paths), "SDL_AUDIODRIVER": "dummy"}
    command = [sys.executable, "-X", "faulthandler", "-c", LEAVING, how, window]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    return result.returncode, result.stderr


@pytest.mark.parametrize("how", ["from an update", "with a thread stepping"])
def test_python_exits_cleanly_with_a_headless_game_open(how):
    assert leave(how, "headless", os.environ) == (3, "")


def test_python_exits_cleanly_with_a_window_open(display):
    assert leave("at the end", "window", display.environment) == (3, "")

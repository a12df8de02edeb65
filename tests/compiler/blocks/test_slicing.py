"""Compiling a slice at a time. The slices' clock here counts checkpoints, so that nothing is timed."""

import _thread
import ast
import gc
import itertools
import os
import subprocess
import sys
import time
import warnings
import weakref

import pytest
from twins import define, xs

import pyengine as pe
from pyengine._core.vm import budget
from pyengine.compiler import slicing
from pyengine.compiler.imports import MODULES, import_compilers
from pyengine.compiler.jobs import compile_method

SOURCE = """
def stride(self):
    return SPEED * self.FACTOR

class Mover(pe.Component):
    FACTOR = 1

    def update(self, dt):
        self.transform.x += stride(self)
        for turn in range(5):
            self.transform.y += self.transform.x * turn
"""
COUNT = 50


@pytest.fixture
def _in_blocks(monkeypatch):
    """Nothing is forced, and a slice lasts for 40 checkpoints."""
    import_compilers()
    monkeypatch.setattr(slicing, "perf_counter", itertools.count().__next__)
    before = budget.set_allowance(40.5)
    yield
    budget.set_allowance(before)


def arrive_in_play(source=SOURCE, **options):
    """A world that was running when the movers came, and their globals."""
    names = define(source, {"pe": pe, "SPEED": 1, "__name__": __name__})
    world = pe.World(**options)
    world.step()
    world.spawn_many(COUNT, names["Mover"]())
    return world, names


def in_blocks(world):
    return sum(runner.block_calls for place in world._places() for runner in place.runners)


def ticks_to_compile(world):
    before = in_blocks(world)
    for ticks in range(1, 500):
        world.step()
        if in_blocks(world) > before:
            return ticks
    pytest.fail("it was never compiled")


def wait_for_threads(count):
    deadline = time.monotonic() + 60
    while _thread._count() > count:
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_a_method_that_arrives_in_play_runs_while_it_is_compiled_over_several_ticks():
    world, _ = arrive_in_play()
    ticks = ticks_to_compile(world)
    assert ticks > 5
    assert xs(world) == [ticks] * COUNT


def test_a_method_that_fits_one_slice_needs_no_thread(monkeypatch):
    monkeypatch.setattr(_thread, "start_new_thread", lambda *_: pytest.fail("it started a thread"))
    budget.set_allowance(100_000)
    assert ticks_to_compile(arrive_in_play()[0]) == 1


def test_waiting_for_the_compiler_finishes_what_is_under_way():
    world, _ = arrive_in_play()
    world.step(4)
    budget.set_allowance(0)
    world.step(100)
    assert in_blocks(world) == 0
    world.wait_for_compiler()
    assert ticks_to_compile(world) == 1


def test_waiting_with_the_compiler_off_compiles_nothing():
    world, _ = arrive_in_play(compile=False)
    world.wait_for_compiler()
    world.step()
    assert in_blocks(world) == 0


@pytest.mark.parametrize(
    "attach",
    [
        lambda world, cls: world.spawn_many(COUNT, cls()),
        lambda world, cls: [world.spawn(cls()) for _ in range(COUNT)],
        lambda world, cls: [world.spawn().add(cls()) for _ in range(COUNT)],
    ],
)
def test_what_is_there_before_the_first_tick_needs_no_time_from_a_frame(attach):
    budget.set_allowance(0)
    world = pe.World()
    attach(world, define(SOURCE, {"pe": pe, "SPEED": 1, "__name__": __name__})["Mover"])
    assert ticks_to_compile(world) == 1


def test_a_world_that_is_set_up_inside_a_frame_does_not_compile_at_once():
    budget.set_allowance(0)
    world = pe.World()
    budget.begin_frame()
    try:
        world.spawn_many(COUNT, define(SOURCE, {"pe": pe, "SPEED": 1, "__name__": __name__})["Mover"]())
    finally:
        budget.end_frame()
    world.step()
    assert in_blocks(world) == 0


def replace_code(function, source):
    function.__code__ = define(source, {})["new"].__code__


CHANGES = {
    "a global's type": lambda names: names.update(SPEED=2.0),
    "a class attribute": lambda names: setattr(names["Mover"], "FACTOR", property(lambda self: 2)),
    "a function": lambda names: names.update(stride=define("def new(self):\n return 2", {})["new"]),
    "a function's code": lambda names: replace_code(names["stride"], "def new(self):\n return 2"),
    "the method's code": lambda names: replace_code(
        names["Mover"].update, "def new(self, dt):\n self.transform.x += 2"
    ),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=list(CHANGES))
def test_a_change_between_any_two_slices_is_seen(change):
    for ticks in range(1, ticks_to_compile(arrive_in_play()[0]) + 1):
        world, names = arrive_in_play()
        world.step(ticks)
        change(names)
        later = ticks_to_compile(world)
        assert xs(world) == [ticks + 2 * later] * COUNT


def test_a_world_that_is_dropped_between_slices_is_freed_with_its_compilation():
    gc.collect()
    threads = _thread._count()
    world, _ = arrive_in_play()
    world.step(4)
    reference = weakref.ref(world)
    del world
    gc.collect()
    assert reference() is None
    wait_for_threads(threads)


def test_a_compilation_that_is_left_waiting_ends_and_is_begun_again_when_wanted(monkeypatch):
    gc.collect()
    threads = _thread._count()
    world, _ = arrive_in_play()
    with monkeypatch.context() as patch:
        patch.setattr(slicing, "_LONGEST_WAIT", 0.001)
        world.step(3)
        wait_for_threads(threads)
    ticks = ticks_to_compile(world)
    assert xs(world) == [3 + ticks] * COUNT


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_that_is_forked_between_slices_compiles_by_itself():
    world, _ = arrive_in_play()
    world.step(4)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child == 0:
        status = 1
        try:
            status = int(ticks_to_compile(world) + 4 != xs(world)[0])
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0


def test_a_method_too_long_to_parse_within_a_frame_is_compiled_only_when_that_is_asked_for(monkeypatch):
    monkeypatch.setattr(slicing, "perf_counter", lambda: 0.0)
    budget.set_allowance(0.002)
    world, _ = arrive_in_play(SOURCE + "        dt = dt\n" * 1500)
    world.step(50)
    assert in_blocks(world) == 0
    world.wait_for_compiler()
    assert ticks_to_compile(world) == 1


@pytest.fixture
def parsed(monkeypatch):
    texts, parse = [], ast.parse
    monkeypatch.setattr(
        ast, "parse", lambda text, *rest, **more: texts.append(text) or parse(text, *rest, **more)
    )
    return texts


def test_only_the_method_is_parsed_and_not_its_file(parsed):
    world, _ = arrive_in_play("ABOVE = 1\n" + SOURCE + "BELOW = 1\n")
    ticks_to_compile(world)
    assert any("def update" in text for text in parsed)
    assert not any("ABOVE" in text or "BELOW" in text for text in parsed)


@pytest.mark.parametrize(
    "line", ["speed = self.speed", "self.speed = 1", "self.speed += 1", "x = dt; self.speed.normalize()"]
)
def test_a_method_that_begins_with_an_undeclared_attribute_is_refused_without_parsing(line, parsed):
    source = f"class Mover(pe.Component):\n    def update(self, dt):\n        dt *= 2\n        {line}\n"
    cls = define(source, {"pe": pe, "__name__": __name__})["Mover"]
    program = compile_method(cls, None, pe.World())
    assert program.refusal == (4, "it uses Mover.speed, which is not a declared field")
    assert parsed == []


@pytest.mark.parametrize(
    "line", ["if dt > 1: self.speed += 1", "dt > 1 and self.speed", "self = self.transform; self.x += 1"]
)
def test_one_that_may_never_use_it_is_not(line):
    source = f"class Mover(pe.Component):\n    def update(self, dt):\n        {line}\n"
    cls = define(source, {"pe": pe, "__name__": __name__})["Mover"]
    assert compile_method(cls, None, pe.World()).refusal is None


IMPORTS = """
import sys, pyengine.world.world
from pyengine.compiler.imports import import_compilers

while True:
    before = set(sys.modules)
    if import_compilers(0.002):
        break
    print(*(name for name in set(sys.modules) - before if name.startswith("pyengine")))
"""


def test_a_slice_imports_at_most_one_of_the_compilers_modules():
    lines = subprocess.check_output([sys.executable, "-c", IMPORTS], text=True, timeout=120).splitlines()
    assert "pyengine.compiler.blocks.compilation" in lines
    assert [line for line in lines if line and line not in MODULES] == []

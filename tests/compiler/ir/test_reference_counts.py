"""Specialised code and generic frames give back every reference that they take, and no other."""

import gc
import itertools
import sys
import types
from array import array

import pytest
from sampling import SEED
from side_by_side import Run, WorldRun
from test_generated_programs import PROGRAMS
from test_generated_worlds import PROGRAMS as WORLD_PROGRAMS

clear_caches = getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache


def constants(code):
    for item in code.co_consts:
        yield from constants(item) if isinstance(item, types.CodeType) else [item]


def take_census(run, watched, counts):
    """It fills an array, so as to add no object or reference of its own."""
    run.reset()
    gc.collect()
    clear_caches()
    for index, item in enumerate(watched):
        counts[index] = sys.getrefcount(item)
    counts[-1] = sys.getallocatedblocks()


def play(run, fail_from):
    run.reset()
    for n in range(run.CALLS):
        routine = run.method and run.method.routine
        if routine is not None:
            routine.guards_to_pass, routine.follows_failure = (fail_from + 7 * n if n % 2 else -1), False
        run.advance(n)


def assert_no_drift(source, make_run):
    run = make_run(source, specialised=True)
    watched = [
        None,
        True,
        False,
        (),
        NotImplemented,
        *run.game.values(),
        *constants(run.game["run"].__code__),
    ]
    censuses = [array("q", [0] * (len(watched) + 1)) for _ in range(4)]
    gc.freeze()  # so that collecting is quick
    try:
        for counts in censuses:
            for fail_from in range(SEED % 20, 60, 20):
                play(run, fail_from)
            take_census(run, watched, counts)
    finally:
        gc.unfreeze()
    for item, *counts in zip([*watched, "the blocks in use"], *censuses, strict=True):
        changes = [after - before for before, after in itertools.pairwise(counts)]
        # Caches come and go, but a fault would show every time.
        assert min(changes) <= 0 <= max(changes), f"the count of {item!r} drifts: {counts}"
    return run


@pytest.mark.parametrize("number", PROGRAMS.numbers(19))
def test_a_program_leaves_reference_counts_as_they_were(number):
    assert PROGRAMS.check(number, lambda source: assert_no_drift(source, Run)).native_calls


@pytest.mark.parametrize("number", WORLD_PROGRAMS.numbers(17))
def test_so_does_one_in_a_world(number):
    assert WORLD_PROGRAMS.check(number, lambda source: assert_no_drift(source, WorldRun)).method.routine

"""A failed allocation is a MemoryError, and leaves the world whole."""

import ctypes
import gc
import os
import pickle
import subprocess
import sys
from types import CodeType, FunctionType

import pytest
from busy_world import OPERATIONS, Speed, prepared
from interruptions import EVERY_MOMENT, at_allocation

import pyengine as pe
from pyengine._core.ecs.validation import validate

QUIET_TRIES = 40 if EVERY_MOMENT else 4  # in a row, after which the operation must have ended
# CPython itself turns a few failures into the other two.
EXPECTED = (MemoryError, SystemError, pickle.PicklingError)
PINNED = set()


def pin_inner_code():
    """CPython 3.12.1 and 3.13.0 release an inner function's code twice if it cannot be made."""
    waiting = [each.__code__ for each in gc.get_objects() if type(each) is FunctionType]
    while waiting:
        for inner in waiting.pop().co_consts:
            if type(inner) is CodeType and id(inner) not in PINNED:
                PINNED.add(id(inner))
                waiting.append(inner)
                for _ in range(100):
                    ctypes.pythonapi.Py_IncRef(ctypes.py_object(inner))


def starve(name):
    """Returns how many MemoryErrors came out."""
    prepared(name)[1]()  # the first time, it also imports and compiles
    if sys.version_info[:2] in ((3, 12), (3, 13)):
        pin_inner_code()
    nth = quiet = failures = 0
    while quiet < QUIET_TRIES:
        print(f"{name}, allocation {nth}", file=sys.stderr)
        busy, operation = prepared(name)
        error = at_allocation(nth, operation)
        if error is not None and not isinstance(error, EXPECTED):
            raise error
        busy.check(name)
        failures += isinstance(error, MemoryError)
        quiet = 0 if error else quiet + 1
        nth += 1 if EVERY_MOMENT else 1 + nth // 6
    return failures


def test_any_allocation_of_any_operation_may_fail():
    """In a process of its own, where the allocations come in the same order every time."""
    pytest.importorskip("_testcapi")
    command = [sys.executable, "-X", "faulthandler", __file__]
    result = subprocess.run(
        command, env={**os.environ, "PYTHONHASHSEED": "0"}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr[-3000:]
    assert int(result.stdout) > 10 * len(OPERATIONS)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on address space")
def test_a_spawn_that_really_exhausts_memory_spawns_nothing(world):
    import resource

    world.spawn_many(3, Speed())
    with open("/proc/self/statm") as status:
        used = int(status.read().split()[0]) * resource.getpagesize()
    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (used + (200 << 20), limits[1]))
    try:
        with pytest.raises(MemoryError):
            world.spawn_many(90_000_000, Speed())
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)
    world.spawn(Speed(), pe.Transform(x=1))
    assert len(world.query(Speed)) == 4
    validate(world)


if __name__ == "__main__":
    print(sum(map(starve, sys.argv[1:] or OPERATIONS)))

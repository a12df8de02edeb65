"""Checks the private state of the engine's own objects in a save, by the tests that their classes declare."""

import math
from collections.abc import Sequence
from typing import Any

from pyengine._core.ecs.migration import attributes_of
from pyengine.ecs.checked import Checked
from pyengine.ecs.state_tests import ABSENT, Test, engines_bases
from pyengine.saves.declarations import Unloadable


def tests_for(cls: type) -> dict[str, Test]:
    """For each attribute that the class has from the engine."""
    return {
        name: test for base in engines_bases(cls) for name, test in vars(base).get("__saved__", {}).items()
    }


def check_objects(objects: Sequence[Any]) -> None:
    """Call it once they all have their attributes."""
    tests = {cls: tests_for(cls) for cls in set(map(type, objects))}
    for item in objects:
        required = getattr(item, "__saved_required__", ())
        for name, test in tests[type(item)].items():
            is_there = name not in required or name in attributes_of(item)
            if not (is_there and test(getattr(item, name, ABSENT))):
                raise _malformed(type(item), name)
    for item in objects:
        if hasattr(item, "__inconsistency__") and (reason := item.__inconsistency__()):
            raise Unloadable(f"it is malformed: {reason}")


def check_column(cls: type, name: str, numbers: Sequence[Any]) -> None:
    """A private column that the engine keeps within a range must be within it."""
    if not (name.startswith("_") and numbers):
        return
    bases = [vars(base) for base in engines_bases(cls)]
    tests = [test for base in bases if (test := base.get("__saved_columns__", {}).get(name))]
    tests += [field.could_keep for base in bases if isinstance(field := base.get(name[1:]), Checked)]
    if tests:
        extremes = min(numbers), max(numbers), *filter(math.isnan, numbers)
        if not all(test(number) for test in tests for number in extremes):
            raise _malformed(cls, name)


def _malformed(cls: type, name: str) -> Unloadable:
    return Unloadable(f"it is malformed: a {cls.__name__}'s {name} is not of the right kind")

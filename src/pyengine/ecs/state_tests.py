"""Tests with which the engine's classes say what a save may put in their private attributes.

Anyone can work out a new checksum, so a load refuses values that no game could have set and that the engine's
code takes for granted. A class declares `__saved__` for attributes and `__saved_columns__` for numeric
fields. The names in both are part of the save format. `saves/validation.py` applies them.
"""

from collections.abc import Callable
from numbers import Real
from typing import Any, TypeAlias

from pyengine._core.ecs.entity import Entity
from pyengine._core.values.bounds import Bounds
from pyengine.ecs.ownership import is_engines

Test: TypeAlias = Callable[[Any], bool]

ABSENT = object()
"""What a test is given for an attribute that the save lacks."""


def tests(**by_attribute: Test) -> dict[str, Test]:
    return by_attribute


def engines_bases(cls: type) -> list[type]:
    return [base for base in cls.__mro__ if is_engines(str(base.__module__))]


def a(cls: Any) -> Test:
    return lambda value: isinstance(value, cls)


def stock(name: str) -> Test:
    """By name, so that loading imports only the components that it meets."""
    return lambda value: name in (base.__name__ for base in engines_bases(type(value)))


def maybe(test: Test) -> Test:
    return lambda value: value is None or test(value)


def row(*parts: Test) -> Test:
    return lambda value: (
        isinstance(value, tuple)
        and len(value) == len(parts)
        and all(test(item) for test, item in zip(parts, value, strict=True))
    )


def many(cls: Any, test: Test) -> Test:
    return lambda value: isinstance(value, cls) and all(map(test, value))


def table(key: Test, item: Test, cls: Any = dict) -> Test:
    return lambda value: isinstance(value, cls) and all(map(key, value)) and all(map(item, value.values()))


def whole(value: Any) -> bool:
    return isinstance(value, int) and abs(value) < 1 << 128


def number(value: Any) -> bool:
    return whole(value) if isinstance(value, int) else isinstance(value, Real)


def anything(value: Any) -> bool:
    return value is not ABSENT


entity: Test = a(Entity)
text: Test = a(str)
flag: Test = a(bool)
point: Test = row(number, number)
edges: Test = row(*[number] * 4)


def bounds(value: Any) -> bool:
    return isinstance(value, Bounds) and edges(value)

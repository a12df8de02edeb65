"""Checking that a session reached the same state as one on the stand-in, bit for bit."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from enum import Enum
from itertools import zip_longest
from pathlib import Path
from types import MethodType, ModuleType
from typing import Any

from benchmarks.ordinary import plain
from benchmarks.ordinary.session import Session

LINKS = ("entity", "world", "transform")


def summary(value: Any, engine: Any) -> object:
    """A value as data that is equal on both sides only if its types and bits are."""
    kind = type(value).__name__
    if value is None or isinstance(value, (int, float, str, Enum)):
        return repr(value)
    if isinstance(value, engine.Component):  # its attributes are compared with its entity
        return kind, value.entity.id
    if isinstance(value, engine.Image):
        return kind, Path(value.path).name
    if isinstance(value, MethodType):
        return value.__name__, summary(value.__self__, engine)
    if isinstance(value, (engine.Vec2, engine.Box, list, tuple, deque)):
        return kind, [summary(item, engine) for item in value]
    if isinstance(value, set):
        return kind, sorted(map(repr, value))
    if isinstance(value, dict):
        return kind, [(summary(key, engine), summary(item, engine)) for key, item in value.items()]
    return kind, summary(vars(value), engine)


def is_data(name: str, value: object) -> bool:
    code = callable(value) or isinstance(value, (ModuleType, property))
    return not (code or name.startswith("_") or name in ("pe", "CAST"))


def shared_values(expected: ModuleType, found: ModuleType) -> Iterator[tuple[str, Any, Any]]:
    """A module's globals, and the attributes of its classes."""
    for name, value in sorted(vars(expected).items()):  # PyPy has them in another order
        if is_data(name, value):
            yield name, value, getattr(found, name)
        elif (
            isinstance(value, type) and value.__module__ == expected.__name__ and not issubclass(value, tuple)
        ):
            for attribute, item in vars(value).items():
                if is_data(attribute, item) and attribute not in plain.Component.__annotations__:
                    yield f"{name}.{attribute}", item, getattr(getattr(found, name), attribute)


def entity_values(expected: plain.Entity, found: Any, engine: Any) -> Iterator[tuple[str, Any, Any]]:
    place = f"entity {expected.id}"
    for name, value in vars(expected[plain.Transform]).items():
        yield f"{place}, transform.{name}", float(value), getattr(found[engine.Transform], name)
    twins = {type(part).__name__: part for part in found.components}
    for part in expected.components:
        cls = type(part).__name__
        fields = plain.declared_fields(type(part))
        floats = {name for name in fields if fields[name] is float}  # the engine converts an int
        for name, value in vars(part).items():
            if name not in LINKS:
                value = float(value) if name in floats else value
                yield f"{place}, {cls}.{name}", value, getattr(twins[cls], name)


def values(expected: Session, found: Session) -> Iterator[tuple[str, Any, Any]]:
    """Each piece of state: where it is, and its value on each side."""
    yield "the entities", [entity.id for entity in expected.world], [entity.id for entity in found.world]
    for one, other in zip(expected.world, found.world):  # as long as each other, or the line above differs
        yield from entity_values(one, other, found.engine)
    for genre, module in expected.genres.items():
        yield from shared_values(module, found.genres[genre])
    for manager in expected.world.managers.values():
        cls = type(manager).__name__
        twin = found.world.manager(found.find(cls))
        for name, value in vars(manager).items():
            if name not in LINKS:
                yield f"{cls}.{name}", value, getattr(twin, name)
    yield "world.random", expected.world.random.getstate()[1], found.world.random.getstate()[1]
    yield "the random module", expected.random_state[1], found.random_state[1]


def distinct_values(expected: Session, found: Session) -> Iterator[tuple[str, Any, Any]]:
    compared = set()  # many entities hold the same team or table
    for place, one, other in values(expected, found):
        if hasattr(one, "__dict__"):
            if (id(one), id(other)) in compared:
                continue
            compared.add((id(one), id(other)))
        yield place, one, other


def first_difference(expected: Session, found: Session) -> str | None:
    """How `found` differs from `expected`, which is on the stand-in; or None."""
    for place, *pair in distinct_values(expected, found):
        one, other = summary(pair[0], expected.engine), summary(pair[1], found.engine)
        if one != other:
            return f"{place} is {other!s:.200}, not {one!s:.200}"
    return None


def describe(session: Session) -> list[str]:
    """All that `first_difference` compares, as text for another process. The session is on the stand-in."""
    state = distinct_values(session, session)
    return [f"{place} is {summary(value, session.engine)}" for place, value, _ in state]


def first_difference_from(expected: Session, description: list[str]) -> str | None:
    """How the session that `describe` was given differs from `expected`; or None."""
    for one, other in zip_longest(describe(expected), description):
        if one != other:
            return f"{other!s:.200}, but should be: {one!s:.200}"
    return None

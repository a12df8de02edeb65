"""Checking that a session on the engine reached the same state as one on the stand-in, bit for bit."""

import inspect
from collections import deque
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from types import MethodType, ModuleType
from typing import Any

import pyengine as pe
from benchmarks.ordinary import plain
from benchmarks.ordinary.session import Session

LINKS = ("entity", "world", "transform")


def summary(value: Any) -> object:
    """A value as data that is equal on both sides only if its types and bits are."""
    kind = type(value).__name__
    match value:
        case None | int() | float() | str() | Enum():
            return repr(value)
        case plain.Component() | pe.Component():  # its attributes are compared with its entity
            return kind, value.entity.id
        case plain.Image() | pe.Image():
            return kind, Path(value.path).name
        case MethodType():
            return value.__name__, summary(value.__self__)
        case pe.Vec2() | pe.Box() | list() | tuple() | deque():
            return kind, [summary(item) for item in value]
        case set():
            return kind, sorted(map(repr, value))
        case dict():
            return kind, [(summary(key), summary(item)) for key, item in value.items()]
    return kind, summary(vars(value))


def is_data(name: str, value: object) -> bool:
    code = callable(value) or isinstance(value, ModuleType | property)
    return not (code or name.startswith("_") or name in ("pe", "CAST"))


def shared_values(expected: ModuleType, found: ModuleType) -> Iterator[tuple[str, Any, Any]]:
    """A module's globals, and the attributes of its classes."""
    for name, value in vars(expected).items():
        if is_data(name, value):
            yield name, value, getattr(found, name)
        elif (
            isinstance(value, type) and value.__module__ == expected.__name__ and not issubclass(value, tuple)
        ):
            for attribute, item in vars(value).items():
                if is_data(attribute, item) and attribute not in plain.Component.__annotations__:
                    yield f"{name}.{attribute}", item, getattr(getattr(found, name), attribute)


def entity_values(expected: plain.Entity, found: pe.Entity) -> Iterator[tuple[str, Any, Any]]:
    place = f"entity {expected.id}"
    for name, value in vars(expected[plain.Transform]).items():
        yield f"{place}, transform.{name}", float(value), getattr(found.transform, name)
    twins = {type(part).__name__: part for part in found.components}
    for part in expected.components:
        cls = type(part).__name__
        fields = inspect.get_annotations(type(part))
        floats = {name for name in fields if fields[name] is float}  # the engine converts an int
        for name, value in vars(part).items():
            if name not in LINKS:
                value = float(value) if name in floats else value
                yield f"{place}, {cls}.{name}", value, getattr(twins[cls], name)


def values(expected: Session, found: Session) -> Iterator[tuple[str, Any, Any]]:
    """Each piece of state: where it is, and its value on each side."""
    yield "the entities", [entity.id for entity in expected.world], [entity.id for entity in found.world]
    for one, other in zip(expected.world, found.world, strict=True):
        yield from entity_values(one, other)
    for genre, module in expected.genres.items():
        yield from shared_values(module, found.genres[genre])
    for manager in expected.world.managers.values():
        cls = type(manager).__name__
        twin = found.world.manager(found.find(cls))
        for name, value in vars(manager).items():
            if name not in LINKS:
                yield f"{cls}.{name}", value, getattr(twin, name)
    yield "world.random", hash(expected.world.random.getstate()[1]), hash(found.world.random.getstate()[1])
    yield "the random module", hash(expected.random_state[1]), hash(found.random_state[1])


def first_difference(expected: Session, found: Session) -> str | None:
    """How `found`, on the engine, differs from `expected`, on the stand-in; or None."""
    compared = set()  # many entities hold the same team or table
    for place, one, other in values(expected, found):
        if hasattr(one, "__dict__"):
            if (id(one), id(other)) in compared:
                continue
            compared.add((id(one), id(other)))
        if summary(one) != summary(other):
            return f"{place} is {summary(other)!s:.200}, not {summary(one)!s:.200}"
    return None

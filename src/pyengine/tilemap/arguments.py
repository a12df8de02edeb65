"""Choosing an object's prefab, and turning its properties into that prefab's arguments."""

import dataclasses
import inspect
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from pathlib import Path
from typing import Any, TypeAlias

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import ArgumentError, BadValueError, a_or_an, suggest
from pyengine.ecs.prefabs import Recipe
from pyengine.tilemap.enums import could_be_position, member_of
from pyengine.tilemap.tiled.element import Element, as_integer, as_number, as_truth
from pyengine.tilemap.tiled.model import EnumNumber, Members, Reference
from pyengine.tilemap.tiled.names import match_name, nearest_name
from pyengine.tilemap.tiled.properties import read_file_property

Prefab: TypeAlias = Callable[..., Recipe]
Prefabs: TypeAlias = Iterable[Prefab] | Mapping[str, Prefab]

_READERS: dict[object, Callable[[object], object]] = {int: as_integer, float: as_number, bool: as_truth}


class Catalog:
    """The prefabs that were given, by the class that picks each."""

    def __init__(self, prefabs: Prefabs) -> None:
        if isinstance(prefabs, str) or not isinstance(prefabs, Iterable):
            raise ArgumentError(f"load_map() takes prefabs as a list or a dict, not {prefabs!r}")
        named = prefabs.items() if isinstance(prefabs, Mapping) else ((None, prefab) for prefab in prefabs)
        self._prefabs: dict[str, Prefab] = {}
        for name, prefab in named:
            if not getattr(prefab, "__prefab__", False):
                fix = "leave out the brackets" if isinstance(prefab, Recipe) else "mark a function @pe.prefab"
                raise ArgumentError(f"load_map() takes prefabs, and {prefab!r} is not one; {fix}")
            name = prefab.__name__ if name is None else str(name)
            if self._prefabs.setdefault(name, prefab) is not prefab:
                raise BadValueError(f"two prefabs are called {name!r}; give a dict from class to prefab")

    def by_class(self) -> dict[str, Prefab]:
        return dict(self._prefabs)

    def find(self, name: str) -> Prefab | None:
        key = match_name(name, self._prefabs) if name else None
        return None if key is None else self._prefabs[key]

    def nearest(self, name: str) -> str | None:
        """The prefab of which a class looks like a misspelling."""
        return nearest_name(name, self._prefabs)


class Signature:
    """What a prefab, or a dataclass, takes. Its problems are raised as `BadValueError`."""

    def __init__(self, target: Callable[..., Any], entities: Mapping[int, Entity]) -> None:
        parameters = inspect.signature(target).parameters.values()
        self._target = target
        self._entities = entities
        self._takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
        self._parameters = {p.name: p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}
        self._hints = {name: _evaluate(p.annotation, target) for name, p in self._parameters.items()}

    def call(self, given: Members, facts: Mapping[str, Any]) -> Any:
        """Each of `given` must be taken unless it is inherited; `facts` go to the parameters that remain."""
        title = f"{self._target.__name__}()"
        keywords = {name: value for name, value in facts.items() if name in self._parameters}
        for name, value in given.items():
            key = match_name(name, self._parameters)
            if key is None and not self._takes_any:
                if name in given.defaulted:
                    continue
                fix = suggest(name, self._parameters) if self._parameters else "add one, or **properties"
                raise BadValueError(f"{title} has no parameter for the property {name!r}; {fix}")
            hint = self._hints.get(key or name)
            try:
                typed = _typed(given.untyped[name], value, hint) if name in given.untyped else value
                keywords[key or name] = self._convert(typed, hint)
            except BadValueError as error:
                raise BadValueError(f"its property {name!r} does not suit {title}: {error}") from None
        for name, parameter in self._parameters.items():
            if name not in keywords and parameter.default is parameter.empty:
                raise BadValueError(
                    f"{title} needs {name!r}; add that property, or give the parameter a default"
                )
        first = [p for p in self._parameters.values() if p.kind is p.POSITIONAL_ONLY]
        return self._target(*[keywords.pop(p.name, p.default) for p in first], **keywords)

    def _convert(self, value: Any, hint: Any) -> Any:
        """Old maps have only strings, and JSON gives no types for a class's members, so the hint decides."""
        hint = _sole(hint)
        if typing.get_origin(hint) is list and isinstance(value, list):
            return [self._convert(item, next(iter(typing.get_args(hint)), None)) for item in value]
        if isinstance(hint, type) and issubclass(hint, Enum) and value is not None:
            return member_of(hint, value)
        if isinstance(hint, type) and dataclasses.is_dataclass(hint) and isinstance(value, Members):
            return Signature(hint, self._entities).call(value, {})
        value = plain_properties(value, self._entities)
        if value is None or not isinstance(hint, type) or type(value) is hint:
            return value
        converted: object = value
        if hint in _READERS:
            converted = _READERS[hint](value)
        elif hint is str and isinstance(value, Path | int | float):
            converted = str(value).lower() if isinstance(value, bool) else str(value)
        elif hint is Entity:
            if value == 0:
                return None
            converted = self._entities.get(as_integer(value) or 0)
        if converted is None:
            raise BadValueError(f"{value!r} is not {a_or_an(hint.__name__)}; change it in Tiled")
        return converted


def plain_properties(value: Any, objects: Mapping[int, Entity]) -> Any:
    """A copy, with entities for references."""
    if isinstance(value, dict):
        return {name: plain_properties(member, objects) for name, member in value.items()}
    if isinstance(value, list):
        return [plain_properties(member, objects) for member in value]
    if isinstance(value, EnumNumber):
        return int(value)
    return objects.get(value.id) if isinstance(value, Reference) else value


def _options(hint: Any) -> list[Any]:
    is_union = typing.get_origin(hint) in (typing.Union, types.UnionType)
    return [option for option in typing.get_args(hint) if option is not type(None)] if is_union else [hint]


def _sole(hint: Any) -> Any:
    """The one type that a hint allows besides None, if there is only one."""
    options = _options(hint)
    return options[0] if len(options) == 1 else None


def _typed(member: Element, value: Any, hint: Any) -> Any:
    """What XML would have said of a class's member, where there is only the hint to go by."""
    saved, options, sole = member.values["value"], _options(hint), _sole(hint)
    if isinstance(saved, str):
        if Path in options:
            return read_file_property(member)
        if sole is str:
            return saved
        if not saved and any((typing.get_origin(each) or each) is tuple for each in options):
            return None
    elif type(saved) is int and isinstance(sole, type) and issubclass(sole, Enum):
        return EnumNumber(saved) if could_be_position(sole, saved) else saved
    return value


def _evaluate(annotation: object, target: Callable[..., Any]) -> object:
    """Each by itself, since one that names a local class cannot be evaluated, and is then no help."""
    if not isinstance(annotation, str):
        return None if annotation is inspect.Parameter.empty else annotation
    target = inspect.unwrap(target)
    names = getattr(target, "__globals__", None) or getattr(inspect.getmodule(target), "__dict__", {})
    try:
        return eval(annotation, names)
    except Exception:
        return None

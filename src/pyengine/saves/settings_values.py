"""Converting a setting between its Python value and what a TOML file holds, as its annotation says."""

import math
import reprlib
import typing
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum, Flag
from functools import reduce
from operator import or_
from types import NoneType, UnionType
from typing import Any, Literal, Union

NONE = {"none": True}  # TOML has no null

_SCALARS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}
_SEQUENCES = (list, tuple, set, frozenset)


class Misfit(Exception):
    """A value is not what its annotation allows."""

    def __init__(self, value: object, wanted: str) -> None:
        super().__init__(f"{reprlib.repr(value)} is not {wanted}")
        self.wanted = wanted


def is_supported(kind: Any) -> bool:
    origin, parts = _split(kind)
    if origin is Literal:
        return all(is_supported(type(part)) for part in parts)
    if origin in (Union, UnionType, dict, *_SEQUENCES):
        return all(part is ... or is_supported(part) for part in parts)
    return origin in (Any, NoneType, *_SCALARS) or _is_enum(origin)


def entry_kinds(kind: Any) -> tuple[Any, Any] | None:
    """The annotations of a dict's keys and values, or None if this is no dict's."""
    origin, parts = _split(kind)
    return None if origin is not dict else (parts[0], parts[1]) if parts else (Any, Any)


def to_stored(value: Any) -> Any:
    """What the file is to hold for a value."""
    if value is None:
        return dict(NONE)
    if isinstance(value, Flag):
        return [member.name for member in value]
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, dict):
        return {key_to_stored(key): to_stored(item) for key, item in value.items()}
    if isinstance(value, _SEQUENCES):
        items = [to_stored(item) for item in value]
        return sorted(items, key=repr) if isinstance(value, set | frozenset) else items
    for scalar in _SCALARS:
        if isinstance(value, scalar):
            return scalar(value)
    raise Misfit(value, "a number, a flag, text, an enum member or a container of those")


def key_to_stored(key: object) -> str:
    return str(key.name if isinstance(key, Enum) else key)


def key_from_stored(text: str, kind: Any) -> Any:
    """TOML's keys are all text, so a number has to be parsed."""
    try:
        return from_stored([text] if _is_enum(kind) and issubclass(kind, Flag) else text, kind)
    except Misfit:
        for number in (int, float):
            with suppress(ValueError):
                return from_stored(number(text), kind)
        raise


def from_stored(stored: Any, kind: Any) -> Any:
    """The value that a file's content stands for, or else `Misfit`."""
    origin, parts = _split(kind)
    if origin is Any:
        return _untyped(stored)
    if origin in (Union, UnionType):
        return _first_fit(stored, parts)
    if origin is Literal:
        for part in parts:
            if type(written := to_stored(part)) is type(stored) and written == stored:
                return part
        raise Misfit(stored, _one_of(map(to_stored, parts)))
    if origin is NoneType:
        if stored != NONE:
            raise Misfit(stored, "{ none = true }")
        return None
    if _is_enum(origin):
        return _member(stored, origin)
    if origin in _SEQUENCES:
        return _sequence(stored, origin, parts)
    if (kinds := entry_kinds(kind)) is not None:
        if not isinstance(stored, dict):
            raise Misfit(stored, "a table")
        return {key_from_stored(key, kinds[0]): from_stored(item, kinds[1]) for key, item in stored.items()}
    return _scalar(stored, origin)


def _split(kind: Any) -> tuple[Any, tuple[Any, ...]]:
    return typing.get_origin(kind) or (NoneType if kind is None else kind), typing.get_args(kind)


def _is_enum(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Enum)


def _one_of(choices: Iterable[object]) -> str:
    return f"one of {', '.join(map(repr, choices))}"


def _untyped(stored: Any) -> Any:
    if isinstance(stored, dict):
        return None if stored == NONE else {key: _untyped(item) for key, item in stored.items()}
    if isinstance(stored, list):
        return [_untyped(item) for item in stored]
    if type(stored) not in _SCALARS:
        raise Misfit(stored, "a number, a flag or text")
    return stored


def _first_fit(stored: Any, kinds: tuple[Any, ...]) -> Any:
    """None and enums come first, then the value's own type, so that `float | int` keeps an int."""
    wanted = []
    for kind in sorted(
        kinds, key=lambda kind: (kind is not NoneType, not _is_enum(kind), kind is not type(stored))
    ):
        try:
            return from_stored(stored, kind)
        except Misfit as misfit:
            wanted.append(misfit.wanted)
    raise Misfit(stored, " or ".join(dict.fromkeys(reversed(wanted))))


def _member(stored: Any, kind: type[Enum]) -> Enum:
    members = kind.__members__
    names = stored if issubclass(kind, Flag) and isinstance(stored, list) else [stored]
    for name in names:
        if not isinstance(name, str) or name not in members:
            raise Misfit(name, _one_of(members))
    found: list[Any] = [members[name] for name in names]
    return reduce(or_, found) if found else kind(0)


def _sequence(stored: Any, origin: Any, parts: tuple[Any, ...]) -> Any:
    is_fixed = origin is tuple and bool(parts) and parts[-1] is not ...
    if not isinstance(stored, list) or (is_fixed and len(stored) != len(parts)):
        raise Misfit(stored, f"a list of {len(parts)} values" if is_fixed else "a list in square brackets")
    kinds = parts if is_fixed else (parts[:1] or (Any,)) * len(stored)
    try:
        return origin(map(from_stored, stored, kinds))
    except TypeError:  # a set of lists
        raise Misfit(stored, "a list of single values") from None


def _scalar(stored: Any, kind: type) -> Any:
    is_nan = isinstance(stored, float) and math.isnan(stored)
    if type(stored) is kind and not is_nan:
        return stored
    if kind is float and type(stored) is int:
        with suppress(OverflowError):
            return float(stored)
    if kind is int and type(stored) is float and stored.is_integer():
        return int(stored)
    raise Misfit(stored, _SCALARS[kind])

"""Finding the member of a Python enum that a Tiled enum's value stands for."""

from collections.abc import Callable, Iterable
from enum import Enum, Flag
from functools import reduce
from operator import or_
from typing import Any

from pyengine._core.support.errors import BadValueError, suggest
from pyengine.tilemap.tiled.model import EnumNumber
from pyengine.tilemap.tiled.names import match_name


def member_of(cls: type[Enum], value: object) -> Enum:
    """Tiled saves an enum as a name or an index, and flags as names with commas between, or as bits."""
    if isinstance(value, EnumNumber):
        return _by_position(cls, value)
    if issubclass(cls, Flag) and isinstance(value, str) and ("," in value or not value):
        return _union(cls, lambda name: member_of(cls, name), filter(None, value.split(",")))
    if isinstance(value, str) and (name := match_name(value, cls.__members__)) is not None:
        return cls[name]
    try:
        return cls(value)
    except (ValueError, TypeError):
        raise BadValueError(
            f"{value!r} is no {cls.__name__}; {suggest(str(value), cls.__members__)}"
        ) from None


def could_be_position(cls: type[Enum], number: int) -> bool:
    """For a number that may be an enum's or a plain one. One just past the end means a missing member."""
    return 0 <= number < (2 << len(cls) if issubclass(cls, Flag) else len(cls) + 1)


def _by_position(cls: type[Enum], number: EnumNumber) -> Enum:
    members: list[Enum] = list(cls)
    numbers = [1 << at if issubclass(cls, Flag) else at for at in range(len(members))]
    values = [member.value for member in members]
    if all(type(value) is int for value in values) and sorted(values) == numbers:
        members.sort(key=lambda member: member.value)  # it spells out Tiled's numbers, in whatever order
    has_names = any(match_name(name, cls.__members__) or name in values for name in number.names)

    def member_at(position: int) -> Enum:
        if has_names and 0 <= position < len(number.names):
            return member_of(cls, number.names[position])
        if has_names or not 0 <= position < len(members):
            raise BadValueError(
                f"{cls.__name__} has no member at position {position}, counting from 0; "
                "list the same values as the enum in Tiled"
            )
        return members[position]

    if issubclass(cls, Flag):
        return _union(cls, member_at, (at for at in range(64) if number >> at & 1))
    return member_at(int(number))


def _union(cls: type[Flag], find: Callable[[Any], Enum], keys: Iterable[Any]) -> Enum:
    members: list[Any] = [cls(0), *map(find, keys)]
    union: Enum = reduce(or_, members)
    return union

"""Letting old saves open after a game's classes have changed."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from pyengine._core.support.errors import ArgumentError, BadValueError

_D = TypeVar("_D", bound=Callable[..., Any])
_KEY = "__evolved__"

SUCCESSORS: WeakValueDictionary[str, Any] = WeakValueDictionary()
"""Classes and functions by the names that they formerly had."""


@dataclass(frozen=True)
class History:
    formerly: tuple[str, ...]
    renamed: dict[str, str]
    version: int
    migrate: Callable[[dict[str, Any], int], object] | None


def evolved(
    *,
    formerly: str | Iterable[str] = (),
    renamed: Mapping[str, str] | None = None,
    version: int = 1,
    migrate: Callable[[dict[str, Any], int], object] | None = None,
) -> Callable[[_D], _D]:
    """Decorate a class, function or prefab that has changed since some saves were written.

    `formerly` has its old names, and `renamed` maps old names of fields, methods or enum members to new ones.
    For a save of an earlier `version`, `migrate(fields, saved_version)` changes the dict of fields in place.
    """
    names = (formerly,) if isinstance(formerly, str) else tuple(formerly)
    if not isinstance(renamed, Mapping | None) or not all(
        isinstance(name, str) for name in (*names, *(renamed or ()), *(renamed or {}).values())
    ):
        raise ArgumentError('evolved() takes names, as in formerly="Player", renamed={"hp": "health"}')
    if type(version) is not int or version < 1:
        raise BadValueError(f"evolved() takes a version of 1 or more, not {version!r}")
    if migrate is not None and (version == 1 or not callable(migrate)):
        raise BadValueError("evolved() takes a function as migrate=, with a version above the first, 1")
    history = History(names, dict(renamed or {}), version, migrate)

    def decorate(definition: _D) -> _D:
        if not isinstance(definition, type | FunctionType):
            raise ArgumentError(f"@pe.evolved() goes on a class or a function, not on {definition!r}")
        setattr(definition, _KEY, history)
        SUCCESSORS.update(dict.fromkeys(names, definition))
        return definition

    return decorate


def histories(cls: type) -> list[tuple[type, History]]:
    """Those of a class and its bases, the most basic first."""
    return [(base, vars(base)[_KEY]) for base in reversed(cls.__mro__) if _KEY in vars(base)]


def renames(cls: type) -> dict[str, str]:
    """Each old name's latest one."""
    steps = {old: new for _, history in histories(cls) for old, new in history.renamed.items()}
    latest = dict(steps)
    for _ in steps:
        latest = {old: new if steps.get(new, old) == old else steps[new] for old, new in latest.items()}
    return latest

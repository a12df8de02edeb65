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
    removed: tuple[str, ...]
    version: int
    migrate: Callable[[dict[str, Any], int], object] | None


def evolved(
    *,
    formerly: str | Iterable[str] = (),
    renamed: Mapping[str, str] | None = None,
    removed: str | Iterable[str] = (),
    version: int = 1,
    migrate: Callable[[dict[str, Any], int], object] | None = None,
) -> Callable[[_D], _D]:
    """Decorate a class, function or prefab that has changed since some saves were written.

    `formerly` has its old names, and `renamed` maps old names of fields, methods, parameters or enum
    members to new ones. `removed` names fields or flags that have gone, and were not renamed.
    For a save of an earlier `version`, `migrate(fields, saved_version)` changes the dict of fields in place.
    """
    names = (formerly,) if isinstance(formerly, str) else tuple(formerly)
    gone = (removed,) if isinstance(removed, str) else tuple(removed)
    if not isinstance(renamed, Mapping | None) or not all(
        isinstance(name, str) for name in (*names, *gone, *(renamed or ()), *(renamed or {}).values())
    ):
        raise ArgumentError('evolved() takes names, as in formerly="Player", renamed={"hp": "health"}')
    if type(version) is not int or version < 1:
        raise BadValueError(f"evolved() takes a version of 1 or more, not {version!r}")
    if migrate is not None and (version == 1 or not callable(migrate)):
        raise BadValueError("evolved() takes a function as migrate=, with a version above the first, 1")
    history = History(names, dict(renamed or {}), gone, version, migrate)

    def decorate(definition: _D) -> _D:
        if not isinstance(definition, type | FunctionType):
            raise ArgumentError(f"@pe.evolved() goes on a class or a function, not on {definition!r}")
        setattr(definition, _KEY, history)
        if "__prefab__" in vars(definition):  # a recipe holds the function within
            setattr(vars(definition)["__wrapped__"], _KEY, history)
        SUCCESSORS.update(dict.fromkeys(names, definition))
        return definition

    return decorate


def histories(definition: Any) -> list[tuple[Any, History]]:
    """Those of a class and its bases, the most basic first; or that of a function."""
    owners = reversed(definition.__mro__) if isinstance(definition, type) else [definition]
    return [(owner, vars(owner)[_KEY]) for owner in owners if _KEY in getattr(owner, "__dict__", ())]


def removals(cls: type) -> set[str]:
    return {name for _, history in histories(cls) for name in history.removed}


def renames(definition: Any) -> dict[str, str]:
    """Each old name's latest one."""
    steps = {old: new for _, history in histories(definition) for old, new in history.renamed.items()}
    latest = dict(steps)
    for _ in steps:
        latest = {old: new if steps.get(new, old) == old else steps[new] for old, new in latest.items()}
    return latest

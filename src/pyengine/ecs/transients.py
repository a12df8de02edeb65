"""`pe.transient()`: fields that are no part of a world's state."""

import copy
import dataclasses
from collections.abc import Callable
from dataclasses import MISSING
from typing import Any, Literal

from pyengine._core.support.errors import ArgumentError

TRANSIENT = "__transient__"  # a component class keeps its own under this name


class _Marker(dataclasses.Field):  # type: ignore[type-arg]
    """On a class that neither the engine nor `dataclasses` has processed, it supplies the default itself."""

    __slots__ = ()

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> object:
        if instance is None:
            return self
        return vars(instance).setdefault(self.name, default_of(self))


def transient(
    default: Any = None, *, default_factory: Callable[[], Any] | None = None, init: Literal[False] = False
) -> Any:
    """Declare a field that snapshots, digests and saves leave out: `socket: Socket | None = pe.transient()`.

    It works in components, managers and dataclasses, and is no constructor parameter. A restore leaves it
    alone; in what is loaded, or brought back from the dead, it has its default. `init` is for type checkers.
    """
    if default_factory is not None and (default is not None or not callable(default_factory)):
        raise ArgumentError("transient() takes a default, or a function as default_factory=, but not both")
    options: dict[str, Any] = {"init": False, "repr": False, "compare": False}
    if default_factory is not None:
        options["default_factory"] = default_factory
    elif isinstance(default, list | dict | set):
        options["default_factory"] = lambda: copy.deepcopy(default)
    else:
        options["default"] = default
    field, marker = dataclasses.field(**options), object.__new__(_Marker)
    for name in dataclasses.Field.__slots__:
        setattr(marker, name, getattr(field, name))
    return marker


def is_transient(value: object) -> bool:
    """Whether `transient()` made this."""
    return isinstance(value, _Marker)


def default_of(field: "dataclasses.Field[Any]") -> object:
    """A transient field's value in a new object."""
    return field.default if field.default_factory is MISSING else field.default_factory()


def transient_fields(cls: type) -> "dict[str, dataclasses.Field[Any]]":
    """Those of any class, by name."""
    found: dict[str, dataclasses.Field[Any]] = {}
    for base in reversed(cls.__mro__):
        for table in (vars(base), vars(base).get("__dataclass_fields__", {}), vars(base).get(TRANSIENT, {})):
            found.update({name: value for name, value in table.items() if is_transient(value)})
    return found

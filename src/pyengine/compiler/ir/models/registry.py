"""The table of models, and the decorators that fill it.

A model is a Python function with the same results, effects and exceptions as a method of an extension type,
for arguments of certain kinds. The compiler inlines the first model whose kinds fit a call's positional
arguments, and calls the real method if none does. A model takes its numbers as floats, and uses only float
arithmetic, `math`, `abs`, the plain constructors and fields, and other functions that do the same.

On a rare path, marked `# real`, a model calls the method that it stands for. The compiler does not enter a
model from within itself, so that call reaches the extension type.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Kind(Enum):
    """What an argument must be, and how the model receives it. Types are exact: a subclass does not fit."""

    OBJECT = "object"
    """Anything, as it is."""
    NUMBER = "number"
    """An int, a float or a bool, as one float."""
    POINT = "point"
    """A Vec2, or a tuple or list of two numbers, as two floats."""
    AREA = "area"
    """A Box, or a tuple of four numbers, as four floats."""
    TRIPLE = "triple"
    """A Vec3, or a tuple or list of three numbers, as three floats."""
    QUAT = "quat"
    """A Quat, as four floats."""


OBJECT, NUMBER, POINT, AREA = Kind.OBJECT, Kind.NUMBER, Kind.POINT, Kind.AREA
TRIPLE, QUAT = Kind.TRIPLE, Kind.QUAT


class Model(NamedTuple):
    kinds: tuple[Kind, ...]  # one for each argument, with self
    function: Callable[..., Any]


# By class and "name", "get name", "set name", or "before name", which runs ahead of a write to a plain field.
# Those of "__new__" stand for calling the class. They and those of static methods have no self.
MODELS: dict[tuple[type, str], list[Model]] = {}


def model(cls: type, name: str, *kinds: Kind) -> Callable[[Function], Function]:
    """Register a function as the model of a method."""

    def register(function: Function) -> Function:
        MODELS.setdefault((cls, name), []).append(Model(kinds, function))
        return function

    return register


def getter(cls: type, name: str) -> Callable[[Function], Function]:
    """Register the model of reading an attribute. It receives self as it is."""
    return model(cls, f"get {name}", OBJECT)


def setter(cls: type, name: str, kind: Kind) -> Callable[[Function], Function]:
    """Register the model of assigning an attribute. It receives self as it is, and then the value."""
    return model(cls, f"set {name}", OBJECT, kind)

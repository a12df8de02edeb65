"""What an expression can stand for while a method is being compiled."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from pyengine._core.inputs import Origin
from pyengine.compiler.graph import Node


class Site(NamedTuple):
    """A place where entities leave the native path."""

    line: int | None
    reason: str


class Leave(Exception):  # a jump, not a failure
    """The code being compiled can only be run by Python."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        self.site = Site(line, reason)


@dataclass(frozen=True)
class Number:
    """A float, an int or a bool; which one may differ between entities, as after `max(0, speed)`.

    Usually the two masks are constants, and whatever is then unused never reaches the program.
    """

    is_float: Node
    is_bool: Node
    as_int: Node  # meaningless in a float
    as_float: Node


@dataclass(frozen=True)
class Part:
    """A component of the entity being updated, or None where it is not `present`."""

    cls: type
    present: Node


@dataclass(frozen=True)
class Outside:
    """An object that is reached by a name and attributes, from outside the entity."""

    origin: Origin
    holder: int | type | None  # the index of a closure's cell, or a component class
    name: str
    attributes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Marker:
    """A value of which only the sort is known."""

    sort: str


NONE = Marker("None")
ENTITY = Marker("the entity")
MANAGER = Marker("the manager")
CONSTANT = Marker("a constant that is not a 64-bit number")
MIXED = Marker("a value that is not a number on every path")

Value: TypeAlias = Number | Part | Outside | Marker

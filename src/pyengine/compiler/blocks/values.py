"""What an expression can stand for while a method is being compiled."""

from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import NamedTuple, TypeAlias

from pyengine._core.vm.blocks.uniforms import InDict, Origin
from pyengine.compiler.blocks.graph import Node


class Site(NamedTuple):
    """A place where entities leave blocks, to be run one at a time."""

    line: int | None
    reason: str


class Leave(Exception):  # a jump, not a failure
    """Blocks cannot run the code being compiled."""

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
class Outside:
    """An object that is reached from outside the entity, by a name and then attributes or items."""

    origin: Origin
    holder: object = None  # a function (for a closure, with the cell's index), or classes
    name: str = ""
    steps: tuple[str | int | InDict | None, ...] = ()  # None gives a length
    arguments: tuple[object, ...] | None = None  # with which the last step is called

    def then(self, step: str | int | InDict | None) -> "Outside":
        return replace(self, steps=(*self.steps, step))

    @property
    def owner(self) -> "Outside":
        return replace(self, steps=self.steps[:-1], arguments=None)


@dataclass(frozen=True, eq=False)
class Choice:
    """One of two objects from outside, such as a row of a table: `first` where the mask holds."""

    mask: Node
    first: "Outside | Choice"
    second: "Outside | Choice"


@dataclass(frozen=True)
class Symbol:
    """None, an enum member, a string or an entity, as a code from the core's table of symbols."""

    code: Node
    known: str | Outside | None = field(default=None, compare=False)  # a literal, or where it was read


@dataclass(frozen=True)
class Part:
    """A component, or None where it is not `present`."""

    cls: type
    present: Node
    entity: Node | None = None  # the code of its entity, if that is not the one being updated


@dataclass(frozen=True)
class Items:
    """A tuple."""

    values: tuple["Value", ...]

    @property
    def size(self) -> int:
        """The number of items, including those of nested tuples."""
        return sum(1 + (item.size if isinstance(item, Items) else 0) for item in self.values)


@dataclass(frozen=True)
class Method:
    """A Python function, and its `self` if it is bound."""

    function: FunctionType
    receiver: tuple["Value", ...]


@dataclass(frozen=True, eq=False)
class Vector:
    """A Vec3 or a Quat. Its numbers may change, so read them with `Context.contents`."""

    cls: type
    first: tuple[Node, ...]  # the numbers that it was made with
    link: tuple[Part, str] | None = None  # the component and the property that it writes to
    shared_as: str | None = None  # where it was read, if the method did not make it


@dataclass(frozen=True)
class VectorMethod:
    vector: Vector
    name: str


@dataclass(frozen=True)
class Marker:
    """A value of which only the sort is known."""

    sort: str


NONE = Marker("None")
ENTITY = Marker("the entity being updated")
OPAQUE = Marker("a value that can only be passed on, such as one that differs in sort between paths")
MANAGER = Outside(Origin.MANAGER)
WORLD = Outside(Origin.WORLD)

Value: TypeAlias = Number | Symbol | Part | Items | Method | Outside | Choice | Vector | VectorMethod | Marker

"""What a method's names and attributes mean now, with a record of all that this takes for granted.

The executor checks the record before every pass and after every exit.
"""

from dataclasses import MISSING, dataclass, field
from types import FunctionType, GetSetDescriptorType
from typing import Any

from pyengine._core.component import ComponentCore, FieldDescriptor
from pyengine._core.inputs import Expectation, Input, Origin, Source, class_attribute
from pyengine._core.layout import Field, Layout, Storage
from pyengine.compiler.graph import Graph, Node
from pyengine.compiler.values import Leave, Outside

PRESENCE = -1
_NUMBER_TYPES = {Expectation.A_FLOAT: float, Expectation.AN_INT: int, Expectation.A_BOOL: bool}
_BUILT_IN = {
    name: Field(name, storage)
    for name, storage in (("transform", Storage.TRANSFORM), ("entity", Storage.ENTITY))
}


@dataclass
class _Assumptions:
    attributes: dict[str, object] = field(default_factory=dict)
    unshadowed: set[str] = field(default_factory=set)
    required: bool = False


class Surroundings:
    """The component classes, globals, closure and manager that one method can reach."""

    def __init__(self, graph: Graph, cls: type, manager: object | None) -> None:
        self.graph = graph
        self.cls = cls
        self.manager = manager
        self._classes = {cls: _Assumptions(required=True)}
        self._inputs: dict[Outside, Input] = {}
        self.function: object = None
        if manager is None:
            self.function = self.assume(cls, "update")
            self._classes[cls].unshadowed.add("update")
        else:
            self.function = self.pin(Outside(Origin.MANAGER, None, "each"))

    def assume(self, cls: type, name: str) -> object:
        """What the class has under this name, which must stay so."""
        return self._classes[cls].attributes.setdefault(name, class_attribute(cls, name))

    def check_plain(self, cls: type, method: str) -> None:
        """Leave if the class has a special method that the engine's components lack."""
        if self.assume(cls, method) is not class_attribute(ComponentCore, method):
            raise Leave(f"{cls.__name__} defines {method}")

    def presence(self, cls: object, *, required: bool) -> Node:
        """The mask of the entities that have a component of exactly this class; with a subclass they exit."""
        if not isinstance(cls, type) or not isinstance(vars(cls).get("__layout__"), Layout):
            raise Leave("it looks a component up by something other than its class")
        assumptions = self._classes.setdefault(cls, _Assumptions())
        assumptions.required |= required
        return self.graph.true if assumptions.required else self.load(cls, PRESENCE)

    def load(self, cls: type, column: int) -> Node:
        return self.graph.leaf("load", (cls, column), uniform=False)

    def member(self, cls: type, name: str) -> Field | Outside:
        """What reading this attribute of a component gives: a field, or else a value from its class."""
        self.check_plain(cls, "__getattribute__")
        stored = class_attribute(cls, name)
        declared = _BUILT_IN.get(name) or next((f for f in layout_of(cls).fields if f.name == name), None)
        ours = declared is not None and isinstance(stored, FieldDescriptor | GetSetDescriptorType)
        if not ours and (hasattr(type(stored), "__set__") or hasattr(type(stored), "__delete__")):
            self.assume(cls, name)
            raise Leave(f"it uses {cls.__name__}.{name}, which is a property")
        if declared is not None and declared.storage is Storage.OBJECT:
            raise Leave(f"it uses {cls.__name__}.{name}, which is not a float, int or bool field")
        if declared is not None:
            self.assume(cls, name)
            return declared
        if stored is MISSING:
            self.assume(cls, name)
            raise Leave(f"it uses {cls.__name__}.{name}, which is not declared; annotate it in the class")
        self._classes[cls].unshadowed.add(name)
        return Outside(Origin.CLASS, cls, name)

    def read(self, outside: Outside) -> tuple[type, Node] | Expectation:
        """A number's type and its node; for anything else, the sort of thing that it is."""
        if outside not in self._inputs:
            self._inputs[outside] = self._input(outside, pinned=False)
        expectation = self._inputs[outside].expectation
        if expectation in _NUMBER_TYPES:
            return _NUMBER_TYPES[expectation], self._node(outside)
        if expectation is Expectation.THE_SAME and self._inputs[outside].seen is not None:
            return Expectation.OTHER_OBJECT
        return expectation

    def peek(self, outside: Outside) -> Any:
        """The object that it is now, with no promise that it stays so."""
        return self._input(outside, pinned=False).value(self.manager)

    def pin(self, outside: Outside) -> Any:
        """The object that it is now, and must stay."""
        self._inputs[outside] = self._input(outside, pinned=True)
        return self._inputs[outside].seen

    def source_index(self, cls: type) -> int:
        return list(self._classes).index(cls)

    def sources(self) -> tuple[Source, ...]:
        return tuple(
            Source(layout_of(cls), known.attributes, tuple(sorted(known.unshadowed)), known.required)
            for cls, known in self._classes.items()
        )

    def inputs(self) -> list[tuple[Input, Node]]:
        """Each with its node, leaving out `math` when reading `math.pi` shows that it is there."""
        implied = {
            Outside(path.origin, path.holder, path.name, path.attributes[:-1])
            for path, item in self._inputs.items()
            if path.attributes and item.expectation is not Expectation.UNREADABLE
        }
        return [
            (item, self._node(path))
            for path, item in self._inputs.items()
            if path not in implied or item.expectation is not Expectation.OTHER_OBJECT
        ]

    def _node(self, outside: Outside) -> Node:
        return self.graph.leaf("input", outside, uniform=True)

    def _input(self, outside: Outside, *, pinned: bool) -> Input:
        holder: object = outside.holder
        if isinstance(self.function, FunctionType):
            if outside.origin is Origin.GLOBAL:
                holder = self.function
            elif isinstance(holder, int) and self.function.__closure__:
                holder = self.function.__closure__[holder]
        return Input(outside.origin, holder, outside.name, outside.attributes, self.manager, pinned)


def layout_of(cls: type) -> Layout:
    layout: Layout = vars(cls)["__layout__"]
    return layout

"""Resolving a method's names and attributes at compile time, and recording each result as an assumption.

The executor checks the record before every pass and after every exit.
"""

import weakref
from dataclasses import MISSING, dataclass, field
from types import CodeType, FunctionType, GetSetDescriptorType
from typing import Any

from pyengine._core.ecs.access import FieldDescriptor, WatchedField
from pyengine._core.ecs.component import ComponentCore
from pyengine._core.storage.layout import Field, Layout, Storage
from pyengine._core.vm.blocks.guards import Source
from pyengine._core.vm.blocks.symbols import Symbols
from pyengine._core.vm.blocks.uniforms import Expectation, Input, Origin, class_attribute
from pyengine.compiler.blocks.graph import Graph, Node
from pyengine.compiler.blocks.values import MANAGER, Leave, Outside
from pyengine.compiler.slicing import checkpoint, paced
from pyengine.ecs.annotations import own_annotations
from pyengine.values.points import base_3d

PRESENCE, _FIRST_OBJECT, _FIRST_VECTOR = -1, -2, -(1 << 20)  # as in program.pxd
_OWN_DESCRIPTORS = (FieldDescriptor, WatchedField, GetSetDescriptorType)
_BUILT_IN = {"transform": Field("transform", Storage.TRANSFORM), "entity": Field("entity", Storage.ENTITY)}


@dataclass
class _ClassAssumptions:
    layout: Layout
    attributes: dict[str, object] = field(default_factory=dict)
    unshadowed: set[str] = field(default_factory=set)
    objects: list[str] = field(default_factory=list)
    vectors: list[tuple[str, tuple[type, ...], int]] = field(default_factory=list)
    own: bool = False
    required: bool = False


class Assumptions:
    """The component classes, globals, closures, manager and world that one method can reach."""

    def __init__(self, graph: Graph, cls: type, manager: object | None, world: object) -> None:
        self.graph = graph
        self.cls = cls
        self.has_manager = manager is not None
        self.inlined: list[FunctionType] = []
        self.symbols = layout_of(cls).symbols = layout_of(cls).symbols or Symbols()
        # Weak, so that a compilation that is suspended keeps no world alive.
        self._world = weakref.ref(world)
        self._manager = None if manager is None else weakref.ref(manager)
        self._entered: dict[FunctionType, tuple[CodeType, object]] = {}  # with its code and defaults
        self._classes = {cls: _ClassAssumptions(layout_of(cls), own=True, required=True)}
        self._read: dict[Outside, Input] = {}
        self._pinned: dict[Outside, Input] = {}
        self.function: object = None
        if manager is None:
            self.function = self.assume(cls, "update", unshadowed=True)
        elif (each := self.pin(MANAGER.then("each"))).expectation is Expectation.THE_METHOD:
            self.function = each.seen

    def hold(self) -> bool:
        """Whether every assumption still holds. The game runs between the slices of a compilation."""
        manager, world = self._owners()
        return (
            all(item.holds(manager, world) for item in (*self._pinned.values(), *self._read.values()))
            and all(
                function.__code__ is code and function.__defaults__ is defaults
                for function, (code, defaults) in self._entered.items()
            )
            and all(
                layout_of(cls) is known.layout
                and all(class_attribute(cls, name) is value for name, value in known.attributes.items())
                for cls, known in self._classes.items()
            )
        )

    def enter(self, function: FunctionType) -> None:
        """Note a function whose code is about to be read."""
        self._entered.setdefault(function, (function.__code__, function.__defaults__))

    def assume(self, cls: type, name: str, *, unshadowed: bool = False) -> object:
        """Look up a class attribute, and assume that it does not change."""
        if unshadowed:
            self._classes[cls].unshadowed.add(name)
        return self._classes[cls].attributes.setdefault(name, class_attribute(cls, name))

    def check_plain(self, cls: type, method: str) -> None:
        """Raise `Leave` if the class overrides this special method."""
        if self.assume(cls, method) is not class_attribute(ComponentCore, method):
            raise Leave(f"{cls.__name__} defines {method}")

    def use(self, cls: object) -> type:
        """Add a component class to those that the program reads."""
        if not isinstance(cls, type) or not isinstance(vars(cls).get("__layout__"), Layout):
            raise Leave("it looks a component up by something other than a component class")
        self._classes.setdefault(cls, _ClassAssumptions(layout_of(cls)))
        return cls

    def presence(self, cls: type, *, required: bool) -> Node:
        """The mask of the entities being updated that have this component."""
        known = self._classes[cls]
        known.own = True
        known.required |= required
        return self.graph.true if known.required else self.load(cls, PRESENCE)

    def load(self, cls: type, column: int) -> Node:
        return self.graph.leaf("load", (cls, column), uniform=False)

    def column(self, cls: type, member: Field) -> int:
        """Where the executor finds a numeric or symbolic field."""
        if member.storage is not Storage.OBJECT:
            return layout_of(cls).columns.index(member)
        self.check_plain(cls, "__setattr__")  # an override might bypass the mirror that blocks read
        objects = self._classes[cls].objects
        if member.name not in objects:
            objects.append(member.name)
        return _FIRST_OBJECT - objects.index(member.name)

    def vector_in(self, cls: type, member: Field) -> str | None:
        """The name of the 3D class that a field is declared to hold. Each entity's value is checked."""
        if member.storage is not Storage.OBJECT or member.symbolic:
            return None
        if (base := base_3d(type(member.default))) is not None:
            return str(base.__name__)
        for owner in cls.__mro__:
            if (annotation := own_annotations(owner).get(member.name)) is not None:
                name = annotation if type(annotation) is str else getattr(base_3d(annotation), "__name__", "")
                return next((known for known in ("Vec3", "Quat") if name.rpartition(".")[2] == known), None)
        return None

    def vector_columns(self, cls: type, name: str, classes: tuple[type, ...], count: int) -> list[int]:
        """Where the executor finds each number of a field's vector. All are NaN if it is of another class."""
        vectors = self._classes[cls].vectors
        if (name, classes, count) not in vectors:
            vectors.append((name, classes, count))
        return [_FIRST_VECTOR - 4 * vectors.index((name, classes, count)) - place for place in range(count)]

    def member(self, cls: type, name: str) -> object:
        """What an attribute of a component means: a Field, an Outside, or a descriptor of its class."""
        self.check_plain(cls, "__getattribute__")
        stored = class_attribute(cls, name)
        declared = _BUILT_IN.get(name) or next((f for f in layout_of(cls).fields if f.name == name), None)
        overrides = _defines(stored, "__set__") or _defines(stored, "__delete__")
        if overrides and not (declared and type(stored) in _OWN_DESCRIPTORS):
            return self.assume(cls, name)
        if declared is not None:
            is_usable = (declared.symbolic and overrides) or (self.vector_in(cls, declared) and not overrides)
            if declared.storage is Storage.OBJECT and not is_usable:
                raise Leave(
                    f"it uses {cls.__name__}.{name}, which is not a number, enum, string or entity field"
                )
            self.assume(cls, name)
            return declared
        if stored is MISSING:
            self.assume(cls, name)
            raise Leave(f"it uses {cls.__name__}.{name}, which is not a declared field")
        if _defines(stored, "__get__") and type(stored) is not staticmethod:
            return self.assume(cls, name, unshadowed=type(stored) is FunctionType)
        self._classes[cls].unshadowed.add(name)
        return Outside(Origin.CLASS, cls, name)

    def read(self, outside: Outside) -> tuple[Expectation, Node]:
        """Read an outside value. Returns its guarded kind, and the node for a number or a symbol."""
        checkpoint()
        if outside not in self._read:
            self._read[outside] = self._input(outside, pinned=False)
        return self._read[outside].expectation, self._node(outside)

    def peek(self, outside: Outside) -> Any:
        """An outside value's present object, with no guard."""
        return self._input(outside, pinned=False).value(*self._owners())

    def pin(self, outside: Outside) -> Input:
        """Guard that an outside value stays the same object or method."""
        return self._pinned.setdefault(outside, self._input(outside, pinned=True))

    def source_index(self, cls: type) -> int:
        return list(self._classes).index(cls)

    def sources(self) -> tuple[Source, ...]:
        return tuple(
            Source(
                layout_of(cls),
                self.symbols,
                assumed=known.attributes,
                unshadowed=sorted(known.unshadowed),
                objects=known.objects,
                vectors=known.vectors,
                own=known.own,
                required=known.required,
            )
            for cls, known in self._classes.items()
        )

    def inputs(self) -> list[tuple[Input, Node | None]]:
        """The inputs with their nodes, pinned ones first. `math` is left out if `math.pi` implies it."""
        readable = [
            path for path, item in self._read.items() if item.expectation is not Expectation.UNREADABLE
        ]
        implied = {*self._pinned, *(path.owner for path in paced(readable) if path.steps)}
        return [(item, None) for item in self._pinned.values()] + [
            (item, self._node(path))
            for path, item in paced(self._read.items())
            if path not in implied or item.expectation is not Expectation.OTHER_OBJECT
        ]

    def _owners(self) -> tuple[object, object]:
        return None if self._manager is None else self._manager(), self._world()

    def _node(self, outside: Outside) -> Node:
        return self.graph.leaf("input", outside, uniform=True)

    def _input(self, path: Outside, *, pinned: bool) -> Input:
        holder: Any = path.holder
        if path.origin is Origin.CLOSURE:
            holder = holder[0].__closure__[holder[1]]
        return Input(
            path.origin,
            holder,
            path.name,
            path.steps,
            path.arguments,
            self.symbols,
            *self._owners(),
            pinned,
        )


def _defines(value: object, method: str) -> bool:
    return class_attribute(type(value), method) is not MISSING


def layout_of(cls: type) -> Layout:
    layout: Layout = vars(cls)["__layout__"]
    return layout

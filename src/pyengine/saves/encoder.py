"""Python values as JSON: a scalar stands for itself, and `[n]` for the nth entry of a flat table."""

from __future__ import annotations

import math
import struct
from collections import deque
from collections.abc import Callable
from enum import Enum, Flag
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import TYPE_CHECKING, Any

from pyengine._core.ecs.entity import Entities, Entity
from pyengine._core.ecs.messages import Subscription
from pyengine._core.snapshot.object_state import Mode, attributes_of, numbers_of
from pyengine._core.storage.layout import Storage
from pyengine._core.support.errors import SaveError
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.input.actions import Actions
from pyengine.resources.resource import Resource, _settings
from pyengine.saves import names
from pyengine.saves.adapters import adapter_of
from pyengine.saves.container import SaveLimitError
from pyengine.saves.declarations import declared_fields, versions_of
from pyengine.saves.folders import ASSETS, anchored
from pyengine.saves.snapshot import place_of, refusal
from pyengine.saves.value_kinds import Unsavable, library_base

if TYPE_CHECKING:
    from pyengine.world.world import World

DEEPEST = 100
"""Of tuples and other unchanging values inside each other. Mutable containers may nest to any depth."""

PARTS = ("audio", "random", "scenes", "space")
CODES = {Storage.FLOAT: "d", Storage.INT: "q", Storage.BOOL: "?"}
UNASKED, LOADING, READY = range(3)


class Encoder:
    """Set `place` before each value, for errors, and call `finish` after the last."""

    def __init__(
        self, world: World, managers: tuple[object, ...], positions: dict[int, int], anchors: list[str]
    ) -> None:
        self.entries: list[list[Any]] = []
        self.definitions: list[dict[str, Any]] = []
        self.blob = bytearray()
        self.place: tuple[object, str] = ("The world", "")
        self._world = world
        self._forms = world._snapshotter.forms
        self._managers = managers
        self._positions = positions  # by the id() of each entity that has a slot
        self._anchors = [ASSETS, *anchors]
        self._known: dict[int, tuple[list[int], object]] = {}  # by id(), keeping the value alive
        self._depths: dict[int, int] = {}  # by entry, of those that nest
        self._defined: dict[object, int] = {}
        self._named: set[tuple[object, ...]] = set()
        self._unfilled: deque[tuple[tuple[object, str], list[Any], Callable[[], list[Any]]]] = deque()
        self._path: list[int] = []  # for each value being encoded, the depth of its deepest part so far
        self._parts = {id(getattr(world, n)): n for n in PARTS if n != "space" or "space" in vars(world)}
        self._parts[id(world.input.mouse)] = "mouse"

    def value(self, value: Any) -> Any:
        cls = type(value)
        if value is None or cls is bool or cls is str:
            return value
        if (cls is float and math.isfinite(value)) or (cls is int and value.bit_length() <= 64):
            return value
        if id(value) not in self._known:
            if len(self._path) >= DEEPEST:
                raise self._too_deep()
            self._path.append(0)
            try:
                entry = self._entry(value)
            except Unsavable as error:
                raise refusal(*self.place, error.args[0]) from None
            finally:
                depth = self._path.pop()
            self._known[id(value)] = [len(self.entries)], value
            self._depths[len(self.entries)] = depth + 1
            self.entries.append(entry)
        reference = self._known[id(value)][0]
        if self._path:
            self._path[-1] = max(self._path[-1], self._depths[reference[0]])
            if self._path[-1] >= DEEPEST:
                raise self._too_deep()
        return reference

    def attributes(self, owner: object, *, is_place: bool = False) -> dict[str, Any]:
        """With `is_place`, an error names the attribute."""
        found = attributes_of(owner, self._forms.of(type(owner)))
        attributes = dict(zip(found[::2], found[1::2], strict=True))
        if isinstance(owner, Component) and hasattr(owner, "__before_save__"):
            owner.__before_save__(attributes)
        encoded = {}
        for name, value in attributes.items():
            if is_place:
                self.place = owner, name
            if not is_attribute_name(name):
                raise SaveError(
                    f"{place_of(*self.place)} cannot be saved, since {name!r} is no ordinary name"
                )
            encoded[name] = self.value(value)
        return encoded

    def data(self, data: bytes) -> list[int]:
        """Its offset and size in the blob."""
        self.blob += data
        return [len(self.blob) - len(data), len(data)]

    def definition(self, definition: Any) -> int:
        if definition not in self._defined:
            name = names.name_for(definition)
            if name is None:
                raise Unsavable(definition)
            entry: dict[str, Any] = {"module": name[0], "name": name[1]}
            if isinstance(definition, type):
                entry |= {"fields": list(declared_fields(definition)), "versions": versions_of(definition)}
            elif names.is_factory(definition):
                entry["factory"] = True
            if (key := (*name, "factory" in entry)) in self._named:
                raise SaveError(
                    f"the world has two classes called {'.'.join(name)}; a save needs distinct names"
                )
            self._named.add(key)
            self._defined[definition] = len(self.definitions)
            self.definitions.append(entry)
        return self._defined[definition]

    def finish(self) -> None:
        while self._unfilled:
            self.place, entry, fill = self._unfilled.popleft()
            try:
                entry += fill()
            except Unsavable as error:
                raise refusal(*self.place, error.args[0]) from None

    def resource(self, cls: type, path: Any, settings: dict[str, Any], progress: int) -> list[Any]:
        head = [
            "resource",
            self.definition(cls),
            *anchored(path, self._anchors, self._world.assets),
            progress,
        ]
        return [*head, {name: self.value(setting) for name, setting in settings.items()}]

    def _later(self, head: list[Any], fill: Callable[[], list[Any]]) -> list[Any]:
        self._unfilled.append((self.place, head, fill))
        return head

    def _values(self, read: Callable[[Any], Any], value: object) -> list[Any]:
        return [self.value(part) for part in read(value)]

    def _class_of(self, value: object) -> int:
        try:
            return self.definition(type(value))
        except Unsavable:
            raise Unsavable(value) from None

    def _entry(self, value: Any) -> list[Any]:
        cls = type(value)
        if cls is bytes:
            return ["bytes", *self.data(value)]
        if cls is int or cls is float:
            return [cls.__name__, hex(value) if cls is int else str(value)]
        if id(value) in self._parts:
            return ["part", self._parts[id(value)]]
        form = self._forms.of(cls)
        if cls is Entities:
            return ["tuple", *self._values(tuple, value)]
        if (adapter := adapter_of(cls)) is not None:
            parts = partial(self._values, form.read or adapter.read, value)
            return [adapter.name, *parts()] if adapter.make else self._later([adapter.name], parts)
        if (entry := self._belonging(value) or self._code(value)) is not None:
            return entry
        if isinstance(value, Enum):
            return [
                "member",
                self._class_of(value),
                value._value_ if isinstance(value, Flag) else value._name_,
            ]
        if isinstance(value, Resource):
            load = value._shared_load
            progress = UNASKED if load is None else READY if load.seen else LOADING
            return self.resource(cls, value._given_path, _settings(value), progress)
        if form.mode is Mode.TUPLE:
            items = self._values(tuple.__iter__, value)
            fields = declared_fields(cls)
            return [
                "subtuple",
                self._class_of(value),
                dict(zip(fields, items, strict=True)) if fields else items,
            ]
        if form.mode is Mode.OBJECT:
            return self._later(["object", self._class_of(value)], lambda: [self.attributes(value)])
        if form.mode is Mode.ADAPTED:
            return self._later(["container", self._class_of(value)], partial(self._container, value))
        raise Unsavable(value)

    def _container(self, value: object) -> list[Any]:
        adapter = adapter_of(library_base(type(value)))
        assert adapter is not None
        return [self.attributes(value), *self._values(adapter.read, value)]

    def _belonging(self, value: Any) -> list[Any] | None:
        """The entry for something that belongs to a world."""
        world = self._world
        if value is world:
            return ["part", "world"]
        if isinstance(value, Subscription):
            return ["subscription"]
        if isinstance(value, Actions) and value._whole is world.input:
            return ["input", value._player]
        if isinstance(value, Manager):
            if not any(value is manager for manager in self._managers):
                raise self._foreign(value)
            return ["manager", self._class_of(value)]
        if isinstance(value, Entity):
            if value.world is not world:
                raise self._foreign(value)
            if id(value) in self._positions:
                return ["entity", self._positions[id(value)]]
            return ["dead", value.id, self.value(value.name)]
        if not isinstance(value, Component):
            return None
        if (numbers := numbers_of(value)) is not None:
            return self._later(["spare", self._class_of(value)], partial(self._spare, value, *numbers))
        if value.world is not world:
            raise self._foreign(value)
        return ["component", self._class_of(value), self._positions[id(value.entity)]]

    def _spare(self, component: Component, cells: bytes, disabled: bool, entity: Entity | None) -> list[Any]:
        values = self.attributes(component)
        for at, field in enumerate(component.__layout__.columns):
            (number,) = struct.unpack_from("d" if field.storage is Storage.FLOAT else "q", cells, 8 * at)
            values[field.name] = self.value(bool(number) if field.storage is Storage.BOOL else number)
        return [values, disabled, self.value(entity)]

    def _code(self, value: Any) -> list[Any] | None:
        if not isinstance(value, type | FunctionType | MethodType | BuiltinFunctionType):
            return None
        if hasattr(value, "__self__") and not isinstance(value, type) and (name := names.method_name(value)):
            return ["method", self.value(value.__self__), name]
        if isinstance(value, MethodType) or names.name_for(value) is None:
            raise SaveError(
                f"{place_of(*self.place)} holds {getattr(value, '__qualname__', value)}, which a save "
                "cannot name; use a component's method or a top-level function of the game, with "
                "functools.partial for any arguments"
            )
        return ["definition", self.definition(value)]

    def _foreign(self, value: object) -> SaveError:
        return SaveError(
            f"{place_of(*self.place)} holds {value!r} of another world, which cannot be saved; "
            "declare the field with pe.transient()"
        )

    def _too_deep(self) -> SaveError:
        return SaveLimitError(
            f"{place_of(*self.place)} nests tuples over {DEEPEST} deep, the limit; use lists"
        )


def is_attribute_name(name: object) -> bool:
    """Names such as `__class__` are Python's, and a save has no business with them."""
    return type(name) is str and not (name.startswith("__") and name.endswith("__"))

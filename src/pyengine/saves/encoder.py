"""Python values as JSON: a scalar stands for itself, and `[n]` for the nth entry of a flat table."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from enum import Enum, Flag
from functools import cache, partial
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from pyengine._core.ecs.entity import Entities, Entity
from pyengine._core.snapshot.object_state import Forms, Mode, attributes_of
from pyengine._core.storage.layout import Storage
from pyengine._core.support.errors import SaveError, a_or_an
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.ecs.prefabs import Recipe
from pyengine.ecs.state_tests import ABSENT
from pyengine.resources.resource import Resource
from pyengine.saves import names
from pyengine.saves.adapters import Adapter, adapter_of, holds_numbers
from pyengine.saves.array_views import describe_view, memory_owner
from pyengine.saves.constants import Constants
from pyengine.saves.container import SaveLimitError
from pyengine.saves.declarations import TooMuch, declared_fields, types_of, versions_of
from pyengine.saves.folders import Folders
from pyengine.saves.keys import DEEPEST, KeyScale
from pyengine.saves.packing import FEWEST, Packer
from pyengine.saves.snapshot import place_of, refusal
from pyengine.saves.validation import tests_for
from pyengine.saves.value_kinds import Unsavable, library_base
from pyengine.timing.task import Task

CODE = type | FunctionType | MethodType | BuiltinFunctionType
CODES = {Storage.FLOAT: "d", Storage.INT: "q", Storage.BOOL: "?"}
_MOST_ALIASES = 8
MOST_VIEWED = 256 << 20  # bytes that one view of an array may show


class Encoder:
    """For plain data. Set `place` before each value, for errors, and call `finish` after the last."""

    def __init__(self, forms: Forms, folders: Folders, *, root: object = None) -> None:
        """`root` is saved by its contents even if it is a constant."""
        self.entries: list[list[Any]] = []
        self.definitions: list[dict[str, Any]] = []
        self.blob = bytearray()
        self.place: tuple[object, str] = ("The world", "")
        self._forms = forms
        self._folders = folders
        self._constants = Constants().by_id
        self._constants.pop(id(root), None)
        self._packer = Packer(self.value, self.data, self._constants)
        self._tests_for = cache(tests_for)
        self._scale = KeyScale(forms, lambda _: None)
        self._known: dict[int, tuple[list[int], object]] = {}  # by id(), keeping the value alive
        self._depths: dict[int, int] = {}  # by entry, of those that nest
        self._defined: dict[object, int] = {}
        self._named: set[tuple[object, ...]] = set()
        self._unfilled: deque[tuple[tuple[object, str], list[Any], Callable[[], list[Any]]]] = deque()
        self._path: list[int] = []  # for each value being encoded, the depth of its deepest part so far
        self._viewed: dict[int, Any] = {}  # by the id() of memory that cannot be saved, an array on it

    def value(self, value: Any) -> Any:
        cls = type(value)
        if value is None or cls is bool or (cls is str and not value.startswith(self._folders.prefixes)):
            return value
        if (cls is float and math.isfinite(value)) or (cls is int and value.bit_length() <= 64):
            return value
        if cls is str and self._folders.split(value) is None:
            return value
        if id(value) not in self._known:
            if len(self._path) >= DEEPEST:
                raise self._too_deep()
            self._path.append(0)
            try:
                entry = self._constant(value) if id(value) in self._constants else self._entry(value)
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
        if isinstance(owner, Component) and hasattr(type(owner), "__before_save__"):
            owner.__before_save__(attributes)  # type: ignore[attr-defined]
        cls: Any = type(owner)
        for name, test in self._tests_for(cls).items():
            if not test(attributes[name] if name in attributes else getattr(owner, name, ABSENT)):
                raise SaveError(
                    f"{place_of(owner, name)} holds what a load would refuse; leave it to the engine"
                )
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

    def has_met(self, value: object) -> bool:
        return id(value) in self._known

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
                entry["types"] = types_of(definition)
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

    def finish(self) -> dict[str, Any]:
        """Gives the two tables that a document needs."""
        while self._unfilled:
            self.place, entry, fill = self._unfilled.popleft()
            try:
                entry += fill()
            except Unsavable as error:
                raise refusal(*self.place, error.args[0]) from None
        return {"definitions": self.definitions, "values": self.entries}

    def _constant(self, value: object) -> list[Any]:
        """Its contents go too, in case the constant is gone by the time of a load, or is changed in play."""
        aliases = self._constants[id(value)][:_MOST_ALIASES]
        first, is_changed = aliases[0], aliases[0].is_changed
        if is_changed and not self._shares_changed_constants():
            return self._entry(value)
        contents = None
        if type(value) not in (object, FunctionType):
            entry = self._entry(value)
            contents = [len(self.entries)]
            self._depths[len(self.entries)] = self._path[-1] + 1
            self._path[-1] += 1  # as a load counts it
            self.entries.append(entry)
        is_frozen = type(value).__hash__ not in (None, object.__hash__)
        is_state = is_changed or (first.is_variable and not is_frozen)
        places = [[alias.module, alias.path] for alias in aliases]
        return ["constant", places, type(value).__name__, first.mark, first.label, is_state, contents]

    def _shares_changed_constants(self) -> bool:
        """Whether a load may write a global's saved contents back into it."""
        return False

    def _later(self, head: list[Any], fill: Callable[[], list[Any]]) -> list[Any]:
        self._unfilled.append((self.place, head, fill))
        return head

    def _values(self, read: Callable[[Any], Any], value: object) -> list[Any]:
        return [self.value(part) for part in read(value)]

    def _parts(self, adapter: Adapter, read: Callable[[Any], Any], value: object) -> list[Any]:
        parts = read(value)
        if adapter.head is None or len(parts) < FEWEST:
            encoded = [self.value(part) for part in parts]
            keys = parts[adapter.keys] if adapter.keys else ()
        else:
            packed = self._packer.pack(parts[adapter.head :], adapter.stride)
            encoded = [*map(self.value, parts[: adapter.head]), packed]
            keys = parts[adapter.keys] if adapter.keys and packed["columns"][0][0] == "table" else ()
        try:  # what a load would refuse
            for key in keys:
                if not isinstance(key, str | int):
                    self._scale.weigh(key)
            if adapter.check is not None:
                adapter.check(*parts)
        except (TooMuch, OverflowError) as error:
            raise SaveLimitError(f"{place_of(*self.place)} cannot be saved: {error}") from None
        return encoded

    def _view(self, numbers: Any) -> list[Any] | None:
        """The entry for a numpy array that shares another object's memory; None to save it as a copy."""
        owner, view = memory_owner(numbers), describe_view(numbers)
        if view is not None and numbers.nbytes <= MOST_VIEWED:
            return ["view", self.value(owner), *view]
        other = self._viewed.setdefault(id(owner), numbers)
        if other is not numbers and numbers.flags.writeable | other.flags.writeable:
            raise SaveError(
                f"{place_of(*self.place)} shares memory with another numpy array in a way that cannot be "
                "saved; keep a copy(), or make the array that it views with order='C'"
            )
        return None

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
        if cls is str:
            return ["path", *(self._folders.split(value) or ())]
        form = self._forms.of(cls)
        if cls is Entities:
            return ["tuple", *self._values(tuple, value)]
        if (adapter := adapter_of(cls)) is not None:
            if adapter.name == "ndarray" and holds_numbers(value) and (entry := self._view(value)):
                return entry
            parts = partial(self._parts, adapter, form.read or adapter.read, value)
            return [adapter.name, *parts()] if adapter.make else self._later([adapter.name], parts)
        if (entry := self._special(value)) is not None:
            return entry
        if isinstance(value, Flag):
            members = [member for member in cls.__members__.values() if member._value_ and member in value]
            named = sum({bit for member in members for bit in _bits(member._value_)})
            single = [member for member in members if len(_bits(member._value_)) == 1]
            covered = {member._value_ for member in single}
            wide = [member for member in members if not _bits(member._value_) <= covered]
            chosen = list(dict.fromkeys(member._name_ for member in (*single, *wide)))
            return ["flags", self._class_of(value), chosen, self.value(value._value_ & ~named)]
        if isinstance(value, Enum):
            return ["member", self._class_of(value), value._name_]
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
        is_own_dict = isinstance(value, dict) and getattr(value, "__dict__", None) is value
        return [None if is_own_dict else self.attributes(value), *self._parts(adapter, adapter.read, value)]

    def _special(self, value: Any) -> list[Any] | None:
        """The entry for code, or for something that belongs to a world."""
        if isinstance(value, type) and names.name_for(value) is not None:
            return ["definition", self.definition(value)]
        if isinstance(value, CODE | Entity | Component | Manager | Resource | Task | Recipe):
            raise SaveError(
                f"{place_of(*self.place)} holds {a_or_an(str(type(value).__name__))}, "
                "which is not plain data; keep a name or an id in its place"
            )
        return None

    def _too_deep(self) -> SaveError:
        return SaveLimitError(
            f"{place_of(*self.place)} nests tuples over {DEEPEST} deep, the limit; use lists"
        )


def _bits(number: int) -> set[int]:
    return {1 << at for at in range(number.bit_length()) if number >> at & 1}


def is_attribute_name(name: object) -> bool:
    """Names such as `__class__` are Python's, and a save has no business with them."""
    return type(name) is str and not (name.startswith("__") and name.endswith("__"))

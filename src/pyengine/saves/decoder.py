"""The reverse of the encoder, for a file that may be hostile. An entry is decoded only if it is needed."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, Flag
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.messages import Subscription
from pyengine._core.snapshot.object_state import Mode, attributes_of, numbers_of, put_numbers
from pyengine._core.storage.copying import blank_component
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.resources.paths import portable_path
from pyengine.resources.resource import Resource
from pyengine.saves import names
from pyengine.saves.adapters import ADAPTERS, Adapter, adapter_of
from pyengine.saves.declarations import Fitting, TooMuch, Unloadable
from pyengine.saves.encoder import DEEPEST, PARTS, is_attribute_name
from pyengine.saves.evolution import renames
from pyengine.saves.folders import folder_of
from pyengine.saves.validation import tests_for
from pyengine.saves.value_kinds import library_base

if TYPE_CHECKING:
    from pyengine.world.world import World

_T = TypeVar("_T")
_HEAVIEST_KEY = 100_000  # values within it, counted as often as hashing meets them
LARGEST = 1 << 62


def expect(value: object, cls: type[_T], what: str) -> _T:
    """The value, if it is of that class."""
    if not isinstance(value, cls) or (cls is int and isinstance(value, bool)):
        raise Unloadable(f"it is malformed: {what} is not of the right kind")
    return value


def within(value: object, low: int, end: int, what: str) -> int:
    """The value, if it is a whole number from `low` up to but not including `end`."""
    if type(value) is not int or not low <= value < end:
        raise Unloadable(f"it is malformed: {what} is out of range")
    return value


class Decoder:
    """Containers come back empty from `value`, and `finish` fills them."""

    def __init__(self, world: World, document: dict[str, Any], blob: memoryview) -> None:
        self.entities: list[Entity] = []
        self.managers: dict[type, Manager[Any]] = {}
        self.component_at: Callable[[type, int], Component]
        self.resources: list[tuple[Resource, int]] = []  # each with how far it had loaded
        self.engines_own: list[Any] = []  # objects whose private attributes are to be checked
        self._tests_for = cache(tests_for)
        self._world = world
        self._snapshotter = world._snapshotter
        self._entries = expect(document["values"], list, "the table of values")
        self._definitions = expect(document["definitions"], list, "the table of definitions")
        self._blob = blob
        self._allowance = 2 * len(blob)  # so that a small file cannot ask for the same bytes without end
        self._made: dict[int, Any] = {}
        self._found: dict[int, Any] = {}
        self._fittings: dict[int, Fitting] = {}
        self._unfilled: dict[int, Callable[[], object]] = {}  # by id()
        self._unmigrated: dict[int, Callable[[], object]] = {}
        self._weights: dict[int, tuple[int, int, object]] = {}  # by id(): weight, depth, and the value itself
        self._depths: dict[int, int] = {}  # by entry
        self._path: list[int] = []  # for each value being decoded, the depth of its deepest part so far

    def value(self, encoded: Any) -> Any:
        if not isinstance(encoded, list | dict):
            return encoded
        (index,) = encoded
        if within(index, 0, len(self._entries), "a reference") not in self._made:
            if len(self._path) >= DEEPEST:
                raise _too_deep()
            self._path.append(0)
            try:
                tag, *parts = expect(self._entries[index], list, "a value")
                if tag in ADAPTERS:
                    self._made[index] = self._adapted(ADAPTERS[tag], parts)
                elif tag in _READERS:
                    self._made[index] = _READERS[tag](self, *parts)
                else:
                    raise Unloadable(f"it is malformed: {str(tag)[:40]!r} is no kind of value")
            finally:
                self._depths[index] = self._path.pop() + 1
        if self._path:
            self._path[-1] = max(self._path[-1], self._depths[index])
            if self._path[-1] >= DEEPEST:
                raise _too_deep()
        return self._made[index]

    def data(self, span: Any, size: int | None = None) -> bytes:
        """Part of the blob, which must be of `size` if that is given."""
        start, length = span
        end = within(start, 0, LARGEST, "an offset") + within(length, 0, LARGEST, "a size")
        if end > len(self._blob) or size not in (None, length):
            raise Unloadable("it is malformed: some binary data is not of the right size")
        self._spend(length)
        return bytes(self._blob[start:end])

    def find(self, index: Any) -> Any:
        """A class or function, or None if the game has none of that name."""
        if within(index, 0, len(self._definitions), "a definition") not in self._found:
            entry = self._definitions[index]
            module, name = expect(entry["module"], str, "a module"), expect(entry["name"], str, "a name")
            self._found[index] = names.find(module, name, factory=bool(entry.get("factory")))
        return self._found[index]

    def definition(self, index: Any, base: Any = None) -> Any:
        found = self.find(index)
        title = "{module}.{name}".format(**self._definitions[index])[:200]
        if found is None:
            raise Unloadable(
                f"it needs {title}, which the game has not defined; import it before loading, or if it was "
                "renamed, declare that with @pe.evolved(formerly=...)"
            )
        if base is not None and not (isinstance(found, type) and issubclass(found, base)):
            raise Unloadable(f"its {title} is no longer the same kind of class")
        return found

    def fitting(self, index: Any, base: Any = object) -> Fitting:
        cls = self.definition(index, base)
        if index not in self._fittings:
            entry = self._definitions[index]
            self._fittings[index] = Fitting(
                cls, self._snapshotter.forms.of(cls), entry["fields"], entry["versions"]
            )
        return self._fittings[index]

    def fill_later(
        self,
        target: object,
        fitting: Fitting,
        encoded: Any,
        fill: Callable[[dict[str, Any]], object] | None = None,
    ) -> None:
        """Have `finish` give the attributes to their object, or else to `fill`."""

        def decode() -> None:
            values = self._attributes(fitting, encoded)
            if fitting.migrations:  # which should see full containers
                self._unmigrated[id(target)] = partial(complete, values)
            else:
                complete(values)

        def complete(values: dict[str, Any]) -> None:
            (fill or partial(fitting.fill, target))(fitting.complete(values))

        if self._tests_for(fitting.cls):
            self.engines_own.append(target)
        if fill is None:
            fitting.reset_transients(target)
        self._unfilled[id(target)] = decode

    def finish(self) -> None:
        while self._unfilled or self._unmigrated:
            (self._unfilled or self._unmigrated).popitem()[1]()

    def entity(self, position: Any) -> Entity:
        return self.entities[within(position, 0, len(self.entities), "an entity")]

    def resource(self, index: Any, anchor: Any, path: Any, progress: Any, settings: Any) -> Resource:
        cls = self.definition(index, Resource)
        resource: Resource = Resource.__new__(cls)
        folder = folder_of(expect(anchor, str, "a folder"), self._world.assets)
        resource._given_path = folder / portable_path(path, "a resource")
        for name, setting in settings.items():
            if (
                not is_attribute_name(name)
                or name in Resource.__slots__
                or callable(getattr(cls, name, None))
            ):
                raise Unloadable(f"it is malformed: a resource has no setting {name[:40]!r}")
            object.__setattr__(resource, name, self.value(setting))
        self.resources.append((resource, progress))
        return resource

    def weigh(self, key: object, depth: int = 0) -> tuple[int, int]:
        """Make a value ready for hashing, and see that this ends soon. Gives its weight and its depth."""
        form = self._snapshotter.forms.of(type(key))
        by_value = (
            form.mode in (Mode.OBJECT, Mode.RECORD, Mode.ADAPTED)
            and type(key).__hash__ is not object.__hash__
        )
        if not by_value and form.mode not in (Mode.TUPLE, Mode.VALUE):
            return 1, 0
        if id(key) not in self._weights:
            if depth >= DEEPEST:
                raise _too_deep()
            self._weights[id(key)] = 1, 0, key  # for a cycle
            path, self._path = self._path, []  # its attributes do not nest in what holds it
            for waiting in (self._unfilled, self._unmigrated):
                if id(key) in waiting:
                    waiting.pop(id(key))()
            self._path = path
            parts = (
                attributes_of(key, form) if by_value else key if isinstance(key, tuple) else form.read(key)
            )
            sizes = [self.weigh(part, depth + 1) for part in parts]
            weight, height = (
                1 + sum(size[0] for size in sizes),
                1 + max((size[1] for size in sizes), default=0),
            )
            if weight > _HEAVIEST_KEY:
                raise TooMuch(f"a key in it is made of over {_HEAVIEST_KEY:,} values, the limit")
            if height > DEEPEST:
                raise _too_deep()
            self._weights[id(key)] = weight, height, key
        return self._weights[id(key)][:2]

    def _spend(self, size: int) -> None:
        self._allowance -= size
        if self._allowance < 0:
            raise Unloadable("it is malformed: it uses the same binary data over and over")

    def _attributes(self, fitting: Fitting, encoded: Any) -> dict[str, Any]:
        if not all(map(is_attribute_name, expect(encoded, dict, "a set of attributes"))):
            raise Unloadable("it is malformed: an attribute has one of Python's own names")
        wanted = ((fitting.name_of(name), value) for name, value in encoded.items())
        return {name: self.value(value) for name, value in wanted if name is not None}

    def _parts(self, adapter: Adapter, encoded: list[Any]) -> tuple[Any, ...]:
        parts = tuple(map(self.value, encoded))
        for key in parts[adapter.keys] if adapter.keys else ():
            if not isinstance(key, str | int):
                self.weigh(key)
        if adapter.name in ("bytearray", "array", "ndarray", "numpy scalar"):
            self._spend(len(parts[-1]))
        return parts

    def _write(self, adapter: Adapter, target: object, encoded: list[Any]) -> None:
        assert adapter.write is not None
        adapter.write(target, self._parts(adapter, encoded))

    def _adapted(self, adapter: Adapter, encoded: list[Any]) -> object:
        if adapter.make is not None:
            return adapter.make(*self._parts(adapter, encoded))
        cls: Any = adapter.cls
        blank = cls.__new__(cls)
        self._unfilled[id(blank)] = partial(self._write, adapter, blank, encoded)
        return blank

    def _dead(self, entity_id: Any, name: Any) -> Entity:
        return self._snapshotter.table_store.blank_entity(
            within(entity_id, 1, LARGEST, "an id"), self.name(name)
        )

    def name(self, encoded: Any) -> str | Enum | None:
        name = self.value(encoded)
        return name if name is None or isinstance(name, Enum) else expect(name, str, "an entity's name")

    def _part(self, name: Any) -> object:
        if name in PARTS:
            return getattr(self._world, name)
        return {"world": self._world, "mouse": self._world.input.mouse}[name]

    def _member(self, index: Any, name: Any) -> object:
        cls = self.definition(index, Enum)
        if issubclass(cls, Flag):
            return cls(expect(name, int, "a flag"))
        name = name if name in cls.__members__ else renames(cls).get(name, name)
        if name not in cls.__members__:
            raise Unloadable(
                f"it needs {cls.__name__}.{str(name)[:80]}, which is gone; declare its successor with "
                "@pe.evolved(renamed=...)"
            )
        return cls.__members__[name]

    def _method(self, encoded: Any, name: Any) -> object:
        owner = self.value(encoded)
        method = names.method_of(owner, expect(name, str, "a method's name"))
        if method is None:
            raise Unloadable(
                f"it needs the method {type(owner).__name__}.{name[:80]}, which is gone or not allowed; "
                "declare a new name with @pe.evolved(renamed=...)"
            )
        return method

    def _subtuple(self, index: Any, items: Any) -> object:
        fitting = self.fitting(index, tuple)
        if isinstance(items, dict):
            values = fitting.complete(self._attributes(fitting, items))
            return tuple.__new__(fitting.cls, [values[name] for name in fitting.fields])
        return tuple.__new__(fitting.cls, map(self.value, expect(items, list, "a tuple")))

    def _object(self, index: Any, attributes: Any) -> object:
        fitting = self.fitting(index)
        cls = fitting.cls
        if self._snapshotter.forms.of(cls).mode is not Mode.OBJECT or issubclass(cls, Manager):
            raise Unloadable(f"its {cls.__name__} is no longer the same kind of class")
        maker: Any = next(
            base for base in cls.__mro__ if not base.__flags__ & 1 << 9 or base.__name__ == "RecipeCore"
        )
        blank = maker.__new__(cls)
        self.fill_later(blank, fitting, attributes)
        return blank

    def _container(self, index: Any, attributes: Any, *items: Any) -> object:
        fitting = self.fitting(index)
        base: Any = library_base(fitting.cls)
        adapter = adapter_of(base)
        if adapter is None or adapter.make is not None or base is fitting.cls:
            raise Unloadable(f"its {fitting.cls.__name__} is no longer the same kind of class")
        blank = base.__new__(fitting.cls)
        self.fill_later(blank, fitting, attributes)
        self._unfilled[-id(blank)] = partial(self._write, adapter, blank, list(items))
        return blank

    def _spare(self, index: Any, attributes: Any, disabled: Any, entity: Any) -> Component:
        fitting = self.fitting(index, Component)
        blank: Component = blank_component(fitting.cls)
        numbers = numbers_of(blank)
        assert numbers is not None
        owner = None if entity is None else expect(self.value(entity), Entity, "a component's entity")
        put_numbers(blank, numbers[0], bool(disabled), owner)
        self.fill_later(blank, fitting, attributes)
        return blank


def _too_deep() -> Unloadable:
    return TooMuch(f"its values nest over {DEEPEST} deep, the limit")


_READERS: dict[str, Callable[..., object]] = {
    "bytes": lambda decoder, *span: decoder.data(span),
    "int": lambda _, digits: int(digits, 16),
    "float": lambda _, word: float(word),
    "entity": Decoder.entity,
    "dead": Decoder._dead,
    "component": lambda decoder, index, at: decoder.component_at(decoder.definition(index, Component), at),
    "spare": Decoder._spare,
    "manager": lambda decoder, index: decoder.managers[decoder.definition(index, Manager)],
    "part": Decoder._part,
    "input": lambda decoder, number: decoder._world.input.player(number) if number else decoder._world.input,
    "subscription": lambda _: Subscription.__new__(Subscription),
    "resource": Decoder.resource,
    "member": Decoder._member,
    "definition": lambda decoder, index: decoder.definition(index),
    "method": Decoder._method,
    "subtuple": Decoder._subtuple,
    "object": Decoder._object,
    "container": Decoder._container,
}

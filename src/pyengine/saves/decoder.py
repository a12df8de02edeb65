"""The reverse of the encoder, for a file that may be hostile. An entry is decoded only if it is needed."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, Flag
from functools import cache, partial
from pathlib import PurePath
from typing import Any, TypeVar

from pyengine._core.ecs.entity import Entity
from pyengine._core.snapshot.object_state import Forms, Mode
from pyengine.ecs.manager import Manager
from pyengine.saves import names
from pyengine.saves.adapters import ADAPTERS, Adapter, adapter_of
from pyengine.saves.array_views import make_view
from pyengine.saves.constants import Constants
from pyengine.saves.declarations import Fitting, TooMuch, Unloadable
from pyengine.saves.document import Document
from pyengine.saves.encoder import MOST_VIEWED, is_attribute_name
from pyengine.saves.evolution import removals, renames
from pyengine.saves.folders import Folders
from pyengine.saves.keys import DEEPEST, KeyScale, too_deep
from pyengine.saves.packing import Unpacker
from pyengine.saves.validation import tests_for
from pyengine.saves.value_kinds import library_base

_T = TypeVar("_T")
_KINDS: dict[str, type] = {
    "int": int,
    "float": float,
    "bytes": bytes,
    "path": str,
    "entity": Entity,
    "dead": Entity,
}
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
    """For plain data. Containers come back empty from `value`, and `finish` fills them.

    It reads every version of the format. Where an earlier one differs, it tests `self.version`.
    """

    def __init__(self, document: Document, forms: Forms, folders: Folders) -> None:
        self.version = document.version
        self.engines_own: list[Any] = []  # objects whose private attributes are to be checked
        self.scale = KeyScale(forms, self._fill_now)
        self._readers: dict[str, Callable[..., object]] = {
            "bytes": lambda *span: self.data(span),
            "int": lambda digits: int(digits, 16),
            "float": float,
            "path": lambda anchor, rest: folders.join(expect(anchor, str, "a folder"), rest),
            "member": self._member,
            "flags": self._flags,
            "definition": lambda index: self.definition(index, object),
            "constant": self._constant,
            "view": self._view,
            "subtuple": self._subtuple,
            "object": self._object,
            "container": self._container,
        }
        self._tests_for = cache(tests_for)
        self._forms = forms
        self._folders = folders
        self._constants = Constants()
        self._entries = expect(document.fields["values"], list, "the table of values")
        self._definitions = expect(document.fields["definitions"], list, "the table of definitions")
        self._blob = blob = document.blob
        self._unpacker = Unpacker(self.value, self.data)
        self._renamable: list[Any] = []  # objects that hold the names of others' fields
        self._allowance = 2 * len(blob) + len(self._entries)  # or a small file could reuse bytes without end
        self._made: dict[int, Any] = {}
        self._found: dict[int, Any] = {}
        self._fittings: dict[int, Fitting] = {}
        self._unfilled: dict[int, Callable[[], object]] = {}  # by id()
        self._unmigrated: dict[int, Callable[[], object]] = {}
        self._depths: dict[int, int] = {}  # by entry
        self._path: list[int] = []  # for each value being decoded, the depth of its deepest part so far

    def value(self, encoded: Any) -> Any:
        if type(encoded) is str:
            text = self._constants.texts.get(encoded, encoded)
            return text if self.version > 1 else self._folders.found_again(text)
        if not isinstance(encoded, list | dict):
            return encoded
        (index,) = encoded
        if within(index, 0, len(self._entries), "a reference") not in self._made:
            if len(self._path) >= DEEPEST:
                raise too_deep()
            self._path.append(0)
            try:
                tag, *parts = expect(self._entries[index], list, "a value")
                if tag in ADAPTERS:
                    self._made[index] = self._adapted(ADAPTERS[tag], parts)
                elif tag in self._readers:
                    self._made[index] = self._readers[tag](*parts)
                else:
                    raise Unloadable(f"it is malformed: {str(tag)[:40]!r} is no kind of value")
            finally:
                self._depths[index] = self._path.pop() + 1
        if self._path:
            self._path[-1] = max(self._path[-1], self._depths[index])
            if self._path[-1] >= DEEPEST:
                raise too_deep()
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
                cls, self._forms.of(cls), entry["fields"], entry["versions"], entry.get("types", {})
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
            if fitting.migrations or fitting.has_retyped_fields:  # which should see full containers
                self._unmigrated[id(target)] = partial(complete, values)
            else:
                complete(values)

        def complete(values: dict[str, Any]) -> None:
            (fill or partial(fitting.fill, target))(fitting.complete(values))

        if self._tests_for(fitting.cls):
            self.engines_own.append(target)
        if hasattr(fitting.cls, "__rename_fields__"):
            self._renamable.append(target)
        if fill is None:
            fitting.reset_transients(target)
        self._unfilled[id(target)] = decode

    def finish(self) -> None:
        while self._unfilled or self._unmigrated:
            (self._unfilled or self._unmigrated).popitem()[1]()
        while self._renamable:
            self._renamable.pop().__rename_fields__(self._renames_of)

    def _renames_of(self, definition: Any) -> dict[str, str]:
        """Without the old names that the definition had a new use for by the time of the save."""
        index = next((index for index, found in self._found.items() if found is definition), None)
        saved = () if index is None else self._definitions[index].get("fields", ())
        return {old: new for old, new in renames(definition).items() if new not in saved}

    def _fill_now(self, value: object) -> None:
        """Make a value ready for hashing, or for viewing."""
        path, self._path = self._path, []  # its attributes do not nest in what holds it
        for waiting in (self._unfilled, self._unmigrated):
            if id(value) in waiting:
                waiting.pop(id(value))()
        self._path = path

    def _spend(self, size: int) -> None:
        self._allowance -= size
        if self._allowance < 0:
            raise Unloadable("it is malformed: it uses the same binary data over and over")

    def _attributes(self, fitting: Fitting, encoded: Any) -> dict[str, Any]:
        if not all(map(is_attribute_name, expect(encoded, dict, "a set of attributes"))):
            raise Unloadable("it is malformed: an attribute has one of Python's own names")
        for name, value in encoded.items() if fitting.added else ():
            fitting.check_not_renamed(name, partial(self._kind_of, value))
        wanted = ((fitting.name_of(name), value) for name, value in encoded.items())
        return {name: self.value(value) for name, value in wanted if name is not None}

    def _kind_of(self, encoded: Any) -> type | None:
        """The class of a value that is not to be decoded, since it may need classes that have gone."""
        if not isinstance(encoded, list):
            return None if encoded is None else type(encoded)
        tag, *parts = self._entries[within(encoded[0], 0, len(self._entries), "a reference")]
        if tag in ADAPTERS:
            return ADAPTERS[tag].made_class
        has_class = tag in (
            "object",
            "container",
            "subtuple",
            "member",
            "flags",
            "component",
            "spare",
            "resource",
        )
        return self.find(parts[0]) if has_class else _KINDS.get(tag)

    def _parts(self, adapter: Adapter, encoded: list[Any]) -> tuple[Any, ...]:
        if self.version == 1 and adapter.name in ("set", "frozenset"):
            encoded = [b"", *encoded]  # it has no layout
        if adapter.head is not None and len(encoded) == adapter.head + 1 and isinstance(encoded[-1], dict):
            items, tabled = self._unpacker.unpack(encoded[-1], adapter.stride)
            parts = (*map(self.value, encoded[:-1]), *items)
            keys: Any = tabled if adapter.keys else ()
        else:
            parts = tuple(map(self.value, encoded))
            keys = parts[adapter.keys] if adapter.keys else ()
        for key in keys:
            if not isinstance(key, str | int):
                self.scale.weigh(key)
        if adapter.name in ("bytearray", "pixels", "array", "ndarray", "numpy scalar"):
            self._spend(len(parts[-1]))
        elif adapter.name == "model":
            self._spend(sum(len(part) for part in parts if isinstance(part, bytes)))
        return parts

    def _write(self, adapter: Adapter, target: object, encoded: list[Any]) -> None:
        assert adapter.write is not None
        adapter.write(target, self._parts(adapter, encoded))

    def _adapted(self, adapter: Adapter, encoded: list[Any]) -> object:
        if adapter.make is not None:
            return self._renamed(adapter.make(*self._parts(adapter, encoded)))
        cls: Any = adapter.made_class
        blank = cls.__new__(cls)
        self._unfilled[id(blank)] = partial(self._write, adapter, blank, encoded)
        return blank

    def _renamed(self, value: Any) -> object:
        """A value that names a file, a field or a parameter follows the game's declared renames."""
        if isinstance(value, PurePath):
            return type(value)(self._folders.moved(str(value)))
        if type(value) is not partial:
            return value
        function, arguments = value.func, value.args
        if function is setattr and len(arguments) > 1 and type(arguments[1]) is str:
            name = self._renames_of(type(arguments[0])).get(arguments[1], arguments[1])
            arguments = (arguments[0], name, *arguments[2:])
        new = renames(getattr(function, "__func__", function))
        return partial(function, *arguments, **{new.get(key, key): it for key, it in value.keywords.items()})

    def _constant(
        self, places: Any, cls: Any, mark: Any, label: Any, was_changed: Any, contents: Any
    ) -> object:
        constant = self._constants.find(places, cls, mark, label)
        if constant is None and contents is None:
            raise Unloadable(f"it needs the constant {places[0][1][:80]}, which the game no longer defines")
        if constant is None:
            return self.value(contents)
        if contents is not None and (was_changed or constant.is_changed):
            return self._changed_constant(constant.value, contents, constant.mark == mark)
        return constant.value

    def _changed_constant(self, constant: object, contents: Any, is_alike: bool) -> object:
        """For a global that play has changed, in the game that saved or in this one."""
        return constant if is_alike else self.value(contents)

    def _view(self, encoded: Any, *layout: Any) -> object:
        owner = self.value(encoded)
        self._fill_now(owner)
        view = make_view(owner, *layout)
        if view.nbytes > MOST_VIEWED:
            raise TooMuch(f"a view of an array in it shows over {MOST_VIEWED:,} bytes, the limit")
        return view

    def _flags(self, index: Any, members: Any, rest: Any) -> object:
        cls = self.definition(index, Flag)
        number = expect(self.value(rest), int, "a flag")
        for name in expect(members, list, "a set of flags"):
            if name in cls.__members__ or name not in removals(cls):
                number |= self._named_member(cls, name)._value_
        return cls(number)

    def _member(self, index: Any, name: Any) -> object:
        cls = self.definition(index, Enum)
        if issubclass(cls, Flag):
            return cls(expect(name, int, "a flag"))  # version 1 has only the number
        return self._named_member(cls, name)

    def _named_member(self, cls: Any, name: Any) -> Any:
        name = name if name in cls.__members__ else renames(cls).get(name, name)
        if name not in cls.__members__:
            raise Unloadable(
                f"it needs {cls.__name__}.{str(name)[:80]}, which is gone; declare its successor with "
                "@pe.evolved(renamed=...)"
            )
        return cls.__members__[name]

    def _subtuple(self, index: Any, items: Any) -> object:
        fitting = self.fitting(index, tuple)
        if isinstance(items, dict):
            values = fitting.complete(self._attributes(fitting, items))
            return tuple.__new__(fitting.cls, [values[name] for name in fitting.fields])
        return tuple.__new__(fitting.cls, map(self.value, expect(items, list, "a tuple")))

    def _object(self, index: Any, attributes: Any) -> object:
        fitting = self.fitting(index)
        cls = fitting.cls
        if self._forms.of(cls).mode is not Mode.OBJECT or issubclass(cls, Manager):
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
        if attributes is None and base is dict:  # a dict whose keys are its attributes too
            object.__setattr__(blank, "__dict__", blank)
        else:
            self.fill_later(blank, fitting, attributes)
        self._unfilled[-id(blank)] = partial(self._write, adapter, blank, list(items))
        return blank

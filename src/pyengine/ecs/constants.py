"""Finding the objects that a game's modules and classes hold, so that a load can give back the same ones.

A field that holds `CHASE` must still hold `CHASE` after a load, and not a copy. But a global may also be
changed in play, and is then state. To tell the two apart, each name is fingerprinted when the first world is
made. Nothing here runs the game's code or keeps its objects alive.
"""

import dataclasses
import marshal
import sys
import weakref
import zlib
from array import array
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum
from random import Random
from types import FunctionType, MappingProxyType, MemberDescriptorType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from pyengine._core.snapshot.object_state import Form, Mode, attributes_of
from pyengine._core.storage.holdings import Loadable
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs.game_modules import game_modules, is_games
from pyengine.ecs.ownership import is_engines
from pyengine.values.points import base_3d

_SCALARS = frozenset({type(None), bool, int, float, complex, str})
_MOST_OBJECTS = 20_000  # under one name; what lies beyond them is saved as a copy
_DEEPEST = 12
_LATE = -1  # the fingerprint of a name that was first seen in mid-game, and so may have been changed


class Constant(NamedTuple):
    value: Any
    module: str
    path: str  # as in `ITEMS['sword'].effects[0]`
    mark: int  # a hash of its contents, the same in every process
    label: int  # a hash of just its own strings, such as its name; 0 if it has none
    is_variable: bool  # its name is in lower case, so it may have been set up differently in another run
    is_changed: bool  # something under the same name has changed since the first world was made


# For each module that has been seen: the id and the fingerprint of what each name held.
_baselines: weakref.WeakKeyDictionary[ModuleType, dict[str, tuple[int, int]]] = weakref.WeakKeyDictionary()
_modules_seen = 0

NAMED: dict[int, tuple[weakref.ref[Any], str]] = {}
"""For digests: by id, the owner and the name of each constant that only its identity tells from others."""


def note_constants() -> None:
    """Take the baseline of any new module. It is called when a world is made."""
    global _modules_seen
    modules = sys.modules.copy()
    # A new module may have the address of one that was freed, so its name and the baselines' count go in too.
    loaded = hash((tuple(modules), tuple(map(id, modules.values()))))
    if _modules_seen != hash((loaded, len(_baselines))):
        for module in game_modules():
            if module not in _baselines:
                _note(module, is_late=False, keep=True)
        _modules_seen = hash((loaded, len(_baselines)))


def all_constants() -> tuple[list[Constant], dict[str, str]]:
    """Those that there are now, the best name for each first; and the strings among them."""
    found: list[Constant] = []
    texts: dict[str, str] = {}
    for module in game_modules():
        # Before the first world, nothing has been played, and the module may be only half imported.
        is_late = _modules_seen != 0
        baseline = (
            _baselines[module] if module in _baselines else _note(module, is_late=is_late, keep=is_late)
        )
        for owner, _, path, value in _names(module):
            is_capital = path.rpartition(".")[2].isupper()
            first_id, first_mark = baseline.get(path, (0, _LATE))
            if first_id != id(value) and not is_capital:
                continue  # see `reassigned`
            walk = _Walk(texts)
            mark = walk.visit(value, path, 0)
            is_changed = (first_id, first_mark) != (id(value), mark) or walk.is_cut_short
            is_variable = owner is module and not is_capital
            found += [
                Constant(part, module.__name__, place, own_mark, label, is_variable, is_changed)
                for part, place, own_mark, label in walk.found
                if not (is_changed and "[#" in place)  # its position may mean another one next time
            ]
    found.sort(key=lambda it: (not it.path.isupper(), it.path.count(".") + it.path.count("[")))
    return found, texts


def reassigned() -> Iterator[tuple[str, str, object]]:
    """The module, path and value of each name that was there from the start, and has been assigned since."""
    for module, baseline in list(_baselines.items()):
        if sys.modules.get(module.__name__) is module:
            for _, _, path, value in _names(module):
                if path in baseline and baseline[path][0] != id(value):
                    yield module.__name__, path, value


def assign(module_name: str, path: str, value: object) -> None:
    """Give a value to such a name, if the game still has it and it holds None or one of the same class."""
    modules = [module for module in game_modules() if module.__name__ == module_name]
    for module in modules or game_modules():  # a script is `__main__` or not, by how it is run
        for owner, name, own_path, present in _names(module):
            if own_path == path and (present is None or type(present) is type(value)):
                setattr(owner, name, value)
                return


def _note(module: ModuleType, *, is_late: bool, keep: bool) -> dict[str, tuple[int, int]]:
    baseline = _baselines.setdefault(module, {}) if keep else {}
    for owner, name, path, value in _names(module):
        baseline[path] = id(value), _LATE if is_late else _Walk({}).visit(value, path, 0)
        if (
            keep
            and not is_late
            and _is_known_by_identity(value)
            and (name.isupper() or id(value) not in NAMED)
        ):
            NAMED[id(value)] = weakref.ref(owner), name
    return baseline


def _names(module: ModuleType) -> Iterator[tuple[Any, str, str, object]]:
    """The owner, name, path and value of each global, and of each attribute of the module's own classes."""
    owners: list[tuple[Any, str]] = [(module, "")]
    for owner, prefix in owners:
        for name, value in list(vars(owner).items()):
            if type(name) is not str or name.startswith(("__", "@", "_abc_", "_field")):
                continue
            if not issubclass(type(value), type):
                yield owner, name, prefix + name, value
            elif value.__module__ == module.__name__ and value.__qualname__ == prefix + name:
                owners += [] if issubclass(value, Enum) else [(value, f"{prefix}{name}.")]


def _is_known_by_identity(value: object) -> bool:
    cls: Any = type(value)
    return cls is object or (cls.__eq__ is object.__eq__ and _has_own_attributes(cls))


def _has_own_attributes(cls: type) -> bool:
    return cls is SimpleNamespace or (not issubclass(cls, Enum | type | ModuleType) and _is_plain_class(cls))


_plain_classes: weakref.WeakKeyDictionary[type, bool] = weakref.WeakKeyDictionary()


def _is_plain_class(cls: type) -> bool:
    """Whether it is a dataclass or the game's own, and no component, world, settings or the like."""
    if cls.__flags__ & 1 << 8:  # immutable, so written in C
        return False
    if cls not in _plain_classes:
        is_own = dataclasses.is_dataclass(cls) or is_games(str(cls.__module__))
        _plain_classes[cls] = is_own and not any(is_engines(str(base.__module__)) for base in cls.__mro__)
    return _plain_classes[cls]


class _Walk:
    """Visits all that one name leads to."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.found: list[tuple[object, str, int, int]] = []  # each with its path, mark and label
        self.is_cut_short = False
        self._texts = texts
        self._seen: set[int] = set()

    def visit(self, value: Any, path: str, depth: int) -> int:
        """Returns a hash of the contents."""
        cls = type(value)
        if cls in _SCALARS:
            if cls is str:
                self._texts.setdefault(value, value)
            return zlib.crc32(marshal.dumps(value, 2))
        if issubclass(cls, Enum):
            return zlib.crc32(str(value._name_).encode(errors="replace"))
        if cls is FunctionType or cls is type:
            mark = zlib.crc32(value.__qualname__.encode(errors="replace"))
            if cls is FunctionType and "<" in value.__qualname__:  # a lambda has no other name than its path
                self.found.append((value, path, zlib.crc32(value.__code__.co_code, mark), 0))
            return mark
        if id(value) in self._seen:
            return 1
        if len(self._seen) >= _MOST_OBJECTS or depth > _DEEPEST:
            self.is_cut_short = True
            return 2
        self._seen.add(id(value))
        marks = self._contents(value, path, depth + 1)
        if marks is None:
            return 3
        mark = zlib.crc32(array("I", marks))
        self.found.append((value, path, mark, _label(value)))
        return mark

    def _contents(self, value: Any, path: str, depth: int) -> list[int] | None:
        """None for what is no constant's concern, such as an entity or a world."""
        cls = type(value)
        if issubclass(cls, Loadable) and not getattr(cls, "_has_file", True):  # one made in code
            return None if getattr(cls, "_is_interned", False) else [zlib.crc32(value._data)]
        marks = self._items(value, path, depth)
        if _has_own_attributes(cls):
            attributes = _attributes(value)
            marks = marks or []
            for name, part in zip(attributes[::2], attributes[1::2], strict=True):
                marks += self.visit(name, "", depth), self.visit(part, f"{path}.{name}", depth)
        return [] if marks is None and (cls is object or issubclass(cls, Loadable)) else marks

    def _items(self, value: Any, path: str, depth: int) -> list[int] | None:
        cls = type(value)
        if issubclass(cls, dict) or cls is MappingProxyType:
            base: Any = dict if issubclass(cls, dict) else cls
            keys, items = list(base.keys(value)), list(base.values(value))
            steps = (f"[{key!r}]" if type(key) in _SCALARS else f"[#{at}]" for at, key in enumerate(keys))
            return self._all(keys, f"{path}.keys", None, depth) + self._all(items, path, steps, depth)
        for base in (list, tuple, deque):
            if issubclass(cls, base):
                return self._all(list(base.__iter__(value)), path, None, depth)
        if issubclass(cls, set | frozenset):
            members = list((set if issubclass(cls, set) else frozenset).__iter__(value))
            return sorted(_Walk(self._texts).visit(member, "", depth) for member in members)
        if cls is Vec2 or cls is Box or cls is Random or cls is base_3d(cls):
            return [zlib.crc32(marshal.dumps(value.getstate() if cls is Random else tuple(value), 2))]
        is_numpy = cls.__name__ == "ndarray" and cls.__module__ == "numpy" and not value.dtype.hasobject
        if is_numpy or cls in (bytes, bytearray, array):
            return [zlib.crc32(value.tobytes() if is_numpy else value)]
        return None

    def _all(self, items: list[Any], path: str, steps: Iterable[str] | None, depth: int) -> list[int]:
        kinds = set(map(type, items))
        if kinds <= _SCALARS:  # at once, for the rows of a large table
            if str in kinds and len(items) <= _MOST_OBJECTS:
                self._texts.update({item: item for item in items if type(item) is str})
            return [zlib.crc32(marshal.dumps(items, 2))]
        self.is_cut_short |= len(items) > _MOST_OBJECTS
        steps = steps or (f"[#{at}]" for at in range(len(items)))
        return [self.visit(item, path + step, depth) for item, step in zip(items[:_MOST_OBJECTS], steps)]  # noqa: B905


def _attributes(value: object) -> list[Any]:
    """Names and values in turn."""
    slots = [item for base in type(value).__mro__[:-1] for item in vars(base).items() if _is_slot(item[1])]
    return attributes_of(value, Form(Mode.OBJECT, "", slots=dict(slots)))


def _label(value: Any) -> int:
    """By its first string, which is usually its name, and outlasts a change to its numbers."""
    parts: Iterable[Any]
    if _has_own_attributes(type(value)) and not isinstance(value, tuple):
        parts = _attributes(value)[1::2]
    else:
        parts = dict.values(value) if type(value) is dict else value if isinstance(value, tuple) else ()
    text = next((part for part in parts if type(part) is str), "")
    return zlib.crc32(text.encode(errors="replace"))


def _is_slot(attribute: object) -> bool:
    return type(attribute) is MemberDescriptorType and attribute.__name__ != "__dict__"

"""How each class of value takes part in a world's state."""

import dataclasses
from collections import ChainMap, UserDict, UserList, UserString
from enum import Enum, Flag
from functools import partial
from operator import attrgetter
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, Generic

from pyengine._core.ecs.entity import Entities, Entity
from pyengine._core.ecs.world import WorldCore
from pyengine._core.snapshot.object_state import Form, Mode, attributes_of, put_attributes
from pyengine._core.storage.layout import Descriptor, Storage
from pyengine._core.values.bounds import Bounds
from pyengine.ecs.component import Component
from pyengine.ecs.game_modules import is_games
from pyengine.ecs.manager import Manager
from pyengine.ecs.ownership import is_engines
from pyengine.ecs.prefabs import Recipe
from pyengine.ecs.transients import transient_fields
from pyengine.resources.model import BuiltModel
from pyengine.resources.resource import Resource, _settings
from pyengine.saves.adapters import Adapter, Parts, adapter_of, holds_numbers
from pyengine.timing.task import Task

_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
_STATELESS_BASES = ("abc", "typing", "collections.abc")
WRAPPERS = (ChainMap, UserDict, UserList, UserString)
"""The containers of `collections` that keep all their state in attributes."""
_MANAGER_TIES = {"__world__": None, "__started__": None}
_SCALARS = (type(None), bool, int, float, str, bytes)
_BUILT_IN = {list: Mode.LIST, dict: Mode.DICT, tuple: Mode.TUPLE}

FORMER_NAMES: dict[type, str] = {Bounds: "Rect"}
"""Engine classes that were renamed. Saves and digests keep the first name, so that old files still agree."""


class Unsavable(Exception):
    """Raised by a form's `read` for one value of a class that is otherwise fine."""


def classify(cls: type) -> Form:
    """The form of a class's instances."""
    name = FORMER_NAMES.get(cls, cls.__qualname__)
    if cls in _SCALARS:
        return Form(Mode.ATOM, name)
    if cls in _BUILT_IN:
        return Form(_BUILT_IN[cls], name)
    if issubclass(cls, Component):
        return _object_form(Mode.RECORD, cls)
    if issubclass(cls, Enum):
        return Form(Mode.ATOM, name, read=_read_member)
    if issubclass(cls, Resource) and cls._has_file:
        return Form(Mode.ATOM, name, read=_read_resource)
    if cls is BuiltModel:  # it never changes, so a digest need not hash its arrays again
        return Form(Mode.ATOM, "model", read=attrgetter("_parts"))
    if issubclass(cls, type | FunctionType | BuiltinFunctionType):
        return Form(Mode.ATOM, "code", read=_read_code)
    if cls is MethodType:
        return Form(Mode.VALUE, "method", read=_read_method)
    if cls is Entities:
        return Form(Mode.VALUE, "tuple", read=tuple)
    if (adapter := adapter_of(cls)) is not None:
        read = partial(_read_numpy, adapter) if cls.__module__ == "numpy" else adapter.read
        return Form(
            Mode.ADAPTED if adapter.write else Mode.VALUE, adapter.name, read=read, write=adapter.write
        )
    if issubclass(cls, tuple):
        return Form(Mode.TUPLE, name)
    is_known = issubclass(cls, Manager | Task | Recipe) or cls in WRAPPERS or dataclasses.is_dataclass(cls)
    if is_known or is_games(cls.__module__):
        base = library_base(cls)
        if base is object:
            return _object_form(Mode.OBJECT, cls)
        if (adapter := adapter_of(base)) is not None and adapter.write and not adapter.make:
            own = _object_form(Mode.OBJECT, cls)
            read, write = partial(_read_both, own, adapter), partial(_write_both, own, adapter)
            return Form(Mode.ADAPTED, name, read=read, write=write, slots=own.slots, transient=own.transient)
    if cls in (object, ModuleType) or issubclass(cls, WorldCore):
        return Form(Mode.ATOM, "object")
    is_service = any(is_engines(base.__module__) for base in cls.__mro__)
    return Form(Mode.ATOM if is_service else Mode.REFUSED, name)


def classify_leniently(cls: type) -> Form:
    """As `classify`, but a value that its form cannot read counts as having no contents."""
    form = classify(cls)
    if cls.__module__ != "numpy" or form.read is None:
        return form
    return Form(
        form.mode,
        form.name,
        read=lambda value: form.read(value) if holds_numbers(value) else (),
        write=form.write,
    )


def library_base(cls: type) -> type:
    """The first of its bases that may keep state outside its attributes; `object` if there is none."""
    for base in cls.__mro__:
        is_python = base.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE
        if base.__module__ in _STATELESS_BASES or base.__name__ == "RecipeCore" or base in WRAPPERS:
            continue
        is_stock = is_engines(base.__module__) and issubclass(base, Manager | Task | Recipe)
        if not is_python or not (is_stock or dataclasses.is_dataclass(base) or is_games(base.__module__)):
            return base
    return object


def _object_form(mode: Mode, cls: type) -> Form:
    transient: dict[str, Any] = transient_fields(cls) | (_MANAGER_TIES if issubclass(cls, Manager) else {})
    if issubclass(cls, Generic):
        transient["__orig_class__"] = None
    slots = {
        name: slot
        for base in reversed(cls.__mro__)
        if "__slots__" in vars(base)
        for name, slot in vars(base).items()
        if isinstance(slot, MemberDescriptorType) and name not in transient
    }
    fields = cls.__layout__.fields if issubclass(cls, Component) else ()
    has_objects = any(
        field.storage is Storage.OBJECT and not is_property(cls, field.name) for field in fields
    )
    # Fields that came after a release stay out of digests while unused, so that its recordings replay.
    added = {name for base in cls.__mro__ for name in vars(base).get("__added__", ())}
    is_generated = getattr(getattr(cls.__hash__, "__code__", None), "co_filename", "") == "<string>"
    return Form(
        mode,
        cls.__qualname__,
        slots=slots,
        transient=transient,
        has_objects=has_objects or bool(slots),
        hashes_fields=is_generated and dataclasses.is_dataclass(cls),
        added={field.name: field.default for field in fields if field.name in added},
    )


def is_property(cls: type, name: str) -> bool:
    """Whether assigning this name runs the class's own code, rather than store a value under it."""
    found = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
    return hasattr(type(found), "__set__") and not isinstance(found, MemberDescriptorType | Descriptor)


def _read_both(own: Form, adapter: Adapter, value: object) -> Parts:
    attributes = attributes_of(value, own)
    return len(attributes), *attributes, *adapter.read(value)


def _write_both(own: Form, adapter: Adapter, value: object, parts: Parts) -> None:
    assert adapter.write is not None
    adapter.write(value, parts[1 + parts[0] :])
    put_attributes(value, own, parts[1 : 1 + parts[0]])


def _read_numpy(adapter: Adapter, value: object) -> Parts:
    if not holds_numbers(value):
        raise Unsavable(value)
    return adapter.read(value)


def _read_member(member: Enum) -> Parts:
    return (member._value_ if isinstance(member, Flag) else member._name_,)


def _read_resource(resource: Resource) -> Parts:
    """An absolute path differs from one machine to the next, so only its last part counts."""
    path = resource._given_path
    return path.name if path.is_absolute() else path.as_posix(), *sorted(_settings(resource).items())


def _read_code(code: Any) -> Parts:
    owner = getattr(code, "__self__", None) if isinstance(code, BuiltinFunctionType) else None
    if isinstance(owner, Entity | Component):
        return code.__name__, (owner if isinstance(owner, Entity) else owner.entity).id
    return (FORMER_NAMES.get(code, code.__qualname__),)


def _read_method(method: MethodType) -> Parts:
    """One of a library's object, such as a logger, is no more state than a function is."""
    owner = method.__self__
    followed = isinstance(owner, Component | Manager | Task) or is_games(type(owner).__module__)
    return getattr(method.__func__, "__name__", ""), owner if followed else None

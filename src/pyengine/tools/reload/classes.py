"""Hot reload of classes: an edited class statement updates the existing class object.

`modules` runs the statement with `patch_class` as its metaclass, so instances, subclasses and subscriptions
keep a valid class. If that fails, the class's attributes are rolled back. An edit that cannot be applied
raises `NeedsRestart`.
"""

import abc
from collections.abc import Collection
from enum import Enum
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

from pyengine._core.ecs.migration import revise_rule
from pyengine._core.ecs.registry import register_manager
from pyengine._core.storage.layout import Layout
from pyengine._core.support.errors import EngineError
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.ecs.ownership import is_stock
from pyengine.tools.reload.functions import merge_functions

# Attributes that Python manages, which are never copied or deleted.
_MACHINERY = {"__dict__", "__weakref__", "__module__", "__qualname__", "__classcell__", "__classdictcell__"}
_MACHINERY |= {"_abc_impl", "__abstractmethods__"}
_IMPLICIT: dict[str, Any] = {
    "__init_subclass__": classmethod,
    "__class_getitem__": classmethod,
    "__new__": staticmethod,
}


class NeedsRestart(EngineError):
    """An edit that cannot be applied to a running game."""


def can_patch(cls: object) -> bool:
    """Whether this class can be updated in place by running its statement again."""
    return type(cls) in (type, abc.ABCMeta) and not issubclass(cls, tuple)  # type: ignore[arg-type]


def patch_class(
    cls: type,
    kept: Collection[str],
    name: str,
    bases: tuple[type, ...],
    body: dict[str, Any],
    /,
    **options: Any,
) -> type:
    """Update `cls` in place; a metaclass once `cls` and `kept` are bound. Names in `kept` do not change."""
    if (bases or (object,)) != cls.__bases__ or body.get("__slots__") != vars(cls).get("__slots__"):
        if issubclass(cls, Component | Manager):
            what = "__slots__" if bases == cls.__bases__ else "base classes"
            raise NeedsRestart(f"{name} has other {what} now; undo that, or restart the game")
        return type(name, bases, body, **options)
    before = dict(vars(cls))
    fields = {field.name for field in cls.__layout__.fields} if issubclass(cls, Component) else set()
    fields |= before.get("__dataclass_fields__", {}).keys()
    wanted = {key: merge_functions(before.get(key), value) for key, value in body.items()}
    wanted |= {key: before[key] for key in kept if key in before and key not in fields}
    if "__eq__" in wanted:
        wanted.setdefault("__hash__", None)
    for key, wrap in _IMPLICIT.items():
        if isinstance(wanted.get(key), FunctionType):
            wanted[key] = wrap(wanted[key])
    for key, content in (("__classcell__", cls), ("__classdictcell__", vars(cls))):
        if key in body:
            body[key].cell_contents = content
    try:
        _fill(cls, wanted)
        for key, value in wanted.items():
            if value is body.get(key) and (name_it := getattr(type(value), "__set_name__", None)):
                name_it(value, cls, key)
        super(cls, cls).__init_subclass__(**options)  # type: ignore[arg-type]
        _carry_over(cls, before)
    except BaseException:
        _fill(cls, before)
        raise
    return abc.update_abstractmethods(cls)


def _fill(cls: type, attributes: dict[str, Any]) -> None:
    for key, value in list(vars(cls).items()):
        is_slot = isinstance(value, MemberDescriptorType | GetSetDescriptorType)
        if key not in attributes and key not in _MACHINERY and key != "__doc__" and not is_slot:
            type.__delattr__(cls, key)
    for key, value in attributes.items():
        if key not in _MACHINERY:
            type.__setattr__(cls, key, value)


def _carry_over(cls: type, before: dict[str, Any]) -> None:
    """Keep the class's managers and its scheduling rule object, which worlds refer to."""
    if issubclass(cls, Component):
        _check_stock_columns(before["__layout__"], cls.__layout__)
        cls.__layout__.managers.update(before["__layout__"].managers)
    if issubclass(cls, Component | Manager):
        old, new = before["__rule__"], cls.__rule__
        if issubclass(cls, Manager) and new.subject is not old.subject:
            retire(cls)
            raise NeedsRestart(
                f"{cls.__name__} manages another class now; undo that, rename it, or restart the game"
            )
        revise_rule(old, new)
        cls.__rule__ = old


def _check_stock_columns(old: Layout, new: Layout) -> None:
    """Refuse an edit that moves a stock column, since drawing and collision cache column indices."""
    bases = [base for base in new.cls.__mro__ if is_stock(base)]
    stock = {
        column.name for base in bases if issubclass(base, Component) for column in base.__layout__.columns
    }
    places = [
        {
            (index, field.name, field.storage)
            for index, field in enumerate(layout.columns)
            if field.name in stock
        }
        for layout in (old, new)
    ]
    if places[0] != places[1]:
        raise NeedsRestart(
            f"this moves the fields that {new.cls.__name__} has from {bases[0].__name__}; "
            "undo it, or restart the game"
        )


def retire(manager: type[Manager[Any]]) -> None:
    """Take a manager off its component class. Worlds drop their instances before the next tick."""
    subject: Any = manager.__rule__.subject
    if subject is not None:
        register_manager(manager)  # this makes worlds check their managers again
        del subject.__layout__.managers[manager.__module__, manager.__qualname__]


def merge_classes(old: object, new: object) -> object:
    """For a class that was not patched: copy the new one into the old if possible. Returns the one to use."""
    if old is new or not (isinstance(old, type) and isinstance(new, type)):
        return new
    if (old.__module__, old.__qualname__) != (new.__module__, new.__qualname__):
        return new
    if issubclass(old, Enum) and issubclass(new, Enum):
        _merge_enums(old, new)
        return old
    alike = old.__bases__ == new.__bases__ and vars(old).get("__slots__") == vars(new).get("__slots__")
    if not alike or not can_patch(old) or issubclass(old, Component | Manager):
        return new
    attributes = {
        key: value for key, value in vars(new).items() if not isinstance(value, MemberDescriptorType)
    }
    for value in attributes.values():
        if isinstance(value, FunctionType) and "__class__" in (names := value.__code__.co_freevars):
            (value.__closure__ or ())[names.index("__class__")].cell_contents = old
    _fill(old, attributes)
    return old


def _merge_enums(old: type[Enum], new: type[Enum]) -> None:
    """Give the old enum the new one's members and methods. Existing members keep their identity."""
    mixed = any(base is not object and not issubclass(base, Enum) for base in old.__mro__)
    shared = [name for name in new.__members__ if name in old.__members__]
    if new.__bases__ != old.__bases__ or (
        mixed and any(old[name].value != new[name].value for name in shared)
    ):
        raise NeedsRestart(
            f"{old.__name__} has other bases or values now; add new members at its end, or restart the game"
        )
    members: dict[str, Enum] = {}
    for name, member in new.__members__.items():
        if member.name not in members:
            if member.name in old.__members__ and old[member.name].name == member.name:
                members[name] = old[name]
            else:
                member.__class__ = old
                members[name] = member
            vars(members[name]).update(vars(member), __objclass__=old)
        members[name] = members[member.name]
    for key, value in vars(new).items():
        if key in ("_flag_mask_", "_singles_mask_", "_all_bits_", "_member_names_") or not (
            key in members
            or key in _MACHINERY
            or (key.startswith("_") and key.endswith("_") and not key.startswith("__"))
        ):
            type.__setattr__(old, key, merge_functions(vars(old).get(key), value))
    for name, member in members.items():
        type.__setattr__(old, name, member)
    old._member_map_.update(members)
    by_value = {
        value: members[member.name]
        for value, member in new._value2member_map_.items()
        if member.name in members
    }
    type.__setattr__(old, "_value2member_map_", by_value)

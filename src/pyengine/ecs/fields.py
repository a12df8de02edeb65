"""Turning a component class's annotations into fields."""

import copy
import dataclasses
import typing
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, MISSING, InitVar
from enum import Enum
from functools import partial
from types import NoneType, UnionType
from typing import Any, ClassVar, ForwardRef, Literal, Union

from pyengine._core.ecs.access import FieldDescriptor, WatchedField
from pyengine._core.ecs.component import ComponentCore
from pyengine._core.ecs.entity import Entity
from pyengine._core.storage.holdings import Loadable, find_resources
from pyengine._core.storage.layout import Field, Storage
from pyengine._core.support.errors import ArgumentError
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs.annotations import Scope, own_annotations
from pyengine.ecs.transients import TRANSIENT, is_transient
from pyengine.values.points import base_3d

_COLUMNS = ((float, Storage.FLOAT), (int, Storage.INT), (bool, Storage.BOOL))
_SIBLING = "pyengine.sibling"


def sibling(*, init: Literal[False] = False) -> Any:
    """Declare a field that gives another component of the same entity: `velocity: Velocity = pe.sibling()`.

    The entity must have one, unless the annotation is `Velocity | None`. `init` is for type checkers.
    """
    return dataclasses.field(init=False, repr=False, compare=False, metadata={_SIBLING: True})


def collect_fields(cls: type) -> tuple[Field, ...]:
    """The class's fields, inherited ones first, with a descriptor put on the class where needed."""
    fields = _inherited_fields(cls)
    scope = Scope(cls)
    annotations = own_annotations(cls)
    kw_only = False
    if transient := {name: value for name, value in vars(cls).items() if is_transient(value)}:
        setattr(cls, TRANSIENT, transient)
    for name, annotation in annotations.items():
        meaning = scope.outline(annotation)
        if meaning is KW_ONLY:
            kw_only = True
        elif ClassVar in (meaning, typing.get_origin(meaning)):
            fields.pop(name, None)
        elif meaning is InitVar or isinstance(meaning, InitVar):
            raise ArgumentError(
                f"{cls.__name__}.{name} is an InitVar; write an __init__ that takes it instead"
            )
        elif _is_sibling(vars(cls).get(name)):
            link = _Link(f"{cls.__name__}.{name}", annotation, scope)
            fields[name] = Field(name, Storage.SIBLING, link=link, init=False, shown=False)
        else:
            storage = next((storage for kind, storage in _COLUMNS if meaning is kind), Storage.OBJECT)
            traits = _is_symbolic(meaning), _names_a_resource(meaning)
            fields[name] = _redeclare(cls, name, storage, kw_only, *traits, fields.get(name))
    for name, value in list(vars(cls).items()):
        if name in fields and name not in annotations:
            old = fields[name]
            fields[name] = _redeclare(cls, name, old.storage, old.kw_only, old.symbolic, old.loadable, old)
        elif name not in fields and isinstance(value, dataclasses.Field):
            raise ArgumentError(f"{cls.__name__}.{name} needs an annotation; write '{name}: SomeClass = ...'")
    for field in fields.values():
        _install(cls, field)
    return tuple(fields.values())


def _inherited_fields(cls: type) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for base in reversed(cls.__mro__[1:]):
        if "__layout__" in vars(base):
            # Only where the base declared it, so that an inherited field never hides another base's.
            own = vars(base).keys() | own_annotations(base).keys()
            fields.update(
                {field.name: field for field in vars(base)["__layout__"].fields if field.name in own}
            )
    return fields


def _is_sibling(value: object) -> bool:
    return isinstance(value, dataclasses.Field) and _SIBLING in value.metadata


def _is_symbolic(meaning: object) -> bool:
    """Whether its values are likely ones that native code can compare. This affects speed alone."""
    if typing.get_origin(meaning) in (Union, UnionType):
        return all(_is_symbolic(member) for member in typing.get_args(meaning))
    if meaning is None or isinstance(meaning, ForwardRef):  # not defined yet
        return True
    if typing.get_origin(meaning) is Literal:
        return all(_is_symbolic(type(value)) for value in typing.get_args(meaning))
    return isinstance(meaning, type) and issubclass(meaning, Enum | str | Entity | NoneType)


def _names_a_resource(meaning: object) -> bool:
    origin = typing.get_origin(meaning) or meaning
    if isinstance(origin, type) and issubclass(origin, Loadable):
        return True
    return any(map(_names_a_resource, typing.get_args(meaning)))


def _redeclare(
    cls: type, name: str, storage: Storage, kw_only: bool, symbolic: bool, loadable: bool, old: Field | None
) -> Field:
    """The field as the class's body has it; `old` is what it inherits."""
    value = vars(cls).get(name, MISSING)
    if hasattr(type(value), "__set__"):  # a property takes over, and the constructor goes through it
        return Field(name, Storage.OBJECT, init=old.init if old else True, kw_only=kw_only)
    if old is not None and old.storage is Storage.SIBLING and (value is MISSING or storage is old.storage):
        raise ArgumentError(f"{cls.__name__}.{name} is a sibling; write '{name}: SomeClass = pe.sibling()'")
    default, factory, init = value, None, True
    if is_transient(value):  # columns are copied whole
        storage = Storage.OBJECT
    if isinstance(value, dataclasses.Field):
        default, init = value.default, value.init
        factory = None if value.default_factory is MISSING else value.default_factory
        kw_only = kw_only if value.kw_only is MISSING else value.kw_only
    elif value is MISSING and old is not None:
        default, factory = old.default, old.factory
    if storage is Storage.OBJECT and default is not MISSING and factory is None:
        factory = _copier(default)
    required = init and default is MISSING and factory is None
    return Field(
        name,
        storage,
        default=default,
        factory=factory,
        init=init,
        kw_only=kw_only,
        required=required,
        symbolic=symbolic,
        loadable=loadable or bool(find_resources(default)),
        shown=not name.startswith("_") and (not isinstance(value, dataclasses.Field) or value.repr),
    )


def _copier(default: Any) -> Callable[[], object] | None:
    """What makes each instance's own copy of a mutable default; None if they can all share it."""
    if type(default) in (list, dict, set) and not default:
        return type(default)
    if type(default) in (Vec2, Box, base_3d(type(default))):
        return default.copy  # type: ignore[no-any-return]
    try:
        shared = type(default) in (object, frozenset) or copy.deepcopy(default) is default
    except (TypeError, copy.Error):  # a lock, a file or a handle into another library
        shared = True
    return None if shared else partial(copy.deepcopy, default)


def _install(cls: type, field: Field) -> None:
    declared = vars(cls).get(field.name, MISSING)
    shown = declared if field.default is MISSING else field.default
    inherited = next((vars(base)[field.name] for base in cls.__mro__ if field.name in vars(base)), MISSING)
    if field.storage is not Storage.OBJECT:
        if declared is not MISSING or not hasattr(type(inherited), "__set__"):
            setattr(cls, field.name, FieldDescriptor(field.name, shown, cls))
        return
    if isinstance(declared, dataclasses.Field) and field.default is MISSING and field.factory is None:
        delattr(cls, field.name)  # so that reading it before it is assigned raises
    elif isinstance(declared, dataclasses.Field) or isinstance(inherited, FieldDescriptor):
        setattr(cls, field.name, None if shown is MISSING else shown)
    if field.symbolic or field.loadable:
        _watch(cls, field.name)


def _watch(cls: type, name: str) -> None:
    """Have the engine hear of assignments, unless a descriptor of the game's has the name."""
    found = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), MISSING)
    if not any(hasattr(type(found), method) for method in ("__get__", "__set__", "__delete__")):
        setattr(cls, name, WatchedField(name, found, cls))


class _Link:
    """A sibling's annotation, evaluated when first needed, since it may name a class defined later."""

    def __init__(self, where: str, annotation: Any, scope: Scope) -> None:
        self._where = where
        self._annotation = annotation
        self._state: Scope | tuple[type, bool] = scope
        try:  # now if it can be, to let go of the scope and to report a mistake at its line
            self._state = self._resolve(scope, _not_yet)
        except (NameError, AttributeError):
            return

    def __call__(self) -> tuple[type, bool]:
        """The sibling's class, and whether it is optional."""
        if isinstance(self._state, Scope):
            try:
                self._state = self._resolve(self._state, _component_named)
            except (NameError, AttributeError) as error:
                raise ArgumentError(
                    f"the sibling {self._where} is annotated {self._annotation!r}, but {error}; "
                    "define or import that class before spawning"
                ) from None
        return self._state

    def _resolve(self, scope: Scope, find_missing: Callable[[str], type]) -> tuple[type, bool]:
        members = scope.alternatives(self._annotation, find_missing)
        classes = [typing.get_origin(member) or member for member in members if member is not NoneType]
        if len(classes) != 1 or not isinstance(classes[0], type) or classes[0].__module__ == "builtins":
            raise ArgumentError(
                f"the sibling {self._where} is annotated {self._annotation!r}; "
                "give it one component class, with '| None' if it is optional"
            )
        return classes[0], len(members) > 1


def _not_yet(name: str) -> type:
    raise NameError(name)


def _component_named(name: str) -> type:
    """Finds a class that was imported for type checkers only."""
    found = {cls for cls in _subclasses(ComponentCore) if cls.__name__ == name}
    if len(found) != 1:
        raise NameError(f"{len(found) or 'no'} component classes are called {name!r}")
    return found.pop()


def _subclasses(cls: type) -> Iterator[type]:
    subclasses: list[type] = type.__subclasses__(cls)
    for subclass in subclasses:
        yield subclass
        yield from _subclasses(subclass)

"""Hot reload of instances: migrating existing objects to their edited classes.

`Project` calls `refit_components` after the modules have run again. Values are read under the old layout
before any storage changes. A field that still holds its old default takes the new one; any other value is
kept if it fits the field's new type.
"""

import ast
import dataclasses
import gc
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import MISSING
from typing import Any, TypeVar

from pyengine._core.ecs.migration import (
    attributes_of,
    columns_of,
    is_waiting,
    layout_in_use,
    prepare_store,
    refit_record,
    refit_store,
    remove_attribute,
)
from pyengine._core.ecs.registry import is_started
from pyengine._core.storage.layout import Field, Layout, Storage
from pyengine._core.storage.store import Store
from pyengine._core.support.errors import MissingComponentError
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs.checked import Checked
from pyengine.ecs.component import Component
from pyengine.resources.resource import Resource
from pyengine.values.points import base_3d
from pyengine.world.world import World

_T = TypeVar("_T")
_NUMBERS: dict[Storage, type] = {Storage.FLOAT: float, Storage.INT: int, Storage.BOOL: bool}


def every(cls: type[_T]) -> list[_T]:
    """Every instance of a class that the garbage collector tracks, in any world or none."""
    return [item for item in gc.get_objects() if type.__subclasscheck__(cls, type(item))]


def same(one: object, other: object) -> bool:
    """Whether two values are surely equal. Resources are compared by what they load."""
    if type(one) is not type(other):
        return False
    if isinstance(one, Resource):
        return one.__reduce__() == other.__reduce__()
    if isinstance(one, Vec2) or base_3d(type(one)):  # their == has a tolerance
        return tuple(one) == tuple(other)  # type: ignore[arg-type]
    try:
        return one is other or (one == other) is True
    except Exception:
        return False


def refit_components(say: Callable[[str], None], *, reshaped: bool) -> None:
    """Give every component its class's present fields, and have every method compiled again."""
    stores = every(Store)
    for store in stores:
        prepare_store(store)
    outdated = [item for item in every(Component) if layout_in_use(item).cls is type(item)]
    outdated = [item for item in outdated if layout_in_use(item) is not item.__layout__]
    plans = {layout: _Plan(layout) for layout in set(map(layout_in_use, outdated))}
    values = [plans[layout_in_use(component)].values_for(component) for component in outdated]
    for layout in every(Layout):
        layout.programs.clear()
    for world in every(World) if reshaped else ():
        vars(world).pop("_snapshotter", None)  # older snapshots can no longer be restored
    for store in stores:
        refit_store(store)
    lacking: Counter[str] = Counter()
    for component, (plan, own) in zip(outdated, values, strict=True):
        refit_record(component)
        plan.apply(component, own, lacking)
    for problem, count in lacking.items():
        say(f"{problem} ({count:,} {'has' if count == 1 else 'have'} none)")


class _Plan:
    """How to migrate components from one old layout to their class's new one."""

    def __init__(self, old: Layout) -> None:
        self._old = {field.name: field for field in old.fields}
        self._new: dict[str, Field] = {field.name: field for field in vars(old.cls)["__layout__"].fields}
        self._cls = old.cls
        self._changed = [
            field
            for name, field in self._new.items()
            if name not in self._old
            or field.storage is not self._old[name].storage
            or (field.default is not MISSING and not same(field.default, self._old[name].default))
            if field.storage is Storage.SIBLING
            or not isinstance(getattr(old.cls, name, None), property | Checked)
        ]

    def values_for(self, component: Component) -> "tuple[_Plan, dict[str, object]]":
        """A component's values for the changed fields, read before its storage is migrated."""
        stored = attributes_of(component) | columns_of(component)
        return self, {field.name: stored.get(field.name, MISSING) for field in self._changed}

    def apply(self, component: Component, values: dict[str, object], lacking: Counter[str]) -> None:
        for name in self._old.keys() - self._new.keys():
            remove_attribute(component, name)
        for field in self._changed:
            remove_attribute(component, field.name)
            where = f"{self._cls.__name__}.{field.name}"
            if field.storage is Storage.SIBLING:
                if _lacks_sibling(component, field.name):
                    lacking[f"{where} is a sibling that was not added to the entities that exist"] += 1
                continue
            value = self._value(field, values[field.name])
            if value is not MISSING:
                setattr(component, field.name, value)
            elif field.required:
                lacking[f"{where} needs a default for the components that exist"] += 1

    def _value(self, field: Field, value: Any) -> object:
        old = self._old.get(field.name)
        if old is not None and field.default is not MISSING and old.default is not MISSING:
            default = _NUMBERS[old.storage](old.default) if old.storage in _NUMBERS else old.default
            if same(value, default):
                value = MISSING  # the game never changed the field, so it takes the new default
        if value is not MISSING and field.storage in _NUMBERS:
            fits = isinstance(value, int | float) and (field.storage is not Storage.INT or abs(value) < 2**63)
            value = _NUMBERS[field.storage](value) if fits else MISSING
        if value is not MISSING:
            return value
        return field.default if field.factory is None else field.factory()


def _lacks_sibling(component: Component, name: str) -> bool:
    try:
        return component.entity.alive and getattr(component, name) is MISSING
    except MissingComponentError:
        return True
    except AttributeError:  # the component is not attached
        return False


def fill_dataclass(cls: type[Any]) -> None:
    """Give a dataclass's instances the fields that they lack, where a default factory can."""
    for field in dataclasses.fields(cls):
        if field.default_factory is not MISSING:
            for instance in every(cls):
                if not hasattr(instance, field.name):
                    object.__setattr__(instance, field.name, field.default_factory())


def add_attributes(
    cls: type,
    owner: str,
    lines: Iterable[tuple[str, ast.expr]],
    scope: dict[str, Any],
    say: Callable[[str], None],
) -> None:
    """Run the new `self.name = ...` lines of an `__init__` or `start` for instances that missed them."""
    instances: list[Any] = every(cls)
    if issubclass(cls, Component):
        instances = [item for item in instances if is_started(item)]
    for name, expression in lines:
        code = compile(ast.Expression(expression), scope["__file__"], "eval")
        try:
            for instance in instances:
                if not hasattr(instance, name):
                    setattr(instance, name, eval(code, {**scope, owner: instance}))
        except Exception as error:
            say(f"{cls.__name__}.{name} could not be set in those that exist: {error}")


def retry_waiting() -> None:
    """Give the components that never started, for want of a file or because `start` raised, another try."""
    for component in sorted(filter(is_waiting, every(Component)), key=lambda item: item.entity.id):
        component.world._hooks.resume(component)

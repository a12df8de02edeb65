"""Managers: the logic for a data-only component, in one object for each world."""

from __future__ import annotations

import typing
from collections.abc import Iterator, Sequence
from types import FunctionType, GenericAlias
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, overload

from pyengine._core.ecs.ordering import Rule
from pyengine._core.ecs.registry import is_started, register_manager
from pyengine._core.support.errors import ArgumentError, UnavailableError
from pyengine.ecs.annotations import own_annotations
from pyengine.ecs.component import Component, Transform
from pyengine.ecs.hooks import check_hooks
from pyengine.ecs.order import Classes, Phase, check_class_keywords, make_rule

if TYPE_CHECKING:
    from pyengine.world.world import World

_C = TypeVar("_C", bound=Component)
_RESERVED = ("world", "components")
_HOOKS = {"added": ("component",), "removed": ("component",), "update": ("dt",), "each": ("component", "dt")}


class Manager(Generic[_C]):
    """The logic for a component class and its subclasses: `class Fuel(pe.Manager[Tank])`.

    Defining it registers it. Each world makes its own instance, with no arguments, when its first `Tank`
    is attached. The class statement takes `phase=`, `before=` and `after=`.
    """

    __rule__: ClassVar[Rule]
    __idle_hooks__: ClassVar[dict[str, object]]
    # Never reached through vars(), after which CPython is slower with all of an object's attributes.
    __world__: World | None = None
    __started__: Sequence[_C] | None = None

    def __init_subclass__(
        cls, *, phase: Phase | None = None, before: Classes = (), after: Classes = (), **others: Any
    ) -> None:
        check_class_keywords(cls, Manager, others)
        super().__init_subclass__(**others)
        for name in _RESERVED:
            if name in vars(cls) or name in own_annotations(cls):
                raise ArgumentError(
                    f"{cls.__name__} redefines {name!r}, which every manager has already; use another name"
                )
        check_hooks(cls, _HOOKS)
        _check_no_handlers(cls)
        subject = _subject_of(cls)
        cls.__rule__ = make_rule(cls, phase, before, after, subject)
        if subject is not None:
            register_manager(cls)

    def __class_getitem__(cls, item: object) -> GenericAlias:
        return GenericAlias(cls, item)  # Generic's own would keep the class alive, in typing's cache

    @property
    def world(self) -> World:
        """The world that made it."""
        world = self.__world__
        if world is None:
            name = type(self).__name__
            raise UnavailableError(f"this {name} belongs to no world; get one with world.manager({name})")
        return world

    @property
    def components(self) -> Sequence[_C]:
        """Its components that have started and not stopped. The sequence keeps itself up to date."""
        started = self.__started__
        if started is None:
            started = _Started(self.world, self.__rule__.subject)
            object.__setattr__(self, "__started__", started)
        return started

    def added(self, component: _C, /) -> None:
        """Runs just before the component's `start`."""

    def removed(self, component: _C, /) -> None:
        """Runs just after the component's `stop`."""

    def update(self, dt: float, /) -> None:
        """Runs once a tick, before `each`."""

    def each(self, component: _C, dt: float, /) -> None:
        """Runs every tick for each enabled component, natively where it can."""


Manager.__idle_hooks__ = {name: vars(Manager)[name] for name in _HOOKS}


def _check_no_handlers(cls: type) -> None:
    for name, value in vars(cls).items():
        if isinstance(value, FunctionType) and hasattr(value, "__topics__"):
            raise ArgumentError(
                f"{cls.__name__}.{name} would never run, since @pe.on is for components; "
                "call self.world.subscribe() in the manager's __init__"
            )


def _subject_of(cls: type[Manager[Any]]) -> type | None:
    """The component class that it serves; None for a generic base of other managers."""
    for base in vars(cls).get("__orig_bases__", ()):
        origin = typing.get_origin(base)
        if isinstance(origin, type) and issubclass(origin, Manager) and origin.__dict__.get("__parameters__"):
            subject = next(iter(typing.get_args(base)), None)
            if isinstance(subject, TypeVar):
                return None
            if not isinstance(subject, type) or not issubclass(subject, Component):
                raise ArgumentError(
                    f"{cls.__name__} manages {subject!r}; give Manager[...] a component class"
                )
            if issubclass(Transform, subject):
                raise ArgumentError(
                    f"{cls.__name__} manages {subject.__name__}, which every entity has; "
                    "give it a component class of its own"
                )
            return subject
    if getattr(cls, "__rule__", None) is None or cls.__rule__.subject is None:
        raise ArgumentError(f"{cls.__name__} manages nothing; write 'class {cls.__name__}(pe.Manager[Tank])'")
    return cls.__rule__.subject


class _Started(Sequence[_C]):
    """A live view. A loop over it visits those that had started when it began, and have not stopped."""

    def __init__(self, world: World, cls: Any) -> None:
        self._world = world
        self._cls = cls
        self._version = -1
        self._items: list[_C] = []

    def _current(self) -> list[_C]:
        version = self._world._version(self._cls)
        if version != self._version:
            self._items, self._version = self._world._started(self._cls), version
        return self._items

    def __len__(self) -> int:
        return len(self._current())

    @overload
    def __getitem__(self, index: int) -> _C: ...
    @overload
    def __getitem__(self, index: slice) -> list[_C]: ...
    def __getitem__(self, index: int | slice) -> _C | list[_C]:
        return self._current()[index]

    def __iter__(self) -> Iterator[_C]:
        return filter(is_started, self._current())

    def __eq__(self, other: object) -> bool:
        return self._current() == list(other) if isinstance(other, Sequence) else NotImplemented

    def __repr__(self) -> str:
        return repr(self._current())

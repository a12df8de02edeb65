"""The subscriptions that are a part of a world's state: those of its own components and managers."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import cache, partial
from types import BuiltinMethodType, FunctionType, MethodType
from typing import TYPE_CHECKING, Any, TypeAlias

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.events import Restored
from pyengine._core.ecs.messages import Subscription
from pyengine._core.snapshot.registry_state import RegistryState, is_present
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.ecs.ownership import is_engines
from pyengine.ecs.services import Service

if TYPE_CHECKING:
    from pyengine.world.world import World

_Entry: TypeAlias = tuple[Subscription, Any, Any]  # with its topic and its listener
_Owner: TypeAlias = Component | Manager[Any]


class Subscriptions(Service):
    """Its state is None for a save of version 1, which has no record of them."""

    holds_objects = True
    first_version = 2

    def __init__(self, world: World) -> None:
        self._world = world
        self._registry = RegistryState(world)
        self._before: list[tuple[_Entry, bool, bool]] = []  # at a restore: is it state, is its owner here
        self._verdicts: dict[Subscription, bool] = {}  # for the listeners that take a search to judge

    def capture(self) -> tuple[_Entry, ...]:
        return tuple(filter(self._is_state, self._judged_entries()))

    @contextlib.contextmanager
    def restoring(self, state: tuple[_Entry, ...] | None) -> Iterator[None]:
        """A game that subscribes again, from now until the next tick, gets the subscription that it has."""
        mailbox, world = self._registry.mailbox, self._world
        unclaimed, tick = list(state or ()), None

        def find(topic: object, listener: object) -> Subscription | None:
            if tick is not None and (world._stepping or world.tick != tick):
                mailbox.find_restored = None
                return None
            for index, (subscription, own_topic, own_listener) in enumerate(unclaimed):
                if own_topic is topic and _is_same(own_listener, listener):
                    del unclaimed[index]
                    mailbox.resubscribe(subscription, own_topic, own_listener)
                    return subscription
            self._cancel_predecessor(topic, listener)
            return None

        self._before = [
            (entry, self._is_state(entry), self._is_here(_owner(entry[2])))
            for entry in self._judged_entries()
        ]
        mailbox.find_restored = find
        try:
            yield
        except BaseException:
            unclaimed.clear()
            raise
        finally:
            self._before, tick = [], world.tick

    def restore(self, state: tuple[_Entry, ...] | None) -> None:
        kept, before, self._before = {entry[0] for entry in state or ()}, self._before, []
        for (subscription, _, listener), is_state, was_here in before:
            if subscription not in kept and (is_state or (was_here and not self._is_here(_owner(listener)))):
                subscription.cancel()
        if state is None:
            return
        for subscription, _, _ in self.capture():  # as a manager's `__init__` has just made
            if subscription not in kept:
                subscription.cancel()
        for entry in state:
            self._registry.mailbox.resubscribe(*entry)
        self._verdicts |= dict.fromkeys(kept, True)

    def is_valid(self, saved: Any) -> bool:
        return saved is None or (
            type(saved) is tuple
            and all(type(entry) is tuple and len(entry) == 3 for entry in saved)
            and all(type(entry[0]) is Subscription and callable(entry[2]) for entry in saved)
        )

    def for_digest(self, state: tuple[_Entry, ...], version: int) -> tuple[Any, ...]:
        return tuple(entry[1:] for entry in state) if version > 1 else ()

    def _cancel_predecessor(self, topic: object, listener: object) -> None:
        """A restore runs a manager's `__init__` again, whose lambda replaces the one that it made before."""
        if not isinstance(listener, FunctionType):
            return
        for (subscription, own_topic, old), _, _ in self._before:
            if own_topic is topic and getattr(old, "__code__", None) is listener.__code__:
                self._before = [item for item in self._before if item[0][0] is not subscription]
                subscription.cancel()
                return

    def _judged_entries(self) -> list[_Entry]:
        """Every entry, with a verdict on each that has no owner. One search of the state serves them all."""
        entries, world = list(self._registry.mailbox.listeners()), self._world
        held_ids = cache(lambda: world._snapshotter.held_ids())

        def is_held(value: object) -> bool:
            if isinstance(value, Entity | Component):
                return getattr(value, "world", None) is world
            return id(value) in held_ids()

        known = self._verdicts
        self._verdicts = {
            subscription: known[subscription]
            if subscription in known
            else any(map(is_held, _subjects(listener)))
            for subscription, _, listener in entries
            if _owner(listener) is None
        }
        return entries

    def _is_state(self, entry: _Entry) -> bool:
        subscription, _, listener = entry
        owner = _owner(listener)
        if owner is None:
            return self._verdicts[subscription]
        if isinstance(owner, Manager):
            # The engine's own, and any lambda, are taken to be made again by `__init__`.
            return self._is_here(owner) and _is_method(listener) and not is_engines(type(owner).__module__)
        if getattr(owner, "world", None) is not self._world:
            return False
        # No save can hold a lambda, but a component that hears `Restored` can make its own again.
        topics = (topic for handler in owner.__layout__.handlers for topic in handler[0])
        return _is_method(listener) or not any(topic in Restored.__mro__ for topic in topics)

    def _is_here(self, owner: _Owner | None) -> bool:
        if isinstance(owner, Manager):
            return self._registry.managers.get(type(owner)) is owner
        return owner is not None and is_present(owner) and owner.world is self._world


def _unwrapped(listener: object) -> object:
    while isinstance(listener, partial):
        listener = listener.func
    return listener


def _is_method(listener: object) -> bool:
    return isinstance(_unwrapped(listener), MethodType)


def _owner(listener: object) -> _Owner | None:
    """The component or manager whose method it is, or which it knows as `self`."""
    listener = _unwrapped(listener)
    owner = listener.__self__ if isinstance(listener, MethodType) else None
    if isinstance(listener, FunctionType) and listener.__closure__:
        cell = dict(zip(listener.__code__.co_freevars, listener.__closure__, strict=True)).get("self")
        with contextlib.suppress(ValueError):
            owner = cell and cell.cell_contents
    return owner if isinstance(owner, Component | Manager) else None


def _subjects(listener: object) -> list[object]:
    """What a method, or a partial of a named function, is bound to: a component's helper, perhaps."""
    found: list[object] = []
    while isinstance(listener, partial):
        found += [*listener.args, *listener.keywords.values()]
        listener = listener.func
    if isinstance(listener, MethodType | BuiltinMethodType):
        return [listener.__self__]
    return found if isinstance(listener, FunctionType) and "<" not in listener.__qualname__ else []


def _is_same(one: object, other: object) -> bool:
    if isinstance(one, partial) and isinstance(other, partial):
        return _is_same(one.func, other.func) and (one.args, one.keywords) == (other.args, other.keywords)
    return one == other

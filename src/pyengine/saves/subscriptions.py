"""The subscriptions that are a part of a world's state: those of its own components and managers."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import partial
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any, TypeAlias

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
        self._before: list[
            tuple[_Entry, bool]
        ] = []  # each owned one when a restore began, and if it is state

    def capture(self) -> tuple[_Entry, ...]:
        return tuple(entry for entry in self._registry.mailbox.listeners() if self._is_state(entry[2]))

    @contextlib.contextmanager
    def restoring(self, state: tuple[_Entry, ...] | None) -> Iterator[None]:
        """Around a whole restore. A game that subscribes again in it gets the subscription that it has."""
        mailbox, unclaimed = self._registry.mailbox, list(state or ())

        def find(topic: object, listener: object) -> Subscription | None:
            for index, (subscription, own_topic, own_listener) in enumerate(unclaimed):
                if own_topic is topic and _is_same(own_listener, listener):
                    del unclaimed[index]
                    mailbox.resubscribe(subscription, own_topic, own_listener)
                    return subscription
            return None

        self._before = [
            (entry, self._is_state(entry[2]))
            for entry in mailbox.listeners()
            if self._is_here(_owner(entry[2]))
        ] + [(entry, True) for entry in self.capture()]
        outer, mailbox.find_restored = mailbox.find_restored, find
        try:
            yield
        finally:
            mailbox.find_restored, self._before = outer, []

    def restore(self, state: tuple[_Entry, ...] | None) -> None:
        kept = {entry[0] for entry in state or ()}
        for (subscription, _, listener), is_state in self._before:
            if subscription not in kept and (is_state or not self._is_here(_owner(listener))):
                subscription.cancel()
        if state is None:
            return
        for subscription, _, _ in self.capture():  # as a manager's `__init__` has just made
            if subscription not in kept:
                subscription.cancel()
        for entry in state:
            self._registry.mailbox.resubscribe(*entry)

    def is_valid(self, saved: Any) -> bool:
        return saved is None or (
            type(saved) is tuple
            and all(type(entry) is tuple and len(entry) == 3 for entry in saved)
            and all(type(entry[0]) is Subscription and _owner(entry[2]) is not None for entry in saved)
        )

    def for_digest(self, state: tuple[_Entry, ...], version: int) -> tuple[Any, ...]:
        return tuple(entry[1:] for entry in state) if version > 1 else ()

    def _is_state(self, listener: object) -> bool:
        owner = _owner(listener)
        if isinstance(owner, Manager):
            # The engine's own, and any lambda, are taken to be made again by `__init__`.
            return self._is_here(owner) and _is_method(listener) and not is_engines(type(owner).__module__)
        if owner is None or getattr(owner, "world", None) is not self._world:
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


def _is_same(one: object, other: object) -> bool:
    if isinstance(one, partial) and isinstance(other, partial):
        return _is_same(one.func, other.func) and (one.args, one.keywords) == (other.args, other.keywords)
    return one == other

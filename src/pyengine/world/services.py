"""The services that every world has."""

from __future__ import annotations

import struct
from random import Random
from typing import TYPE_CHECKING, Any

from pyengine.ecs.component import Component
from pyengine.ecs.services import Service
from pyengine.input.service import InputService
from pyengine.saves.adapters import Parts, read_random, write_random
from pyengine.saves.subscriptions import Subscriptions

if TYPE_CHECKING:
    from pyengine.world.world import World


def services_of(world: World) -> dict[str, Service]:
    """The names are keys in a save, and digests depend on the order."""
    return {
        "input": InputService(world.input),
        "random": _Random(world),
        "paused": _Paused(world),
        "waiting": _Waiting(world),
        "time_scale": _TimeScale(world),
        "subscriptions": Subscriptions(world),
    }


class _OfWorld(Service):
    def __init__(self, world: World) -> None:
        self._world = world


class _Random(_OfWorld):
    nbytes = 2600

    def capture(self) -> Parts:
        return read_random(self._world.random)

    def restore(self, state: Parts) -> None:
        write_random(self._world.random, state)

    def is_valid(self, saved: Any) -> bool:
        try:
            write_random(Random(), saved)
        except (TypeError, ValueError, OverflowError, struct.error):
            return False
        return True


class _Paused(_OfWorld):
    def capture(self) -> bool:
        return self._world.paused

    def restore(self, state: bool) -> None:
        self._world.paused = state

    def is_valid(self, saved: object) -> bool:
        return isinstance(saved, bool)


class _TimeScale(_OfWorld):
    def capture(self) -> float:
        return self._world.time_scale

    def restore(self, state: float) -> None:
        self._world.time_scale = state

    def is_valid(self, saved: object) -> bool:
        return isinstance(saved, float) and 0.01 <= saved <= 100

    def for_digest(self, state: float, version: int) -> Parts:
        return ()  # it changes how often ticks come, and not what they do


class _Waiting(_OfWorld):
    """The components that wait for resources, in order of asking."""

    def capture(self) -> tuple[Component, ...]:
        return self._world._resources.waiting()

    def restore(self, state: tuple[Component, ...]) -> None:
        self._world._resources.wait_again(state)

    def is_valid(self, saved: object) -> bool:
        return type(saved) is tuple and all(isinstance(component, Component) for component in saved)

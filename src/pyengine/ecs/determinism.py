"""What a run takes from outside its worlds: chance, the devices, and the moments of loads and collections.

Ordinarily nothing stands between. They pass through here in a recording, a replay or an environment.
"""

from __future__ import annotations

import gc
import random
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias

from pyengine._core.storage.holdings import Loadable
from pyengine._core.support.errors import StateError

# These are defined in higher layers, which call this module.
Event: TypeAlias = Any
Input: TypeAlias = Any
Load: TypeAlias = Any
Resource: TypeAlias = Any
World: TypeAlias = Any

current: ContextVar[Determinism | None] = ContextVar("circumstances", default=None)

_TICKS_A_FULL_COLLECTION = 300


class Determinism:
    """A load is kept from the game until its name is admitted; from then on, loads of that name take no time.

    It goes by name since the loads themselves come and go with drawing and garbage collection.
    """

    def __init__(self, chance: str, version: int) -> None:
        self.version = version  # of the recording's format
        self.chance = chance
        self.ticks = 0  # that have begun
        self.is_unrecorded = False
        self._unseeded = 0  # worlds, since the last tick began
        self.next_seed: int | None = None  # for the next world that has none
        self._admitted: set[str] = set()
        self._other_random = random.Random().getstate()

    @contextmanager
    def installed(self) -> Iterator[None]:
        """Govern this thread's worlds, as if nothing had been loaded and `random` had just been seeded."""
        if current.get() is not None:
            raise StateError("a game is being recorded or replayed already; let that one end")
        known = _ready_resources()
        _mark(known, seen=False)
        state, token = random.getstate(), current.set(self)
        try:
            random.seed(self.chance)
            with _collector_stopped():
                yield
        finally:
            current.reset(token)
            random.setstate(state)
            _mark(known, seen=True)

    def begin_tick(self) -> None:
        self.ticks += 1
        self._unseeded = 0

    def collect(self) -> None:
        """Collect garbage by the tick, and not by the count of allocations, which differs between runs."""
        gc.collect(2 if self.ticks % _TICKS_A_FULL_COLLECTION == 1 else 0)

    def read_keys(self, actions: Input) -> None:
        """The game is about to read `pressed_keys` of this world's input."""

    def read_text(self, actions: Input) -> None:
        """The game is about to read `text` of this world's input."""

    def note_press(self, actions: Input, event: Event) -> None:
        """Code is about to push a key or an action of this world's input."""

    def note_world(self, world: World) -> None:
        """A world has been made."""

    def hear(self, actions: Input, event: Event) -> None:
        """A device has an event for this world's input."""
        raise NotImplementedError

    def withholds(self, load: Load, name: str) -> bool:
        """Whether the game is to wait for this load, whose name has not been admitted."""
        raise NotImplementedError

    def admit(self, name: str) -> None:
        self._admitted.add(name)

    def admit_with_parts(self, load: Load) -> None:
        """Admit a load that has ended, with those that it is made of."""
        loads = [load]
        for each in loads:
            self.admit(name_of(each))
            parts = (part._shared_load for part in each.parts)
            loads += {part for part in parts if part is not None and part.done} - set(loads)

    def has_ended(self, load: Load) -> bool:
        name = name_of(load)
        if name not in self._admitted and self.withholds(load, name):
            return False
        load.finish()
        load.seen = load.succeeded
        return bool(load.done)

    def _swap_random(self) -> None:
        state = random.getstate()
        random.setstate(self._other_random)
        self._other_random = state


def name_of(load: Load) -> str:
    """The same wherever the game is installed. Two files that share it are merely admitted together."""
    return str(load.file.name)[:255]


def seed_for(seed: int | str | None) -> int | str | None:
    """What a world that was given this seed is to use."""
    present = current.get()
    if seed is not None or present is None or present.is_unrecorded:
        return seed
    if present.next_seed is not None:
        seed, present.next_seed = present.next_seed, None
        return seed
    present._unseeded += 1
    return f"{present.chance} {present.ticks} {present._unseeded}"


@contextmanager
def unrecorded() -> Iterator[None]:
    """For what happens once a frame, and so differs between runs: it must leave no mark on the game."""
    present = current.get()
    if present is None or present.is_unrecorded:
        yield
        return
    present.is_unrecorded = True
    present._swap_random()
    try:
        yield
    finally:
        present._swap_random()
        present.is_unrecorded = False


@contextmanager
def _collector_stopped() -> Iterator[None]:
    was_enabled, thresholds, freezes = gc.isenabled(), gc.get_threshold(), not gc.get_freeze_count()
    gc.disable()
    gc.set_threshold(0)  # in case the game enables it
    if freezes:
        gc.freeze()  # so that a full collection takes only as long as the game's own objects need
    try:
        yield
    finally:
        if freezes:
            gc.unfreeze()
        gc.set_threshold(*thresholds)
        (gc.enable if was_enabled else gc.disable)()


def _ready_resources() -> list[Resource]:
    """A game's globals may have been loaded by an earlier run in this process."""
    found = [item for item in gc.get_objects() if issubclass(type(item), Loadable)]
    return [item for item in found if (load := getattr(item, "_shared_load", None)) and load.seen]


def _mark(resources: list[Resource], *, seen: bool) -> None:
    for resource in resources:
        if (load := resource._shared_load) is not None:
            resource._seen_ready = load.seen = seen and load.succeeded


def replays_version_1() -> bool:
    """Whether a recording of format 1 is playing, which needs the rules under which it was made."""
    present = current.get()
    return present is not None and present.version == 1

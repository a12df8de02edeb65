"""Ending the scripts and freeing the resources of the worlds that have left a stack.

A game may keep such a world and push it again, so only one that nothing refers to is ended. That is looked
into just before the stack's next tick. Until then, whatever the collector could take early is held.
"""

from __future__ import annotations

import gc
import weakref
from collections.abc import Hashable, Iterable
from contextlib import ExitStack
from enum import Enum
from functools import partial
from pathlib import PurePath
from types import FunctionType
from typing import TYPE_CHECKING

from pyengine.resources.resource import Load
from pyengine.timing.agenda import Agenda
from pyengine.world.reachability import unreferenced

if TYPE_CHECKING:
    from pyengine.world.world import World

_MOST_ROUNDS = 100  # of scripts that `finally` blocks start


class Dropped:
    """The worlds that have left one stack, until they are known to be dropped."""

    def __init__(self) -> None:
        self.due = False  # whether `release` has work; the core reads it before each tick
        self._recent: list[weakref.ref[World]] = []  # those that left since the last `release`
        self._scripted: list[World] = []  # those with scripts, recent or kept by the game
        self._loads: list[tuple[Hashable, list[Load]]] = []  # of the recent ones, each with its origin
        self._lent: list[Load] = []  # kept for a level that was restarted
        self._lent_ticks = 0
        self._borrower: World | None = None

    def add(self, world: World) -> None:
        self.due = True
        self._recent.append(weakref.ref(world))
        if world is self._borrower:
            self._lent, self._borrower = [], None
        if loads := world._resources.cache.loads() + world._parts_cache.loads():
            self._loads.append((world._origin, loads))
        self.hold_scripted()

    def hold_scripted(self) -> None:
        """Call it again after the tick, in the rest of which a world that has left may start a script."""
        for reference in self._recent:
            if (world := reference()) is not None and _has_scripts(world) and world not in self._scripted:
                self._scripted.append(world)

    def lend_to(self, world: World) -> None:
        """If it restarts one of them, keep that one's files for a second, as it may not ask at once."""
        for origin, loads in self._loads:
            if origin is not None and origin == world._origin:
                self._lent, self._borrower, self._lent_ticks = loads, world, int(world.tick_rate) + 1

    def release(self, alive: Iterable[object], *, last: bool) -> None:
        """`alive` is the stack and its worlds. If `last`, no tick is to follow."""
        self._lent_ticks = 0 if last else max(self._lent_ticks - 1, 0)
        if not self._lent_ticks:
            self._lent, self._borrower = [], None
        self.due = bool(self._lent)
        if not self._recent:
            return
        had_loads, self._recent, self._loads = bool(self._loads), [], []
        self._scripted = [
            world for world in self._scripted if _has_scripts(world) and world not in world.scenes
        ]
        if had_loads or self._scripted:
            gc.collect()  # a world is full of cycles
        if self._scripted and self._end_unreferenced(alive):
            gc.collect()

    def _end_unreferenced(self, alive: Iterable[object]) -> bool:
        ended = unreferenced(self._scripted, alive)
        self._scripted = [world for world in self._scripted if world not in ended]
        with ExitStack() as all_of:
            for world in reversed(ended):
                all_of.callback(_end_scripts, world)
        return bool(ended)


def origin_of(setup: object) -> Hashable:
    """Equal for two setups that make the same level, or None. It keeps nothing of the game's alive."""
    arguments: tuple[object, ...] = ()
    if isinstance(setup, partial):
        arguments = (*setup.args, *setup.keywords.values())
        setup = setup.func
    function = getattr(setup, "__func__", setup)
    plain = tuple(item for item in arguments if isinstance(item, str | int | PurePath | Enum))
    return (weakref.ref(function), plain) if isinstance(function, FunctionType) else None


def _has_scripts(world: World) -> bool:
    agenda = world._existing_manager(Agenda)
    return agenda is not None and bool(agenda.scripts)


def _end_scripts(world: World, rounds: int = _MOST_ROUNDS) -> None:
    """Newest first, as for an entity, and all of them whichever raises."""
    if rounds and _has_scripts(world):
        with ExitStack() as all_of:
            all_of.callback(_end_scripts, world, rounds - 1)
            for script in world.manager(Agenda).scripts:
                all_of.callback(script.cancel)

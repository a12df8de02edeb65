"""Telling a scene's defaults from the player's choices, since a game gives both to `bind`.

Each world has its own `SceneBindings`, and the scenes of one game share one `GameBindings`. What is in force
in a scene is the player's choice if there is one, and otherwise the scene's default. The dead zone is treated
as one more binding. `Input` and `InputService` call this module; docs/input.md has the rules as a user sees
them.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import TYPE_CHECKING, Any, TypeAlias
from weakref import WeakKeyDictionary

from pyengine.ecs import determinism
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager

if TYPE_CHECKING:
    from pyengine.input.input import Input

Slot: TypeAlias = tuple[int, str]  # a player and an action
Values: TypeAlias = dict[Slot, Any]  # a tuple of keys for each, or a number for the dead zone

DEAD_ZONE: Slot = (-1, "dead_zone")
USUAL_DEAD_ZONE = 0.2


def are_state() -> bool:
    """Whether a version 1 recording is playing. Back then, each world's bindings were its own state."""
    return determinism.replays_version_1()


class GameBindings:
    """What all the scenes of a game share."""

    def __init__(self) -> None:
        self.defaults: Values = {}  # from the first scene that bound each
        self.choices: Values = {}
        self.scenes: WeakKeyDictionary[SceneBindings, None] = WeakKeyDictionary()  # an ordered set


class SceneBindings:
    """One world's defaults. It keeps the keys that its `Input` uses up to date."""

    def __init__(self, input: Input) -> None:
        self._input = input
        self._game = GameBindings()
        self._game.scenes[self] = None
        self._defaults: Values = {DEAD_ZONE: USUAL_DEAD_ZONE}
        self._fallbacks = {DEAD_ZONE}  # defaults that a save or the engine supplied, and not the game
        self._introduced: set[Slot] = set()  # those whose default for the whole game came from this scene
        self._displaced: Values = {}  # defaults that a component's `start` replaced
        self._in_setup = self._is_loaded = False
        self._built_at: int | None = 0  # until this tick has ended, the game is still building the world

    def bind(self, slot: Slot, value: Any) -> None:
        """Take a call of `bind` as a default or as a choice."""
        if are_state():
            self._input._put(slot, value)
        elif self._in_setup or self._is_first_default(slot, value):
            self._set_default(slot, value)
        elif _is_starting():
            if self._defaults.get(slot, value) != value:
                self._displaced[slot] = self._defaults[slot]
            self._set_default(slot, value)
        elif self._displaced.get(slot) == value:  # as when the hero gets out of a car
            del self._displaced[slot]
            self._set_default(slot, value)
        else:
            self._choose(slot, value)

    def fall_back_on(self, slot: Slot, value: Any) -> None:
        """Set a default that the game's own first `bind` will replace."""
        self._defaults[slot] = value
        self._fallbacks.add(slot)
        self._refresh(slot)

    @contextmanager
    def setting_up(self) -> Iterator[None]:
        """Around a scene's setup function, in which every `bind` is a default."""
        self._in_setup = True
        try:
            yield
        finally:
            self._in_setup, self._built_at = False, None

    def inherit(self, other: SceneBindings) -> None:
        """Begin, as a new scene, with the bindings of another."""
        self._defaults, self._fallbacks = dict(other._defaults), set(other._fallbacks)
        self._move_to(other._game)

    def join(self, other: SceneBindings) -> None:
        """Become a scene of the other's game. What was bound here beforehand gives this scene's defaults."""
        game = other._game
        if game is self._game or are_state():
            return
        self._defaults |= self._game.choices
        self._fallbacks -= self._game.choices.keys()
        self._introduced = self._defaults.keys() - self._fallbacks - game.defaults.keys()
        for slot, value in self._defaults.items():
            if slot in self._introduced:
                game.defaults[slot] = value
            elif slot in self._fallbacks:
                self._defaults[slot] = game.defaults.get(slot, value)
        if self._is_loaded:  # the game may have actions that the save does not know
            self._fallbacks |= game.defaults.keys() - self._defaults.keys()
            self._defaults |= {
                slot: game.defaults[slot] for slot in game.defaults if slot not in self._defaults
            }
        self._move_to(game)

    def exceptions(self) -> Values:
        """The defaults in which this scene differs from the rest of the game. A save keeps them."""
        usual = self._game.defaults
        return {slot: value for slot, value in self._defaults.items() if usual.get(slot, value) != value}

    def load(self, saved: Values, exceptions: Values | None) -> None:
        """Take from a save what the game has not bound. A version 1 save lists no `exceptions`."""
        usual = self._game.defaults
        self._is_loaded = True
        self._built_at = None if usual else self._input._world.tick
        for slot, value in saved.items():
            if exceptions is not None and slot in exceptions:
                self._defaults[slot] = exceptions[slot]
                self._fallbacks.discard(slot)
            elif slot not in usual:
                self.fall_back_on(slot, value)
            elif exceptions is not None or slot not in self._defaults:
                self._defaults[slot] = usual[slot]
            self._refresh(slot)

    def _is_first_default(self, slot: Slot, value: Any) -> bool:
        usual, is_building = self._game.defaults, self._built_at == self._input._world.tick
        if slot not in self._defaults:
            is_known = slot[1] in self._input._bindings or any(slot[1] == action for _, action in usual)
            return is_building or not is_known
        if not is_building:
            return False
        if slot in self._fallbacks:
            return slot not in usual or value == self._defaults[slot]
        return slot not in self._introduced and value == self._defaults[slot]

    def _set_default(self, slot: Slot, value: Any) -> None:
        game = self._game
        if game.choices.get(slot) != value:  # else the game is only repeating the choice, from its settings
            self._defaults[slot] = value
            if slot not in game.defaults or slot in self._introduced:
                game.defaults[slot] = value
                self._introduced.add(slot)
        self._fallbacks.discard(slot)
        self._refresh(slot)

    def _choose(self, slot: Slot, value: Any) -> None:
        game = self._game
        if value == self._defaults.get(slot):
            if game.choices.pop(slot, None) is None:
                return
            game.defaults.setdefault(slot, value)  # or a save would bring the choice back
        else:
            game.choices[slot] = value
        for scene in list(game.scenes):
            if slot not in game.choices:
                scene._defaults.setdefault(slot, value)
            scene._refresh(slot)

    def _move_to(self, game: GameBindings) -> None:
        del self._game.scenes[self]
        self._game, game.scenes[self] = game, None
        for slot in self._defaults | game.choices:
            self._refresh(slot)

    def _refresh(self, slot: Slot) -> None:
        choices = self._game.choices
        self._input._put(slot, choices[slot] if slot in choices else self._defaults[slot])


def _is_starting() -> bool:
    """Whether a component's `start` or a manager's `__init__` is calling. Those run again at each respawn."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        code = frame.f_code
        is_hook = code.co_name in ("start", "__init__") and code.co_argcount
        if is_hook and isinstance(frame.f_locals.get(code.co_varnames[0]), Component | Manager):
            return True
        frame = frame.f_back
    return False

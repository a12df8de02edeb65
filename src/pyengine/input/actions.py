"""Named actions: everyone's together, or one player's."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pyengine._core.support.errors import ArgumentError, BadValueError, suggest
from pyengine.ecs import determinism
from pyengine.ecs.uniform import uniform
from pyengine.input import consumption
from pyengine.input.keys import IMPULSES, all_keys_named, is_key, keys_named
from pyengine.values.ranges import number

if TYPE_CHECKING:
    from pyengine.input.input import Input
    from pyengine.world.world import World

ANYONE = 0  # in place of a player's number: the keyboard and mouse, or the actions of all players
BY_NAME = ""  # in place of a key: a call of press()
_UNKNOWN = (KeyError, TypeError)  # from looking up an action that has no state yet, or is not an action
_DOWN, _UP = 0.5, 0.4  # apart, so that a trembling stick presses once


def is_down(value: float, was_down: bool) -> bool:
    """Whether something that is pushed this far counts as held."""
    return value > _UP if was_down else value >= _DOWN


@dataclass(slots=True)
class _State:
    sources: dict[tuple[str, int], float] = field(default_factory=dict)  # by key and player
    value: float = 0.0
    held: bool = False
    pressed_at: int = -1
    released_at: int = -1

    def set(self, source: tuple[str, int], value: float, tick: int, quietly: bool = False) -> None:
        if value:
            self.sources[source] = value
        else:
            self.sources.pop(source, None)
        self.value = max(self.sources.values(), default=0.0)
        held = is_down(self.value, self.held) or any(key in IMPULSES for key, _ in self.sources)
        if held and not self.held:
            if not quietly:
                self.pressed_at = tick
            elif self.released_at == tick:  # it stayed down all the while that another world had the input
                self.released_at = -1
        elif held and quietly and self.released_at == tick:  # it stayed down while its world was frozen
            self.released_at = -1
        elif self.held and not held:
            self.released_at = tick
        self.held = held


class Actions:
    """Named actions and what drives them. `world.input` has everyone's, and `world.input.player(2)` one's.

    A press or release counts from the next tick to begin, so every component sees it in the same one,
    whatever the order of updates, unless one of them calls `consume`.
    """

    def __init__(self, whole: Input, player: int, world: World) -> None:
        self._whole = whole
        self._world = world
        self._player = player
        self._bindings: dict[str, tuple[str, ...]] = {}  # its own; a player has the shared ones too
        self._states: dict[str, _State] = {}
        self._new_keys: tuple[int, tuple[str, ...]] = (-1, ())  # a tick, and what went down for it
        self._consumed: tuple[int, set[str]] = (-1, set())  # a tick, and those of its keys that have an owner

    def bind(self, action: str, *keys: str) -> None:
        """Define an action, and set the keys, buttons and stick directions that drive it, in place of any.

        In a scene's setup this gives a default. Binding it again later is the player's choice, which holds in
        every scene and outlasts a load.
        """
        if not isinstance(action, str):
            raise ArgumentError(f"an action is named by a string such as 'jump', not {action!r}")
        self._whole._scene.bind((self._player, action), all_keys_named(keys))

    @property
    def bindings(self) -> dict[str, tuple[str, ...]]:
        """Each action's keys, as a copy to show or to save."""
        return {action: self._keys_of(action) for action in self._whole._bindings}

    @property
    def has_pad(self) -> bool:
        """Whether this player's pad is plugged in; for `world.input`, whether any is."""
        return self._player in self._whole._pads if self._player else bool(self._whole._pads)

    @property
    def pressed_keys(self) -> tuple[str, ...]:
        """The keys and buttons that went down since the last tick, bound or not: for a rebinding screen."""
        if (present := determinism.current.get()) is not None:
            present.read_keys(self._whole)
        tick, keys = self._new_keys
        if tick != self._world.tick:
            return ()
        return tuple(key for key in keys if key not in self._consumed_keys())

    def consume(self, action: str) -> bool:
        """Take a press: for the rest of this tick, no action is `pressed` by its key. False if there is none.

        What is `held` stays held.
        """
        was_pressed = self.pressed(action)
        consumption.consume(self, action)
        return was_pressed

    @uniform
    def held(self, action: str) -> bool:
        """Whether it is down. A stick or trigger holds it from half way."""
        try:
            return self._states[action].held
        except _UNKNOWN:
            pass
        return self._current(action).held

    @uniform
    def pressed(self, action: str) -> bool:
        """Whether it went down since the last tick. Exactly one tick sees that, even if it is up again."""
        try:
            return self._states[action].pressed_at == self._world.tick
        except _UNKNOWN:
            pass
        return self._current(action).pressed_at == self._world.tick

    @uniform
    def released(self, action: str) -> bool:
        """Whether it came up since the last tick."""
        try:
            return self._states[action].released_at == self._world.tick
        except _UNKNOWN:
            pass
        return self._current(action).released_at == self._world.tick

    @uniform
    def value(self, action: str) -> float:
        """How far it is pushed, from 0 to 1; for the wheel or motion, this tick's notches or pixels."""
        try:
            return self._states[action].value
        except _UNKNOWN:
            pass
        return self._current(action).value

    @uniform
    def axis(self, negative: str, positive: str) -> float:
        """The value of `positive` less that of `negative`: from -1 to 1 for keys and sticks."""
        try:
            return self._states[positive].value - self._states[negative].value
        except _UNKNOWN:
            pass
        return self._current(positive).value - self._current(negative).value

    def vector(self, left: str, right: str, up: str, down: str) -> tuple[float, float]:
        """Two axes as (x, y), at most 1 long, so that a diagonal is no faster."""
        x, y = self.axis(left, right), self.axis(up, down)
        length = math.hypot(x, y)
        return (x / length, y / length) if length > 1.0 else (x, y)

    def press(self, action: str, value: float = 1.0) -> None:
        """Push it until `release`, as one more key would; or part way, as a stick would."""
        self._current(action)
        self._whole._simulate(("action", action, self._player, number("value", value, 0, 1)))

    def release(self, action: str) -> None:
        """Undo `press`. A real key that is down still holds it."""
        self.press(action, 0.0)

    def press_key(self, key: str, value: float = 1.0) -> None:
        """Push a key, button, trigger or stick direction until `release_key`, as its device would."""
        name = keys_named(key)[0]
        if name in IMPULSES:
            raise BadValueError(f"{key!r} cannot be held; call world.input.mouse.scroll() or move_by()")
        player = max(self._player, 1) if name.startswith("pad_") else ANYONE
        self._whole._simulate(("key", name, player, number("value", value, 0, 1)))

    def release_key(self, key: str) -> None:
        """Let go of a key or button, as its device would."""
        self.press_key(key, 0.0)

    def _consumed_keys(self) -> set[str]:
        return self._consumed[1] if self._consumed[0] == self._world.tick else set()

    def _keys_of(self, action: str) -> tuple[str, ...]:
        if action in self._bindings:
            return self._bindings[action]
        shared = self._whole._bindings[action]
        return shared if self._player == 1 else tuple(key for key in shared if key.startswith("pad_"))

    def _owns(self, player: int) -> bool:
        """Whether what comes from there is this player's. What is nobody's is the first player's."""
        return self._player in (ANYONE, max(player, 1))

    def _state(self, action: str) -> _State:
        if action not in self._states:
            self._states[action] = _State()
        return self._states[action]

    def _current(self, action: str) -> _State:
        """Its state, made if need be; or an error that says why there is no such action."""
        whole = self._whole
        if not isinstance(action, str) or action not in whole._bindings:
            fix = (
                suggest(str(action), whole._bindings) if whole._bindings else "call world.input.bind() first"
            )
            if is_key(action) and not fix.startswith("did you mean"):
                fix = f"to ask about that key, call world.input.bind({action!r}, {action!r}) first"
            raise BadValueError(f"no action {action!r} is bound; {fix}")
        return self._state(action)

    def _hear_key(
        self,
        key: str,
        player: int,
        value: float,
        tick: int,
        quietly: bool = False,
        is_follow_up: bool = False,
    ) -> None:
        """More news of a key that is down reaches only the actions that it drives, and not those that a
        widget has taken it from.
        """
        if player == ANYONE or self._owns(player):
            for action in self._whole._bindings:
                if key in self._keys_of(action):
                    state = self._state(action)
                    if not is_follow_up or (key, player) in state.sources:
                        state.set((key, player), value, tick, quietly)

    def _hear_action(self, action: str, player: int, value: float, tick: int, quietly: bool) -> None:
        if self._owns(player):
            self._state(action).set((BY_NAME, player), value, tick, quietly)

    def _note_press(self, key: str, player: int, tick: int) -> None:
        keys = self._new_keys[1] if self._new_keys[0] == tick else ()
        self._consumed_keys().discard(key)
        if self._owns(player) and key not in keys:
            self._new_keys = tick, (*keys, key)

    def _drop_unbound(self, action: str, tick: int) -> None:
        state = self._state(action)
        for source in list(state.sources):
            if source[0] not in (BY_NAME, *self._keys_of(action)):
                state.set(source, 0.0, tick)

"""Named actions, which keys, pads, tests and bots drive alike. It knows no device."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from pyengine._core.errors import ArgumentError, BadValueError, suggest
from pyengine.keys import keys_named

if TYPE_CHECKING:
    from pyengine.world import World

# What holds an action down: a key and the number of its device, or None for a call of press().
_Source: TypeAlias = tuple[str, int] | None


@dataclass(slots=True)
class _Action:
    keys: frozenset[str] = frozenset()
    sources: set[_Source] = field(default_factory=set)  # with every change so far, due or not
    held: bool = False
    pressed_at: int = -1
    released_at: int = -1


class Input:
    """A world's actions, as `world.input`.

    They never change during a tick: a press or release counts from the next tick to begin, so every
    component sees it in the same one, whatever the order of updates.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._actions: dict[str, _Action] = {}
        # Applied when someone asks, so that a tick has nothing to do for input.
        self._changes: deque[tuple[int, _Action, bool]] = deque()

    def bind(self, action: str, *keys: str) -> None:
        """Define an action, and set the keys and pad buttons that hold it, in place of any that it had."""
        if not isinstance(action, str):
            raise ArgumentError(f"an action is named by a string such as 'jump', not {action!r}")
        named = frozenset(key for name in keys for key in keys_named(name))
        state = self._actions.setdefault(action, _Action())
        state.keys = named
        self._set(state, {source for source in state.sources if source is None or source[0] in named})

    def held(self, action: str) -> bool:
        """Whether it is down."""
        return self._current(action).held

    def pressed(self, action: str) -> bool:
        """Whether it went down since the last tick. Exactly one tick sees that, even if it is up again."""
        return self._current(action).pressed_at == self._world.tick

    def released(self, action: str) -> bool:
        """Whether it came up since the last tick."""
        return self._current(action).released_at == self._world.tick

    def axis(self, negative: str, positive: str) -> float:
        """-1.0 while only `negative` is held, 1.0 while only `positive` is, and otherwise 0.0."""
        return float(self.held(positive) - self.held(negative))

    def press(self, action: str) -> None:
        """Hold it down until `release`, as one more key would."""
        state = self._current(action)
        self._set(state, state.sources | {None})

    def release(self, action: str) -> None:
        """Undo `press`. A real key that is down still holds it."""
        state = self._current(action)
        self._set(state, state.sources - {None})

    def _set_key(self, key: str, device: int, down: bool) -> None:
        for state in self._actions.values():
            if key in state.keys:
                self._set(state, state.sources | {(key, device)} if down else state.sources - {(key, device)})

    def _release_device(self, device: int) -> None:
        for state in self._actions.values():
            self._set(state, {source for source in state.sources if source is None or source[1] != device})

    def _set(self, state: _Action, sources: set[_Source]) -> None:
        self._catch_up()
        if bool(sources) != bool(state.sources):
            self._changes.append((self._world.tick + self._world._stepping, state, bool(sources)))
        state.sources = sources

    def _current(self, action: str) -> _Action:
        state = self._actions.get(action)
        if state is None:
            fix = suggest(str(action), self._actions) if self._actions else "call world.input.bind() first"
            raise BadValueError(f"no action {action!r} is bound; {fix}")
        if self._changes:
            self._catch_up()
        return state

    def _catch_up(self) -> None:
        while self._changes and self._changes[0][0] <= self._world.tick:
            tick, state, down = self._changes.popleft()
            state.held = down
            if down:
                state.pressed_at = tick
            else:
                state.released_at = tick

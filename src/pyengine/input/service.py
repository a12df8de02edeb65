"""A world's input as plain tuples, which are the same whatever has merely been asked of it.

A state includes the bindings, for a save that is loaded by a game which binds nothing. They are not rewound.
"""

from collections import deque
from dataclasses import dataclass
from typing import Any, TypeAlias

from pyengine.ecs.services import Service
from pyengine.input.actions import Actions, _State
from pyengine.input.bindings import DEAD_ZONE, Values, are_state
from pyengine.input.input import MOST_PLAYERS, Input

Parts: TypeAlias = tuple[Any, ...]

_AT_REST = _State()
_LONGEST = 10_000
_VERSION_1_PARTS = 8  # it lacks the defaults that are this scene's own, and what the interface needs
_LATER_PARTS = ((), (True, False, False, ""))  # as they are for version 1
_IDLE = _LATER_PARTS[1][:3]
_NOTHING_NEW = (-1, ())


@dataclass(frozen=True)
class _FromSave:
    """Marks a state as a save's, and not a snapshot's."""

    exceptions: Values | None


class InputService(Service):
    nbytes = 2000

    def __init__(self, input: Input) -> None:
        self._input = input

    def capture(self) -> Parts:
        whole = self._input
        mouse = whole._mouse
        players = [_read_actions(actions) for actions in whole._everyone()]
        return (
            tuple(sorted(player for player in players if player[1:] != ((), (), (-1, ())))),
            tuple(whole._events),
            tuple(whole._down.items()),
            tuple(sorted(whole._pads)),
            (whole._impulses_at, tuple(whole._impulses.items())),
            whole._text,
            (whole._typing, whole._dead_zone),
            (mouse._position, mouse._relative, mouse._visible),
            tuple(whole._scene.exceptions().items()),
            (mouse._inside, mouse._is_grabbed, whole._has_field, whole._layout),
        )

    def restore(self, state: Parts) -> None:
        whole = self._input
        players, events, down, pads, (whole._impulses_at, impulses), whole._text, settings, pointer = state[
            :8
        ]
        for actions in whole._everyone():
            actions._states, actions._new_keys, actions._consumed = {}, _NOTHING_NEW, (-1, set())
        for number, _, states, new_keys in players:
            actions = whole.player(number) if number else whole
            actions._new_keys = new_keys
            actions._states = {action: _State(dict(sources), *rest) for action, sources, *rest in states}
        whole._events, whole._down, whole._pads = deque(events), dict(down), set(pads)
        whole._impulses, whole._withheld = dict(impulses), set()
        whole._world._input_waits = bool(events or impulses)
        whole._typing, dead_zone = settings
        whole._mouse._position, whole._mouse._relative, whole._mouse._visible = pointer
        whole._mouse._inside, whole._mouse._is_grabbed, whole._has_field, whole._layout = state[9]
        if are_state():
            whole._dead_zone = dead_zone
            bindings = {player[0]: player[1] for player in players}
            for actions in whole._everyone():
                actions._bindings = dict(bindings.get(actions._player, ()))
            return
        if isinstance(state[-1], _FromSave):
            saved: Values = {(player[0], action): keys for player in players for action, keys in player[1]}
            whole._scene.load(saved | {DEAD_ZONE: dead_zone}, state[-1].exceptions)
        for actions in whole._everyone():  # a key that has been rebound since would never be released
            for action in actions._states.keys() & whole._bindings.keys():
                actions._drop_unbound(action, whole._world.tick)

    def is_valid(self, saved: Any) -> bool:
        if type(saved) is not tuple or not _fits(saved[:_VERSION_1_PARTS], _SHAPE):
            return False
        later = _completed(saved)[_VERSION_1_PARTS:]
        return (
            all(0 <= player[0] <= MOST_PLAYERS for player in saved[0])
            and _is_dead_zone(saved[6][1])
            and _fits(later, ([((int, str), object)], (bool, bool, bool, str)))
            and all(
                _is_dead_zone(value) if slot == DEAD_ZONE else _fits(value, [str]) for slot, value in later[0]
            )
        )

    def for_digest(self, state: Parts, version: int) -> Parts:
        if version == 1:
            return (state[:_VERSION_1_PARTS],)
        # No bindings, and no trace of keys and text that the game has not used, which a recording omits.
        players, events, _, pads, impulses, text, (typing, _), pointer = state[:_VERSION_1_PARTS]
        now = self._input._world.tick
        used = [(number, states, keys if tick == now else ()) for number, _, states, (tick, keys) in players]
        active = tuple(player for player in used if any(player[1:]))
        typed, interface = text[1] if text[0] == now else "", state[9][:3]
        return ((active, events, pads, impulses, typed, typing, pointer, *interface * (interface != _IDLE)),)

    def adapt(self, saved: Parts) -> Parts:
        if are_state():
            return self._with_newer_actions(_completed(saved))
        exceptions = dict(saved[_VERSION_1_PARTS]) if len(saved) > _VERSION_1_PARTS else None
        return *_completed(saved), _FromSave(exceptions)

    def _with_newer_actions(self, saved: Parts) -> Parts:
        """Adds the actions that the game has bound and the save does not know."""
        whole = self._input
        players: dict[int, Any] = {player[0]: player for player in saved[0]}
        known = dict(players[0][1]) if 0 in players else {}
        for actions in whole._everyone():
            if newer := tuple(item for item in actions._bindings.items() if item[0] not in known):
                number, bindings, *rest = players.get(actions._player, (actions._player, (), (), (-1, ())))
                players[number] = number, bindings + newer, *rest
        return tuple(players.values()), *saved[1:]


def _completed(saved: Parts) -> Parts:
    return *saved, *_LATER_PARTS[len(saved) - _VERSION_1_PARTS :]


def _read_actions(actions: Actions) -> Parts:
    states = [
        (action, tuple(state.sources.items()), state.value, state.held, state.pressed_at, state.released_at)
        for action, state in actions._states.items()
        if state != _AT_REST
    ]
    return actions._player, tuple(actions._bindings.items()), tuple(sorted(states)), actions._new_keys


_NUMBER = int | float
_KEY = (str, int)
_ACTIONS = (int, [(str, [str])], [(str, [(_KEY, _NUMBER)], _NUMBER, bool, int, int)], (int, [str]))
_SHAPE = (
    [_ACTIONS],
    [(int, [str | _NUMBER])],
    [(_KEY, bool)],
    [int],
    (int, [(str, _NUMBER)]),
    (int, str),
    (bool, _NUMBER),
    ((_NUMBER, _NUMBER), bool, bool),
)


def _is_dead_zone(value: object) -> bool:
    return isinstance(value, _NUMBER) and 0 <= value <= 0.9


def _fits(value: object, shape: Any) -> bool:
    """In a shape, a list stands for a tuple of any length."""
    if not isinstance(shape, list | tuple):
        return isinstance(value, shape)
    if type(value) is not tuple or len(value) > _LONGEST:
        return False
    shapes = shape * len(value) if isinstance(shape, list) else shape
    return len(value) == len(shapes) and all(map(_fits, value, shapes))

"""A world's input as plain tuples, which are the same whatever has merely been asked of it."""

from collections import deque
from typing import Any, TypeAlias

from pyengine.ecs.services import Service
from pyengine.input.actions import Actions, _State
from pyengine.input.input import MOST_PLAYERS, Input

Parts: TypeAlias = tuple[Any, ...]

_AT_REST = _State()
_LONGEST = 10_000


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
        )

    def restore(self, state: Parts) -> None:
        whole = self._input
        players, events, down, pads, (whole._impulses_at, impulses), whole._text, settings, pointer = state
        for actions in whole._everyone():
            actions._bindings, actions._states, actions._new_keys = {}, {}, (-1, ())
        for number, bindings, states, new_keys in players:
            actions = whole.player(number) if number else whole
            actions._bindings, actions._new_keys = dict(bindings), new_keys
            actions._states = {action: _State(dict(sources), *rest) for action, sources, *rest in states}
        whole._events, whole._down, whole._pads = deque(events), dict(down), set(pads)
        whole._impulses = dict(impulses)
        whole._world._input_waits = bool(events or impulses)
        whole._typing, whole._dead_zone = settings
        whole._mouse._position, whole._mouse._relative, whole._mouse._visible = pointer

    def is_valid(self, saved: Any) -> bool:
        return _fits(saved, _SHAPE) and all(0 <= player[0] <= MOST_PLAYERS for player in saved[0])

    def adapt(self, saved: Parts) -> Parts:
        """Adds the actions that the game has bound and the save does not know."""
        whole = self._input
        players: dict[int, Any] = {player[0]: player for player in saved[0]}
        known = dict(players[0][1]) if 0 in players else {}
        for actions in whole._everyone():
            if newer := tuple(item for item in actions._bindings.items() if item[0] not in known):
                number, bindings, *rest = players.get(actions._player, (actions._player, (), (), (-1, ())))
                players[number] = number, bindings + newer, *rest
        return tuple(players.values()), *saved[1:]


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


def _fits(value: object, shape: Any) -> bool:
    """In a shape, a list stands for a tuple of any length."""
    if not isinstance(shape, list | tuple):
        return isinstance(value, shape)
    if type(value) is not tuple or len(value) > _LONGEST:
        return False
    shapes = shape * len(value) if isinstance(shape, list) else shape
    return len(value) == len(shapes) and all(map(_fits, value, shapes))

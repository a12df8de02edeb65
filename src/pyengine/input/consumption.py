"""Giving a press one owner: taking it away from the other actions that the same key drives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyengine.input.keys import PAD_AXES

if TYPE_CHECKING:
    from pyengine.input.actions import Actions


def consume(asker: Actions, action: str) -> None:
    """No action stays `pressed` by the keys that pressed this one."""
    state, now = asker._current(action), asker._world.tick
    if state.pressed_at != now:
        return
    keys = _new_keys(asker, action)
    state.pressed_at = -1
    for actions in _others(asker):
        shared = actions._states.get(action)
        if shared is not None and shared.pressed_at == now and not _new_keys(actions, action):
            shared.pressed_at = -1  # it was pressed by name
    consume_keys(asker, keys)


def consume_keys(asker: Actions, keys: set[str]) -> None:
    """A pad's buttons are taken from the asker's own pad, or from every pad if the asker is `world.input`."""
    whole, now = asker._whole, asker._world.tick
    for actions in whole._everyone():
        taken = {key for key in keys if _reaches(asker, actions, key)}
        if not taken:
            continue
        for action, state in actions._states.items():
            if state.pressed_at == now and (causes := _new_keys(actions, action)) and causes <= taken:
                state.pressed_at = -1
        actions._consumed = now, taken | actions._consumed_keys()


def withhold(whole: Actions, action: str) -> None:
    """For a widget: consume the action, and keep its keys from the game's actions until they come up."""
    keys = _new_keys(whole, action) | {key for key, _ in whole._current(action).sources if key}
    consume(whole, action)
    withhold_keys(whole, keys)


def withhold_new(whole: Actions, keys: frozenset[str]) -> None:
    """The same for any of these keys that went down for this tick."""
    tick, new = whole._new_keys
    if tick == whole._world.tick and (taken := set(keys.intersection(new))):
        withhold_keys(whole, taken)


def withhold_keys(whole: Actions, keys: set[str]) -> None:
    """The interface's own actions stay held, since they repeat and drag."""
    now = whole._world.tick
    consume_keys(whole, keys)
    whole._whole._withheld |= {key for key, _ in whole._whole._down if key in keys and key not in PAD_AXES}
    for actions in whole._whole._everyone():
        for action, state in actions._states.items():
            if action.startswith("ui_") or keys.isdisjoint(_keys_of(actions, action)):
                continue
            for source in [source for source in state.sources if source[0] in keys]:
                state.set(source, 0.0, now)
            if not state.held and not _new_keys(actions, action):
                state.pressed_at = -1 if state.pressed_at == now else state.pressed_at
                state.released_at = -1 if state.released_at == now else state.released_at


def _keys_of(actions: Actions, action: str) -> tuple[str, ...]:
    return actions._keys_of(action) if action in actions._whole._bindings else ()


def _new_keys(actions: Actions, action: str) -> set[str]:
    """The action's keys that went down for this tick, and have not been consumed."""
    tick, keys = actions._new_keys
    new = {*(keys if tick == actions._world.tick else ()), *actions._whole._impulses}
    return new.intersection(_keys_of(actions, action)) - actions._consumed_keys()


def _others(asker: Actions) -> tuple[Actions, ...]:
    return asker._whole._everyone() if asker is asker._whole else (asker._whole,)


def _reaches(asker: Actions, actions: Actions, key: str) -> bool:
    whole = asker._whole
    if asker is whole or actions is asker or not key.startswith("pad_"):
        return True
    now = whole._world.tick
    return actions is whole and not any(
        other._new_keys[0] == now and key in other._new_keys[1] and key not in other._consumed_keys()
        for other in whole._players.values()
        if other is not asker
    )

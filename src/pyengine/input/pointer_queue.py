"""Keeping each click at the place where it was made, though several arrive between two ticks.

A tick sees one position of the pointer. So once a click has come for a tick, any later movement waits for the
next one, and so do the clicks behind it. `Input._catch_up` asks about each event in turn.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyengine.ecs.determinism import replays_version_1
from pyengine.input.keys import MOUSE_BUTTONS

if TYPE_CHECKING:
    from pyengine.input.input import Event, Input

LONGEST_QUEUE = 32  # events; beyond this, clicks come faster than ticks, and waiting would lag for good


def is_of_pointer(whole: Input, event: Event) -> bool:
    """Whether it must stay in order with the pointer's movements. A recording omits an unbound button."""
    if event[0] in ("key", "kept"):
        return event[1] in MOUSE_BUTTONS and whole._is_bound(event[1])
    return event[0] in ("point", "away")


def must_wait(whole: Input, event: Event) -> bool:
    """Whether this event of the pointer would hide or move a click that the coming tick has yet to see."""
    now, mouse, click = whole._world.tick, whole._mouse, whole._states.get("ui_click")
    if event[0] in ("key", "kept"):
        is_news = bool(event[3])
    else:
        is_news = event[1:] != (mouse._position if event[0] == "point" else (not mouse._inside,))
    if not is_news or replays_version_1():
        return False
    if click is not None and click.released_at == now and (mouse._is_grabbed or click.pressed_at == now):
        return True
    return event[0] in ("point", "away") and any(
        state.pressed_at == now and not set(actions._keys_of(action)).isdisjoint(MOUSE_BUTTONS)
        for actions in whole._everyone()
        for action, state in actions._states.items()
        if action in whole._bindings
    )

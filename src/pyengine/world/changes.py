"""Deciding whose changes of scene count, when several callbacks ask for one in the same tick.

A callback is one call of the game's code by the engine: an update, a handler, a subscriber, a timer, a
script's turn or a deferred action. The first to change a stack may go on changing it. The others change only
a copy that they alone see, so that a loop such as `while len(scenes) > 1: scenes.pop()` still ends.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from types import FrameType
from typing import TYPE_CHECKING

from pyengine._core.ecs.world import current_step
from pyengine._core.support.errors import LimitError
from pyengine.ecs.ownership import is_engines

if TYPE_CHECKING:
    from pyengine.world.world import World

_MOST_IGNORED = 100_000  # in one tick


class Claim:
    """One callback's right to change one stack for the rest of a tick."""

    def __init__(
        self, owner: Hashable, before: list[World], on_tick_end: Callable[[], None], shown: list[World]
    ) -> None:
        self.owner = owner
        self.before = before  # the stack as the owner found it
        self.shown = shown  # the worlds that were being drawn then
        self.on_tick_end = on_tick_end
        self.copies: dict[Hashable, list[World]] = {}  # by callback
        self._ignored = 0

    def copy_for(self, callback: Hashable) -> list[World]:
        """What a callback that came too late changes instead of the stack."""
        self._ignored += 1
        if self._ignored > _MOST_IGNORED:
            raise LimitError(
                f"over {_MOST_IGNORED:,} changes of scene were ignored in one tick, because another handler "
                "had made one; make all the changes from one handler"
            )
        return self.copies.setdefault(callback, list(self.before))


class Claims(dict[object, Claim]):
    """Those of one tick, by stack. The core keeps it until the tick's deferred actions have run."""

    def end_tick(self) -> None:
        for claim in self.values():
            claim.on_tick_end()


def current_claims(*, create: bool) -> Claims | None:
    """Those of this thread's innermost tick; None between ticks."""
    step = current_step()
    if step is None:
        return None
    callbacks = step[0]._callbacks
    if callbacks.changes is None and create:
        callbacks.changes = Claims()
    claims: Claims | None = callbacks.changes
    return claims


def was_ignored() -> bool:
    """Whether the running callback has asked for a change of scene, and came too late."""
    claims = current_claims(create=False) or Claims()
    return any(claim.copies and current_callback() in claim.copies for claim in claims.values())


def current_callback() -> Hashable:
    """A value that stands for the callback that is running; None between ticks."""
    step = current_step()
    if step is None:
        return None
    world, caller = step
    return world._callbacks.identify() or _outermost_frame(caller)


def _outermost_frame(caller: FrameType | None) -> FrameType:
    """The core does not number subscribers or the hooks that it begins, but those always run in Python."""
    frames = [sys._getframe(1)]
    while (frame := frames[-1].f_back) is not None and frame is not caller:
        frames.append(frame)
    games = [frame for frame in frames if not is_engines(str(frame.f_globals.get("__name__")))]
    return (games or frames)[-1]

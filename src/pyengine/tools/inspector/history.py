"""The inspector's rewind buffer: snapshots of a world's last few seconds.

`Inspector` calls `note` after each tick. Snapshots are spaced by their measured cost so that they take a
bounded share of the time, and the oldest are dropped to bound memory. If a snapshot fails, rewinding is
turned off and the game carries on.
"""

from __future__ import annotations

import time
import traceback
from collections import deque
from typing import TYPE_CHECKING

from pyengine.world.world import World

if TYPE_CHECKING:
    from pyengine.saves.snapshot import Snapshot

SECONDS = 10
MOST_BYTES = 64 << 20
# While the inspector is closed, and while it is open:
_MOST_ENTITIES = 2000, 100_000
_SHARES = 0.005, 0.25  # the share of the game's time that snapshots may take
_LONGEST = 0.003, 0.05  # seconds beyond which a snapshot counts as slow
_LEAST_GAPS = 0.25, 0.0  # least seconds between snapshots
_MOST_SLOW = 3  # slow snapshots in a row before giving up; a world's first is always slower
_STALL = 0.5  # one snapshot that takes more seconds than this ends the history
_RETRIES = 5.0, 1.0  # seconds before a world that could not be captured is tried again


class History:
    """One world's snapshots. `refusal`, if given, is the reason why none may be taken."""

    def __init__(self, world: World, refusal: str = "") -> None:
        self.world = world
        self.problem = self._refusal = refusal
        self.nbytes = 0
        self._snapshots: deque[Snapshot] = deque()
        self._shown: int | None = None  # index of the restored snapshot, until play resumes
        self._taken_at = -1_000_000_000
        self._cost = 0.0
        self._slow = [0, 0]
        self._failed = False

    @property
    def rewound(self) -> bool:
        """Whether there are snapshots later than the one shown."""
        return self._shown is not None and self._shown < len(self._snapshots) - 1

    def note(self, *, is_open: bool) -> None:
        """Call after a tick, to take a snapshot if one is due."""
        gap = max((_RETRIES if self._failed else _LEAST_GAPS)[is_open], self._cost / _SHARES[is_open])
        if not 0 <= self.world.tick - self._taken_at < gap * self.world.tick_rate:
            self._take(is_open)

    def move(self, steps: int) -> None:
        """Restore an earlier or a later snapshot."""
        if self._begin() and self._shown is not None:
            self._show(max(min(self._shown + steps, len(self._snapshots) - 1), 0))

    def seek(self, share: float) -> None:
        """Restore the snapshot nearest to a place on the timeline, from 0 to 1."""
        if self._begin():
            tick = self._snapshots[-1].tick - (1 - share) * SECONDS * self.world.tick_rate
            ticks = [snapshot.tick for snapshot in self._snapshots]
            self._show(min(range(len(ticks)), key=lambda index: abs(ticks[index] - tick)))

    def shares(self) -> tuple[float, float]:
        """The timeline positions, from 0 to 1, of the oldest snapshot and of the present."""
        now, span = self.world.tick, SECONDS * self.world.tick_rate
        first, last = (self._snapshots[0].tick, self._snapshots[-1].tick) if self._snapshots else (now, now)
        earliest, present = (min(max(1 - (max(last, now) - tick) / span, 0), 1) for tick in (first, now))
        return earliest, present

    def resume(self) -> None:
        """Call before a tick, to discard the snapshots later than the one shown."""
        if self._shown is not None:
            self._drop_after(self.world.tick)
            self._shown = None

    def _begin(self) -> bool:
        """Snapshot the present before rewinding. False if rewinding is impossible."""
        if self._shown is None:
            if not self._take(True):
                return False
            self._shown = len(self._snapshots) - 1
        return True

    def _show(self, index: int) -> None:
        if index != self._shown:
            self._shown = index
            try:
                self.world.restore(self._snapshots[index])
            except Exception as error:  # from a handler of Restored, most likely
                traceback.print_exception(error)
                self._give_up(f"going back raised {type(error).__name__}: {error}")

    def _take(self, is_open: bool) -> bool:
        world = self.world
        if self._refusal:
            return False
        if len(world) > _MOST_ENTITIES[is_open] or self._slow[is_open] >= _MOST_SLOW:
            if is_open:
                self._give_up(f"this world is too large to copy as it runs ({len(world):,} entities)")
            return False
        self._taken_at, began = world.tick, time.thread_time()
        try:
            snapshot = world.snapshot()
        except Exception as error:  # the game did not ask for this snapshot, so must not see the error
            self._give_up(str(error).partition("; to accept")[0])
            return False
        finally:
            self._cost = time.thread_time() - began
        self._slow[is_open] = self._slow[is_open] + 1 if self._cost > _LONGEST[is_open] else 0
        if snapshot.nbytes > MOST_BYTES / 2 or self._cost > _STALL:
            self._slow = [_MOST_SLOW, _MOST_SLOW]
            return self._take(is_open)
        self._drop_after(world.tick - 1)  # the game may have restored a snapshot of its own
        self._snapshots.append(snapshot)
        self.nbytes += snapshot.nbytes
        oldest = world.tick - SECONDS * world.tick_rate
        while self.nbytes > MOST_BYTES or self._snapshots[0].tick < oldest:
            self.nbytes -= self._snapshots.popleft().nbytes
        self.problem, self._failed = "", False
        return True

    def _drop_after(self, tick: int) -> None:
        while self._snapshots and self._snapshots[-1].tick > tick:
            self.nbytes -= self._snapshots.pop().nbytes

    def _give_up(self, problem: str) -> None:
        self._snapshots.clear()
        self.problem, self.nbytes, self._shown, self._failed = problem, 0, None, True

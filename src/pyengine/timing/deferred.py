"""The actions given to `world.defer`, which the core runs after each tick."""

from collections import deque
from collections.abc import Callable, Hashable
from types import MethodType
from typing import NamedTuple, TypeAlias

from pyengine._core.ecs.schedule import Callbacks
from pyengine._core.support.errors import LimitError
from pyengine.timing.task import name_of

_MOST_CHAINED = 100_000  # after one tick, of actions that other actions deferred
_CHAINED_PER_ACTION = 4  # allowed on top of that for each action that began a chain

_Action: TypeAlias = Callable[[], object]
_Chain: TypeAlias = dict[Hashable, _Action]  # those that have run, by `_identity`


class _Entry(NamedTuple):
    action: _Action
    chain: _Chain | None  # None if it begins one
    repeats: bool = False  # whether its chain had run it already, so that it waits for a tick


class Deferred:
    """What an action defers runs after the same tick, unless that would take its chain round in a circle."""

    def __init__(self, callbacks: Callbacks) -> None:
        self.queue: deque[_Entry] = deque()
        self._callbacks = callbacks
        self._chain: _Chain | None = None  # that of the action which is running
        self._chained = 0

    def add(self, action: _Action) -> None:
        chain = self._chain
        self._chained += chain is not None
        self.queue.append(_Entry(action, chain, chain is not None and _identity(action) in chain))

    def run(self) -> None:
        """If an action raises, the rest wait for the next tick."""
        queue, later = self.queue, []
        limit = _MOST_CHAINED + _CHAINED_PER_ACTION * sum(entry.chain is None for entry in queue)
        self._chained = 0
        try:
            while queue:
                entry = queue.popleft()
                if entry.repeats:
                    later.append(_Entry(entry.action, {}))
                    continue
                self._call(entry)
                if self._chained > limit:
                    later.clear()
                    raise self._drop_chains(entry.action)
        finally:
            queue.extend(later)

    def _call(self, entry: _Entry) -> None:
        outer_chain, outer_call = self._chain, self._callbacks.enter()
        try:
            self._chain = entry.chain or {}
            self._chain[_identity(entry.action)] = entry.action
            entry.action()
        finally:
            self._chain = outer_chain
            self._callbacks.leave(outer_call)

    def _drop_chains(self, culprit: _Action) -> LimitError:
        innocent = [entry for entry in self.queue if entry.chain is None]
        self.queue.clear()
        self.queue.extend(innocent)
        return LimitError(
            f"{name_of(culprit)} is part of a chain of over {_MOST_CHAINED:,} deferred actions after one "
            "tick, which was dropped; give it a way to stop, or repeat it with world.every()"
        )


def _identity(action: _Action) -> Hashable:
    """Equal for two look-ups of one method. It uses ids, since a callable may not be hashable."""
    return (id(action.__self__), id(action.__func__)) if isinstance(action, MethodType) else id(action)

"""The state of a whole game between two ticks: every scene, their order, and any fade.

A `Snapshot` holds one world. `pe.Environment` needs more, since a future that it tries out may change scene.
As with a snapshot, nothing is copied: a restore writes into the same worlds.
"""

from collections.abc import Iterable
from copy import copy

from pyengine.world.scenes import Scenes
from pyengine.world.world import World


class StackState:
    """`others` are worlds outside the stack that the game may yet push. `call` is for messages."""

    def __init__(self, scenes: Scenes, others: Iterable[World], *, exact: bool, call: str) -> None:
        worlds = dict.fromkeys([*scenes._worlds, scenes._latest, *scenes._leaving, *others])
        self._states = [_WorldState(world, exact, call) for world in worlds]
        self._scenes = scenes
        self._order, self._latest, self._fade = dict(scenes._worlds), scenes._latest, copy(scenes._fade)
        self._keys = dict(scenes._virtual_keys._held)

    def restore(self) -> None:
        scenes, latest = self._scenes, self._latest
        if scenes._latest is not latest:
            latest.audio._take_over(scenes._latest.audio)
        scenes._worlds, scenes._latest, scenes._fade = dict(self._order), latest, copy(self._fade)
        scenes._virtual_keys._top, scenes._virtual_keys._held = latest, dict(self._keys)
        for state in self._states:
            state.restore()


class _WorldState:
    """A snapshot, and what one leaves out."""

    def __init__(self, world: World, exact: bool, call: str) -> None:
        if exact:
            world._snapshotter.check_exact(call)
        self._world, self._snapshot = world, world.snapshot(exact=exact)
        self._scenes, self._outcome, self._outcome_then = world._scenes, world._outcome, copy(world._outcome)
        self._withheld = frozenset(world.input._withheld)
        self._deferred = [entry._replace(chain=copy(entry.chain)) for entry in world._deferred.queue]

    def restore(self) -> None:
        world = self._world
        world._scenes, world._outcome = self._scenes, self._outcome
        if self._outcome is not None and (then := self._outcome_then) is not None:
            self._outcome.ended, self._outcome.result = then.ended, then.result
        world._deferred.queue.clear()
        world._deferred.queue.extend(entry._replace(chain=copy(entry.chain)) for entry in self._deferred)
        world.restore(self._snapshot)
        world.input._withheld = set(self._withheld)

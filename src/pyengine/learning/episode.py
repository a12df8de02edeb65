"""One episode of a `pe.Environment`: a stack of scenes that goes the same way for a seed and its input.

The environment installs it around all the game's code, as a replay installs its `Player`. So files load in no
time, devices are ignored, and a world with no seed gets one from the episode's. It can also write what
happened as an ordinary recording.
"""

from __future__ import annotations

import os
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Never, TypeAlias

from pyengine._core.support.errors import SaveError
from pyengine.ecs.determinism import Determinism, current
from pyengine.ecs.quit import Quit
from pyengine.input.actions import BY_NAME
from pyengine.input.input import Event, Input
from pyengine.recordings import hash_seed
from pyengine.recordings.destination import Destination
from pyengine.recordings.format import CONTAINER, LONGEST_TEXT, Opening, encode, is_readable, platform
from pyengine.recordings.recorder import checksum_of
from pyengine.resources.resource import Load
from pyengine.world.reachability import reachable
from pyengine.world.stack_state import StackState
from pyengine.world.world import World

_Lines: TypeAlias = "tuple[()] | tuple[_Lines, bytes]"  # linked, so that saved states share their past


class Episode(Determinism):
    """`actions` are the agent's. They stay held through a change of scene, as a player's keys do."""

    def __init__(self, world: World, seed: int, actions: Iterable[str]) -> None:
        super().__init__(str(seed), CONTAINER.version)
        self.scenes, self.top = world.scenes, world
        self.steps = 0
        self.has_quit = False
        self.is_acting = False  # whether a press is the agent's, and not the game's own
        self.lines: _Lines | None = None  # None unless it is being recorded
        self.checksums: list[str | None] = []  # of the ticks of the latest step, if so
        self._actions = tuple(actions)
        self._worlds: list[weakref.ref[World]] = []  # those that the game may still use
        self._inherited: list[Load] = []
        self.note_world(world)

    def take_files_of(self, last: Episode) -> None:
        """The files that it ended with are not read again, unless they have changed."""
        self.top._resources.cache.share_with(last.top._resources.cache)
        self.top._parts_cache.share_with(last.top._parts_cache)
        self._inherited = [*last.top._resources.cache.loads(), *last.top._parts_cache.loads()]

    @contextmanager
    def running(self) -> Iterator[None]:
        """Around any of the game's code."""
        token = current.set(self)
        try:
            yield
        finally:
            current.reset(token)

    def tick(self) -> World:
        """Run one tick, and give the world that is then on top."""
        world = self.follow()
        self.begin_tick()
        if self.lines is None:
            self.scenes.step()
        else:
            self.checksums.append(None)
            try:
                self.scenes.step()
                self.checksums[-1] = checksum_of(world, self.version)
            finally:  # a tick that raises is kept, so that the replay raises too
                self.note(("tick", self.checksums[-1]))
        return self.follow()

    def follow(self) -> World:
        """Catch up with a change of scene, and give the top world."""
        old, new = self.top, self.scenes._latest
        if new is not old:
            held = self._release(old)
            self.top = new
            self.note_world(new)  # which may have been made outside the episode
            self.note(("top",))
            self._release(new)
            for action, player, value in held:
                self.note(event := ("held", action, player, value))
                new.input._feed(event)
        return new

    def _release(self, world: World) -> list[tuple[str, int, float]]:
        """Let go of the agent's actions in one world, and give those that were pushed."""
        states = world.input._states
        held = [
            (action, player, value)
            for action in self._actions
            if action in states
            for (key, player), value in states[action].sources.items()
            if key == BY_NAME
        ]
        for action, player, _ in held:
            self.note(event := ("action", action, player, 0.0))
            world.input._simulate(event)
        return held

    def hear(self, actions: Input, event: Event) -> None:
        """Ignore the real devices."""

    def withholds(self, load: Load, name: str) -> bool:
        return False

    def note_press(self, actions: Input, event: Event) -> None:
        if self.is_acting and event[0] == "action" and actions is self.top.input:
            self.note(event)

    def note_world(self, world: World) -> None:
        if not self.is_unrecorded and weakref.ref(world) not in self._worlds:
            self._worlds = [*(known for known in self._worlds if known() is not None), weakref.ref(world)]
            world.subscribe(Quit, lambda _: setattr(self, "has_quit", True))

    def capture(self, held: list[object], fence: list[object], *, exact: bool) -> tuple[Any, ...]:
        """Its state. `held` may lead to worlds outside the stack; the search for them stops at `fence`."""
        scenes = self.scenes
        stack = [*scenes._worlds, scenes._latest, *scenes._leaving]
        others = [world for known in self._worlds if (world := known()) is not None and world not in stack]
        if others:
            others = reachable(others, [*stack, *held], [self, scenes, *fence])
            self._worlds = [weakref.ref(world) for world in dict.fromkeys(stack + others)]
        state = StackState(scenes, others, exact=exact, call="clone_state")
        counts = self.steps, self.ticks, self._unseeded
        return state, self.top, tuple(self._worlds), counts, self.has_quit, self.lines

    def restore(self, captured: tuple[Any, ...]) -> None:
        state, self.top, worlds, counts, self.has_quit, self.lines = captured
        self._worlds = list(worlds)
        self.steps, self.ticks, self._unseeded = counts
        state.restore()

    def begin_recording(self, name: str, seed: int, options: dict[str, Any]) -> None:
        self.lines = ()
        self.note(("start", self.chance, name[:LONGEST_TEXT], platform()))
        if (hashes := hash_seed.current()) is not None:
            self.note(("hashes", hashes))
        self.note(("episode", seed, options))
        self.note(("game", *Opening(seed, self.top.tick_rate, *self.top._screen_size, True)))
        self.note(("top",))

    def note(self, line: Event) -> None:
        if self.lines is not None:
            if not is_readable(line):
                raise SaveError(f"cannot record {line!r:.200}: a line is up to 16 kB of JSON; use plain data")
            self.lines = self.lines, encode(line)

    def save(self, path: str | os.PathLike[str]) -> None:
        lines, rest = [], self.lines
        while rest:
            rest, line = rest
            lines.append(line)
        Destination(path).write(lambda: b"".join(reversed(lines)))

    def __reduce__(self) -> Never:
        raise TypeError(
            "an environment cannot be copied or pickled during an episode; to try out moves, use its "
            "clone_state() and restore_state(), and for another process, make it there"
        )

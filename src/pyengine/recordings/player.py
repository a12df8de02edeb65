"""Playing a recording back, and noticing when the game no longer does what it did.

`replay` and `--replay` install a `Player`. It ignores the real devices, feeds the recorded input and resource
loads before each tick, and then compares the world's checksum with the recorded one, where there is one.
"""

import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Never

from pyengine._core.support.errors import ArgumentError, BadValueError, EngineError, reject_keywords
from pyengine.ecs.determinism import Determinism
from pyengine.input.input import Event, Input
from pyengine.recordings import hash_seed, second_process
from pyengine.recordings.format import FILE_LINES, Opening, Recording, platform
from pyengine.recordings.recorder import checksum_of
from pyengine.recordings.scratch import scratch_files
from pyengine.recordings.second_process import Request
from pyengine.resources.paths import default_folder, portable_path
from pyengine.resources.resource import Load
from pyengine.world.world import World


class DivergenceError(EngineError):
    """A replay is no longer the game that was recorded."""

    tick: int = 0
    """The first tick that differs, counting the run's first as 1."""


class Player(Determinism):
    """Replays a recording. `name` is the running script's, if known, for the divergence message."""

    def __init__(
        self, recording: Recording, *, check: bool, game_folder: str, name: str | None = None
    ) -> None:
        super().__init__(recording.chance, recording.version)
        self.recording = recording
        self.next_seed = None if recording.episode is None else recording.episode[0]
        self.check = check
        self.compares = check  # whether to look for the first difference, even if it is no error
        self.first_difference: int | None = None
        self._game_folder = game_folder
        self.divergence: DivergenceError | None = None
        self._lines = recording.lines()
        next(self._lines)
        self._headless = False
        self._listener: Input | None = None
        self._hints: list[str] = []
        if name is not None and name != recording.name:
            self._hints.append(f"it was recorded from {recording.name!r}, and this is {name!r}")
        if recording.platform != platform():
            self._hints.append(f"it was recorded with {recording.platform!r}, and this is {platform()!r}")

    @contextmanager
    def installed(self) -> Iterator[None]:
        """The block also has the recording's files in place of the watcher's."""
        with scratch_files(self.recording, self._game_folder), super().installed():
            yield

    def open(self, world: World, size: tuple[int, int], headless: bool) -> None:
        """Match a new game against the next recorded one."""
        line = self._feed(world)
        if line[0] != "game":
            raise self.diverge(self.ticks + 1, "the script makes a new game, where the recorded one went on")
        opening = Opening(*line[1:])
        self._headless = opening.headless
        self.next_seed = None
        was_given = world._seed is None and self.recording.episode is not None
        if opening.seed is not None and opening.seed != world._seed and not was_given:
            self._hints.append(f"the world's seed was {opening.seed!r}, and is now {world._seed!r}")

    def tick(self, world: World, step: Callable[[], None]) -> None:
        """Feed the world the next tick's recorded input, run `step`, and compare checksums."""
        line = self._feed(world)
        self.begin_tick()
        if line[0] != "tick":
            raise self.diverge(self.ticks, "the game goes on, where the recorded one had ended")
        self.collect()
        if self._headless:
            world.wait_for_resources()
        step()
        if self.compares and line[1] is not None and line[1] != checksum_of(world, self.version):
            self.first_difference, self.compares = self.ticks, False
            if self.check:
                raise self.diverge(self.ticks, "the world is not as it was")

    def finish(self, ticks: int) -> None:
        """Call when the game ends: raises if it diverged, or ran fewer than `ticks` ticks."""
        if self.divergence is not None:  # it was raised earlier, but the game caught it
            raise self.divergence
        if self.check and self.ticks < ticks:
            raise self.diverge(self.ticks + 1, "the game has ended, where the recorded one went on")

    def diverge(self, tick: int, how: str) -> DivergenceError:
        if self.divergence is None:
            usual = "the game has changed, or it reads a clock, a file or the order of a set"
            if self.recording.hash_seed not in (None, hash_seed.current()):
                usual += f"; if the last, run Python with PYTHONHASHSEED={self.recording.hash_seed}"
            self.divergence = DivergenceError(
                f"the replay of '{self.recording.path}' diverges at tick {tick:,} of "
                f"{self.recording.ticks:,}: {how}; {'; '.join(self._hints) or usual}"
            )
            self.divergence.tick = tick
        return self.divergence

    def hear(self, actions: Input, event: Event) -> None:
        """Ignore input from the real devices."""

    def withholds(self, load: Load, name: str) -> bool:
        return name in self.recording.loads  # an unrecorded load has no "ready" line to wait for

    def _feed(self, world: World) -> Event:
        """Apply the lines up to the next "game" or "tick" line, and return that line."""
        for line in self._lines:
            if line[0] in ("game", "tick"):
                return line
            if line[0] == "ready":
                self.admit(line[1])
            elif line[0] == "fullscreen":
                world.window.fullscreen = True
            elif line[0] == "top":
                self._listener = world.input
            elif line[0] == "action":
                (self._listener or world.input)._simulate(line)
            elif line[0] not in ("load", "hashes", "episode", "step", *FILE_LINES):
                (self._listener or world.input)._feed(line)
        return ("end",)


def replay(
    path: str | os.PathLike[str],
    setup: Callable[[World], object],
    *,
    check: bool = True,
    ticks: int | None = None,
    compile: bool = True,
    assets: str | os.PathLike[str] | None = None,
    **unknown: Never,
) -> World:
    """Play a recording of the game that `setup` builds, at full speed and with no drawing. Returns the world.

    Raises `DivergenceError` at the first tick that differs, unless `check` is false, and `SaveError` for a
    bad file. `ticks` stops it early. `assets` is taken from the folder of the file that defines `setup`.
    The game sees the player's saves and settings as they were when it was recorded, and changes none here.
    """
    reject_keywords("replay()", unknown, ("check", "ticks", "compile", "assets"))
    if not callable(setup):
        raise ArgumentError(f"replay() takes a recording, then a function of the world, not {setup!r}")
    if ticks is not None and (not isinstance(ticks, int) or ticks < 0):
        raise BadValueError(f"ticks is a whole number, 0 or more, or None for them all, not {ticks!r}")
    if second_process.is_serving:  # the script that defines `setup` calls this as it is imported
        raise SystemExit(1)
    home = folder_of(setup)
    folder = os.path.join(home, portable_path(assets or "", "replay(assets=...)"))
    recording = Recording(path)
    last = recording.ticks if ticks is None else min(ticks, recording.ticks)
    request = Request(os.path.abspath(recording.path), setup, last, bool(compile), folder, home)
    player = Player(recording, check=bool(check), game_folder=home)
    if recording.hash_seed in (None, hash_seed.current()):
        return _play(player, request)
    return _play_under_another_seed(player, request)


def serve() -> None:
    """What the second process runs."""

    def play(request: Request) -> World | None:
        try:
            return _play(
                Player(Recording(request.path), check=True, game_folder=request.game_folder), request
            )
        except DivergenceError:
            return None

    second_process.answer(play)


def _play_under_another_seed(player: Player, request: Request) -> World:
    """Most games do not mind. If this one goes differently, a process with the right seed takes over."""
    assert player.recording.hash_seed is not None
    player.compares = True
    outcome: World | Exception
    try:
        outcome = _play(player, request)
    except Exception as error:
        outcome = error
    tick = player.first_difference
    if tick is None and (isinstance(outcome, Exception) or player.ticks < request.ticks):
        tick = player.ticks + isinstance(outcome, World | DivergenceError)
    if tick is not None:
        world = second_process.replay_with_seed(request, player.recording.hash_seed, tick=tick, here=outcome)
        outcome = outcome if world is None else world
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _play(player: Player, request: Request) -> World:
    opening = player.recording.opening
    with player.installed():
        world = World(
            opening.seed, tick_rate=opening.tick_rate, compile=request.compile, assets=request.assets
        )
        world._screen_size = opening.width, opening.height
        scenes = world.scenes
        player.open(world, world._screen_size, True)
        request.setup(world)
        while player.ticks < request.ticks and scenes._is_playing:
            player.tick(scenes._latest, scenes.step)
    player.finish(request.ticks)
    return world


def folder_of(setup: object) -> str:
    while hasattr(setup, "func"):  # a partial
        setup = setup.func
    file = getattr(inspect.getmodule(setup), "__file__", None)
    return os.path.dirname(os.path.realpath(file)) if file else default_folder()

"""`--record` and `--replay`, for any command that launches a game."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pyengine._core.support.errors import BadValueError
from pyengine.app.launch import Launch, Tool

if TYPE_CHECKING:
    from pyengine.app.game import Game
    from pyengine.recordings.player import Player
    from pyengine.recordings.recorder import Recorder


def add_recording_options(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--record", metavar="FILE", help="keep all input, so that the game can be replayed")
    either.add_argument("--replay", metavar="FILE", help="play a recording, and report any divergence")
    parser.add_argument(
        "--no-check", action="store_true", help="replay the input though the game has changed"
    )


def settle_hash_seed(options: argparse.Namespace) -> None:
    """Start the command again if need be, so that sets have one order in a recording and its replays."""
    from pyengine.recordings import hash_seed

    if getattr(options, "record", None) is not None and hash_seed.current() is None:
        hash_seed.restart_with(hash_seed.USUAL)
    elif getattr(options, "replay", None) is not None:
        from pyengine.recordings.format import Recording

        if (seed := Recording(options.replay).hash_seed) is not None:
            hash_seed.restart_with(seed)


@contextmanager
def recorded(options: argparse.Namespace, launch: Launch, name: str, folder: str) -> Iterator[None]:
    """Record or replay the games of the block, as the options say. `folder` is the game's own."""
    if options.no_check and options.replay is None:
        raise BadValueError("--no-check is for a replay; give --replay FILE too")
    _check_distinct(options)
    if options.record is not None:
        from pyengine.recordings.recorder import Recorder

        recorder = Recorder(options.record, name, folder)
        launch.tools.append(_RecordingTool(recorder, launch))
        with recorder.installed():
            yield
    elif options.replay is not None:
        from pyengine.recordings.format import Recording
        from pyengine.recordings.player import Player

        player = Player(Recording(options.replay), check=not options.no_check, game_folder=folder, name=name)
        length = player.recording.ticks
        launch.ticks = length if launch.ticks is None else min(launch.ticks, length)
        launch.tools.append(_ReplayTool(player, launch))
        with player.installed():
            yield
        player.finish(0 if launch.interrupted else launch.ticks)
        print(_report(player), file=sys.stderr)
    else:
        yield


def _check_distinct(options: argparse.Namespace) -> None:
    """Refuse a screenshot that would replace the recording."""
    recording = options.record or options.replay
    if (
        recording
        and options.screenshot
        and os.path.realpath(recording) == os.path.realpath(options.screenshot)
    ):
        raise BadValueError(f"the screenshot would replace the recording '{recording}'; name another file")


class _RecordingTool(Tool):
    def __init__(self, head: Recorder | Player, launch: Launch) -> None:
        self._driver = head
        self._launch = launch

    def open(self, game: Game) -> None:
        self._launch.paced = True
        self._driver.open(game.world, game.size, game._platform.is_headless)

    def tick(self, game: Game, step: Callable[[], None]) -> None:
        game._sync_scenes()  # input sent to a new top world must be recorded before the tick
        self._driver.tick(game.world, step)


class _ReplayTool(_RecordingTool):
    def frame(self, game: Game) -> None:
        game._platform.release_mouse()  # or a game with mouse look would trap the viewer's pointer


def _report(player: Player) -> str:
    ticks = f"replayed {player.ticks:,} of {player.recording.ticks:,} ticks"
    return f"{ticks} with no divergence" if player.check else f"{ticks}, unchecked"

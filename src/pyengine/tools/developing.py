"""The tools that `run` and `demo` add to a game: the inspector, and reloading."""

import argparse
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from pyengine._core.support.errors import BadValueError
from pyengine.app.launch import Launch


def add_inspector(options: argparse.Namespace, launch: Launch) -> None:
    """Add the inspector as the outermost tool, so that the others never see a tick that it pauses."""
    from pyengine.tools.inspector.tool import Inspector

    flag = _recording_flag(options)
    launch.tools.insert(0, Inspector(f"{flag} needs every tick to run once" if flag else ""))


def check_reload(options: argparse.Namespace) -> None:
    """Refuse --reload with a recording option. Call before any file is opened or written."""
    if options.reload and (flag := _recording_flag(options)):
        raise BadValueError(f"--reload cannot go with {flag}, since a recording holds no edits; drop one")


def play_reloading(script: Path, launch: Launch, play: Callable[[], None]) -> None:
    """Call `play`, and again after each save for as long as it fails before its first tick."""
    from pyengine.render.device import DisplayError
    from pyengine.tools.reload.tool import Reloader
    from pyengine.tools.reload.watcher import Watcher

    with closing(Watcher()) as watcher:
        launch.tools.append(reloader := Reloader(script, watcher))
        while True:
            try:
                with reloader.starting():
                    return play()
            except Exception as error:
                if launch.ticks_run or isinstance(error, DisplayError):
                    raise
                launch.reset_after_failure(error)
                reloader.wait_for_fix(error)


def _recording_flag(options: argparse.Namespace) -> str:
    return next((f"--{name}" for name in ("record", "replay") if getattr(options, name, None)), "")

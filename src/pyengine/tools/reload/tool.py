"""Hot reload in a game's loop: applying saved files, and pausing the game while there is an error."""

import math
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pyengine._core.support.errors import EngineError
from pyengine.app.game import Game
from pyengine.app.launch import Tool
from pyengine.backends.desktop import WindowPlatform
from pyengine.backends.sdl.pen import Pen
from pyengine.resources.resource import ResourceError
from pyengine.resources.usage import files_used
from pyengine.tilemap.tiled.element import MapError
from pyengine.tools.reload import instances, notices
from pyengine.tools.reload.classes import NeedsRestart
from pyengine.tools.reload.project import Project, is_game_file
from pyengine.tools.reload.watcher import Watcher
from pyengine.world.world import World

_BRIEF, _LONG = 2.0, 10.0  # seconds that a notice stays
_ENGINE = f"{Path(__file__).parents[2]}{os.sep}"
_SCAN_INTERVAL = 0.5  # seconds between scans for files that the game has begun to use
_PAUSED_WAIT = 0.05  # seconds that a paused headless game waits for a save, each frame


class Reloader(Tool):
    """Watches a script's folder, and the folder of any file of the game's that lies outside it."""

    def __init__(self, script: Path, watcher: Watcher) -> None:
        self.problem = ""  # the traceback that has paused the game
        self.watcher = watcher
        self._project = Project(script.parent)
        self._notice: tuple[str, list[str], float] = "", [], 0.0  # title, notes and expiry time
        self._applying = False
        self._drawable = True
        self._files: set[Path] = set()  # the watched files, by the paths that the game uses
        self._used: set[Path] = set()  # every file that a resource or a map has asked for
        self._script = script
        self._surveyed_at = -math.inf
        self.watcher.watch(self._project.folder, deep=True)

    @contextmanager
    def starting(self) -> Iterator[None]:
        """Run the script inside this block, so that what it imports and loads is known."""
        self._project.sources.keep(self._script)
        with self._project.sources.installed(), files_used() as self._used:
            yield

    def wait_for_fix(self, error: Exception) -> None:
        """After a start that failed, block until it is worth trying again."""
        report = describe(error)
        self._project.survey()
        self._watch_files([])
        # Other files that changed during the start may be the game's own writing.
        early = filter(is_game_file, self.watcher.flush())
        is_saved = any(file.suffix == ".py" or file.name in report for file in early)
        print(
            report,
            "The game could not start; save a file to try again.",
            sep="\n",
            file=sys.stderr,
            flush=True,
        )
        while not is_saved:
            is_saved = any(self._may_fix(file, report) for file in self.watcher.saved(wait=_PAUSED_WAIT))
        self._project.forget()
        self.problem, self._drawable = "", True

    def _may_fix(self, file: Path, report: str) -> bool:
        is_named = file.name in report or self._project.sources.mention(file.name)
        return is_named or is_game_file(file) or file in self._files or file.suffix.lower() == ".json"

    def _watch_files(self, worlds: list[World]) -> None:
        used = {file for file in self._used.copy() - self._files if file.is_absolute()}
        for file in (used | self._project.files(worlds)) - self._files:
            self._files.add(file)
            self.watcher.watch(file, deep=False)
            if not file.is_relative_to(self._project.folder):
                self.watcher.watch(file.parent, deep=False)  # where a missing file is likely to appear

    def open(self, game: Game) -> None:
        if self._applying:
            raise NeedsRestart("this line would start another game; undo the edit, or restart")
        self._project.survey()

    def frame(self, game: Game) -> None:
        self._project.survey()
        if time.monotonic() - self._surveyed_at > _SCAN_INTERVAL:
            self._surveyed_at = time.monotonic()
            self._watch_files(list(game._scenes))
        held_unseen = self.problem and not isinstance(game._platform, WindowPlatform)
        if files := self.watcher.saved(wait=_PAUSED_WAIT if held_unseen else 0.0):
            self.apply(game, files)

    def apply(self, game: Game, files: set[Path]) -> None:
        """Reload these files if any is the game's, and resume the game if that succeeds."""
        project = self._project
        shaders = game._platform.device.shaders
        reread = [] if shaders is None else shaders.reload(files)
        is_known = bool(reread) or any(file in self._files or file.name in self.problem for file in files)
        if not is_known and not project.concerns(files, list(game._scenes)):
            return
        self._applying = True
        try:
            project.apply(files, list(game._scenes))
            if self.problem:
                instances.retry_waiting()
                self.problem = ""
        except (Exception, SystemExit) as error:
            self._hold(error)
            self._drawable = self._drawable and isinstance(error, SyntaxError | ResourceError | MapError)
            return
        finally:
            self._applying = False
            for tool in game._launch.tools if project.applied else ():
                tool.changed(game)
        self._drawable = True
        project.applied += [file.name for file in reread]
        if project.applied:
            title, notes, project.notes = f"Reloaded {', '.join(project.applied)}", project.notes, []
            self._notice = title, notes, time.monotonic() + (_LONG if notes else _BRIEF)
            print(title, *notes, sep="\n  ", file=sys.stderr, flush=True)

    def tick(self, game: Game, step: Callable[[], None]) -> None:
        if not self.problem:
            try:
                step()
            except Exception as error:
                self._hold(error)

    def render(self, game: Game, draw: Callable[[], None]) -> None:
        if self.problem:
            game._stage.stop_interpolating()
        if self._drawable:
            try:
                draw()
            except Exception as error:
                self._drawable = False
                if not self.problem:
                    self._hold(error)

    def draw(self, game: Game) -> None:
        shaders = game._platform.device.shaders
        for report in dict.fromkeys(map(str, () if shaders is None else shaders.take_problems())):
            title = "The shader has an error, so its last good version stays"
            self._notice = title, report.splitlines(), math.inf
            print(title, report, sep=":\n  ", file=sys.stderr, flush=True)
        if isinstance(game._platform, WindowPlatform):
            if self.problem:
                notices.show_problem(Pen.of(game._platform.window), self.problem)
            elif time.monotonic() < self._notice[2]:
                notices.show_notice(Pen.of(game._platform.window), *self._notice[:2])

    def _hold(self, error: BaseException) -> None:
        report = describe(error)
        if report != self.problem:
            print(
                report, "The game is paused; save a file to resume it.", sep="\n", file=sys.stderr, flush=True
            )
        self.problem = report


def describe(error: BaseException) -> str:
    """An error's traceback, without the engine's frames unless the fault may be the engine's."""
    if isinstance(error, NeedsRestart):
        return str(error)
    report = traceback.TracebackException.from_exception(error)
    own = [frame for frame in report.stack if not _is_engines(frame.filename)]
    if own or isinstance(error, EngineError | SyntaxError):
        report.stack = traceback.StackSummary.from_list(own)
    return "".join(report.format()).rstrip()


def _is_engines(filename: str) -> bool:
    return filename.endswith((".pyx", ".pxd")) or filename.startswith((_ENGINE, "<frozen importlib"))

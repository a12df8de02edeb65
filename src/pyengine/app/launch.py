"""Command-line options and tools, applied to every game that a script makes, with no change to the script."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import ExitStack
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pyengine._core.support.errors import BadValueError
from pyengine.app.pictures import write_picture
from pyengine.backends.platform import check_destination
from pyengine.ecs.determinism import unrecorded
from pyengine.resources.usage import files_used, is_among

if TYPE_CHECKING:
    from pyengine.app.game import Game

current: ContextVar[Launch | None] = ContextVar("launch", default=None)


class Tool:
    """Something that watches or steers a game's loop. A subclass overrides what it needs."""

    def open(self, game: Game) -> None:
        """The game has been made. Under `pe.run`, `setup` comes next."""

    def hear(self, game: Game, event: Any) -> bool:
        """Called for each SDL event of the game's window. Return True to hide the event from the game."""
        return False

    def frame(self, game: Game) -> None:
        """The devices have been read; this frame's ticks, if any are due, come next."""

    def tick(self, game: Game, step: Callable[[], None]) -> None:
        """A tick is due, and `step()` runs it. A tick that a tool skips is not counted."""
        step()

    def render(self, game: Game, draw: Callable[[], None]) -> None:
        """A frame is due, and `draw()` draws the worlds on it."""
        draw()

    def draw(self, game: Game) -> None:
        """The frame has been drawn, and is about to be shown. A screenshot is drawn without this."""

    def changed(self, game: Game) -> None:
        """Another tool has reloaded the game's code or files, so earlier snapshots are no longer valid."""

    def close(self, game: Game) -> None:
        """The game is about to close, whether it ended or raised."""


@dataclass
class Launch:
    """Options for every `Game` that this thread makes inside `with launch:`. The first tool is outermost.

    `ticks` counts those of all the games. When they have run, the game stops `running`, and a script that
    goes on to another tick or another game gets a `SystemExit`.
    """

    headless: bool = False
    ticks: int | None = None
    screenshot: str | os.PathLike[str] | None = None
    tools: list[Tool] = field(default_factory=list)
    backend: str | None = None
    games_made: int = field(default=0, init=False)
    ticks_run: int = field(default=0, init=False)
    paced: bool = field(default=False, init=False)  # a tool decides when the game waits for resources
    interrupted: bool = field(default=False, init=False)  # by the window's close button, or Ctrl-C
    _games: list[Game] = field(default_factory=list, init=False)
    _picture: bytes | None = field(default=None, init=False)  # the last game's screenshot
    _used: set[Path] = field(default_factory=set, init=False)  # the files that it must not replace
    _folders: set[str] = field(default_factory=set, init=False)  # the games' asset folders
    _owned: ExitStack = field(default_factory=ExitStack, init=False)

    def __enter__(self) -> Self:
        if self.screenshot is not None:
            self.screenshot = check_destination(self.screenshot).absolute()  # a script may change folder
            self._used = self._owned.enter_context(files_used())
        self._token = current.set(self)
        return self

    def __exit__(self, *exception: object) -> None:
        current.reset(self._token)
        with self._owned:
            for game in self._games[::-1]:  # the games that the script left open
                game.__exit__(*exception)
        # Only now is it known which files the games use, and the script cannot swallow a failure.
        if self.screenshot is not None and self._picture is not None:
            self._save_screenshot(Path(self.screenshot), self._picture)

    def _save_screenshot(self, file: Path, picture: bytes) -> None:
        if is_among(file, (Path(folder, used) for folder in self._folders for used in self._used)):
            raise BadValueError(
                f"cannot save the screenshot as '{file}', which the game uses; name another file"
            )
        write_picture(file, picture)

    def reset_after_failure(self, error: Exception) -> None:
        """Close the games of a script that has failed, and is to run again."""
        for game in self._games[::-1]:
            game.__exit__(error)
        self.games_made = 0

    @property
    def spent(self) -> bool:
        return self.ticks is not None and self.ticks_run >= self.ticks

    def open(self, game: Game) -> None:
        if self.spent and self.games_made:
            raise SystemExit(0)
        self.games_made += 1
        if current.get() is self:
            self._games.append(game)
        with unrecorded():
            for tool in self.tools:
                tool.open(game)

    def hear(self, game: Game, event: Any) -> bool:
        return any(tool.hear(game, event) for tool in self.tools)

    def tick(self, game: Game, step: Callable[[], None]) -> None:
        if self.spent:
            raise SystemExit(0)

        def counted() -> None:
            self.ticks_run += 1
            step()

        run: Callable[[], None] = counted
        for tool in reversed(self.tools):
            run = partial(tool.tick, game, run)
        run()

    def render(self, game: Game, draw: Callable[[], None]) -> None:
        for tool in reversed(self.tools):
            draw = partial(tool.render, game, draw)
        draw()

    def close(self, game: Game, *, failed: bool) -> None:
        if game not in self._games:
            return
        self._games.remove(game)
        self._folders.add(game.world._resources.cache.folder)
        with ExitStack() as all_of:
            for tool in self.tools:
                all_of.callback(tool.close, game)
            self.paced = False  # so that the screenshot waits for its images
            self._picture = None
            if self.screenshot is not None and not failed:
                self._picture = game._encode_screenshot(Path(self.screenshot).suffix)

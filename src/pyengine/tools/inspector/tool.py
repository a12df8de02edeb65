"""The inspector's place in a game's loop: its keys, its clicks, and holding the ticks back."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pyengine.app.game import Game
from pyengine.app.launch import Tool
from pyengine.backends.desktop import WindowPlatform
from pyengine.backends.sdl.library import sdl2
from pyengine.tools.inspector.history import History

if TYPE_CHECKING:
    from pyengine.tools.inspector.workspace import Workspace


class Inspector(Tool):
    """While closed, the inspector only keeps history. `no_rewind`, if given, is why it must not."""

    def __init__(self, no_rewind: str = "") -> None:
        self._no_rewind = no_rewind
        self._histories: dict[Game, History] = {}
        self.workspaces: dict[Game, Workspace] = {}  # for the games in which the inspector is open

    def history(self, game: Game) -> History:
        if game not in self._histories or self._histories[game].world is not game.world:
            self._histories[game] = History(game.world, self._no_rewind)
        return self._histories[game]

    def hear(self, game: Game, event: Any) -> bool:
        if event.type == sdl2.SDL_KEYDOWN and event.key.keysym.scancode == sdl2.SDL_SCANCODE_F1:
            if not event.key.repeat:
                self._toggle(game)
            return True
        return game in self.workspaces and self.workspaces[game].hear(event)

    def frame(self, game: Game) -> None:
        if game in self.workspaces:
            self.workspaces[game].act()

    def tick(self, game: Game, step: Callable[[], None]) -> None:
        if not isinstance(game._platform, WindowPlatform):
            step()
            return
        workspace, history = self.workspaces.get(game), self.history(game)
        if workspace is not None and not workspace.lets_tick_run():
            return
        history.resume()
        tick, began = history.world.tick, time.perf_counter()
        step()
        if history.world.tick != tick:
            if workspace is not None:
                workspace.ticked(time.perf_counter() - began)
            history.note(is_open=workspace is not None)

    def render(self, game: Game, draw: Callable[[], None]) -> None:
        if game in self.workspaces:
            game._stage.stop_interpolating()  # so that the picture, the outlines and the fields agree
        draw()

    def draw(self, game: Game) -> None:
        if game in self.workspaces:
            self.workspaces[game].draw()

    def changed(self, game: Game) -> None:
        self._histories.pop(game, None)

    def close(self, game: Game) -> None:
        self._histories.pop(game, None)
        if game in self.workspaces:
            self.workspaces.pop(game).close()

    def _toggle(self, game: Game) -> None:
        if game in self.workspaces:
            self.workspaces.pop(game).close()
        else:
            from pyengine.tools.inspector.workspace import Workspace

            self.workspaces[game] = Workspace(game, lambda: self.history(game))

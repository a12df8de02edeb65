"""An environment's screen, in a window or in memory. It lasts from one episode to the next."""

import time

from pyengine.app.game import Game
from pyengine.ecs.determinism import unrecorded
from pyengine.learning.episode import Episode
from pyengine.values.color import Color
from pyengine.world.world import World

_LONGEST_CATCH_UP = 0.1  # seconds


class Viewer:
    """Its `Game` plays an empty world, which gets the keyboard and mouse, and draws an episode's scenes."""

    def __init__(self, title: str, size: tuple[int, int], background: Color, *, headless: bool) -> None:
        with unrecorded():
            self._game = Game(World(), title=title, size=size, background=background, headless=headless)
        self._due = 0.0

    def show(self, episode: Episode) -> None:
        """Draw the latest tick when it is due. Closing the window counts as Ctrl-C."""
        game, world, now = self._game, episode.top, time.perf_counter()
        game._poll_input()
        if game._launch.interrupted:
            game._launch.interrupted = False
            raise KeyboardInterrupt
        time.sleep(max(self._due - now, 0))
        tick = 1 / (world.tick_rate * world.time_scale)
        self._due = max(self._due, now - _LONGEST_CATCH_UP) + tick
        self._draw(episode)
        game._platform.play(list(episode.scenes) or [world])
        game._platform.present()

    def read(self, episode: Episode) -> tuple[bytes, tuple[int, int]]:
        """The frame as RGB, and its size."""
        self._draw(episode)
        return self._game._platform.screen.read(), self._game.size  # type: ignore[attr-defined]

    def close(self) -> None:
        self._game._stage.scenes = self._game.world.scenes  # or closing would end the episode's fade
        self._game.close()

    def _draw(self, episode: Episode) -> None:
        stage = self._game._stage
        with episode.running(), unrecorded():
            stage.scenes = episode.scenes
            stage.follow()
            stage.draw(self._game.background, patient=True)

"""The world: everything that one running game holds."""

from random import Random
from typing import Never

from pyengine._core.errors import reject_keywords
from pyengine._core.world import WorldCore
from pyengine.component import Transform
from pyengine.input import Input


class World(WorldCore):
    """Entities and the ticks that update them. It needs no window, and many can run in one process.

    `seed` seeds `random`. With `compile=False` every method runs in Python, with the same results.
    """

    def __init__(
        self, seed: int | str | None = None, *, tick_rate: float = 60, compile: bool = True, **unknown: Never
    ) -> None:
        reject_keywords("World()", unknown, ("seed", "tick_rate", "compile"))
        super().__init__(tick_rate, Transform)
        self.random = Random(seed)
        """The world's own random numbers; use these, and a seed replays the game exactly."""
        self.input = Input(self)
        """The named actions by which a player, a test or a bot plays."""
        self._screen_size = (320, 180)  # a Game sets its own

    def __repr__(self) -> str:
        return f"<World at tick {self.tick}, {len(self)} entities>"

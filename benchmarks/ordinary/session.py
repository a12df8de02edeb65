"""Playing the games on pyengine or on the stand-in, with the same seeds and the same input."""

import importlib
import importlib.util
import itertools
import random
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from benchmarks.ordinary.games.settings import HEIGHT, WIDTH

GAMES = Path(__file__).resolve().parent / "games"
GENRES = ("shooter", "platformer", "tower_defence", "roguelike", "strategy", "ecosystem", "idle", "racing")
MOVES = (("right", "up"), ("left", "up"), ("left", "down"), ("right", "up"), ("left", "up"))
DIRECTIONS, BUTTONS = ("left", "right", "up", "down"), ("jump", "select")
COPIES = itertools.count()
WARM_ROUNDS, TIMED_ROUNDS = 3, 5


class Size(NamedTuple):
    entities: int
    bursts: int  # in a round; between them the dead are replaced and the input changes
    ticks: int  # in a burst
    rehearsals: int  # how often PyPy plays all the rounds beforehand, for its JIT to settle


def behaviours() -> dict[str, str]:
    """The genre of each behaviour, by name."""
    modules = {genre: importlib.import_module(f"benchmarks.ordinary.games.{genre}") for genre in GENRES}
    return {cls.__name__: genre for genre, module in modules.items() for cls in module.CAST}


class Session:
    """One world, with its own copy of the games' modules and its own state of the `random` module.

    The games write to globals and class attributes, so two worlds cannot share their modules.
    """

    def __init__(self, engine: Any, *, compile: bool = True) -> None:
        self.engine, self.compile = engine, compile
        self.genres: dict[str, ModuleType] = {}
        self.package = f"ordinary_games_{next(COPIES)}"
        spec = importlib.util.spec_from_file_location(self.package, GAMES / "__init__.py")
        assert spec is not None
        sys.modules[self.package] = importlib.util.module_from_spec(spec)
        self.new_world()

    def new_world(self) -> None:
        """Begin with an empty world and the first seeds. The games' modules stay as they are."""
        self.world = self.engine.World(seed=1, compile=self.compile, assets=GAMES / "art")
        self.random_state = random.Random(2).getstate()
        self.moves = 0
        for action in (*DIRECTIONS, *BUTTONS, "fire"):
            self.world.input.bind(action)
        self.world.input.press("fire")

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *exception: object) -> None:
        for name in [name for name in sys.modules if name.partition(".")[0] == self.package]:
            del sys.modules[name]

    @contextmanager
    def own_random(self) -> Iterator[None]:
        outer = random.getstate()
        random.setstate(self.random_state)
        try:
            yield
        finally:
            self.random_state = random.getstate()
            random.setstate(outer)

    def load(self, genre: str) -> None:
        """Import a genre, make its scenery and wait for its images."""
        installed = sys.modules.get("pyengine", self.engine)  # PyPy has none
        sys.modules["pyengine"] = self.engine
        try:
            self.genres[genre] = importlib.import_module(f"{self.package}.{genre}")
        finally:
            sys.modules["pyengine"] = installed
        with self.own_random():
            self.genres[genre].setup(self.world)
        self.world.wait_for_resources()

    def find(self, name: str) -> Any:
        """This session's class of that name."""
        return next(vars(module)[name] for module in self.genres.values() if name in vars(module))

    def fill(self, name: str, count: int) -> None:
        """Spawn entities of a behaviour until there are `count`. Call it within `own_random`."""
        cls = self.find(name)
        make = sys.modules[cls.__module__].CAST[cls]
        for _ in range(count - len(self.world.query(cls))):
            x, y = random.uniform(0, WIDTH), random.uniform(0, HEIGHT)
            self.world.spawn(self.engine.Transform(x, y), *make(x, y))

    def steer(self) -> None:
        """Act as a player: change direction, tap the buttons and move the mouse."""
        self.moves += 1
        actions = self.world.input
        for direction in DIRECTIONS:
            (actions.press if direction in MOVES[self.moves % len(MOVES)] else actions.release)(direction)
        for button in BUTTONS:
            actions.press(button)
            actions.release(button)
        actions.mouse.move_to(float(self.moves * 170 % WIDTH), float(self.moves * 110 % HEIGHT))

    def play(self, name: str, count: int, ticks: int) -> int:
        """Replace the dead, steer, and run some ticks. Returns the CPU nanoseconds of the ticks alone."""
        with self.own_random():
            self.fill(name, count)
            self.steer()
            step = self.world.step
            start = time.process_time_ns()
            for _ in range(ticks):
                step()
            return time.process_time_ns() - start

    def play_round(self, name: str, size: Size) -> int:
        return sum(self.play(name, size.entities, size.ticks) for _ in range(size.bursts))

    def updates(self) -> int:
        """How many updates there have been. Only the stand-in counts them."""
        return sum(self.world.updates.values())

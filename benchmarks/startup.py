"""The time to import the package in a new process, and to show a first frame, beside pygame-ce's.

`import pyengine` is lazy and `import pygame` is not, so the target compares importing every public name.
"""

import os
import subprocess
import sys
import tempfile

from benchmarks.contest import Target, record

ROUNDS = 20
IMPORTS = {
    "pyengine, every name": "from pyengine import *",
    "pygame-ce, every name": "from pygame import *",
    "pyengine, lazy import alone": "import pyengine",
}
FIRST_FRAMES = {
    "pyengine": (
        "import pyengine as pe; world = pe.World(); game = pe.Game(world, size=(640, 360), scale=1); "
        "world.spawn(pe.Transform(28, 28), pe.Shape(width=16, height=16, color='red')); game.frame()"
    ),
    "pygame-ce": (
        "import pygame; pygame.init(); screen = pygame.display.set_mode((640, 360)); pygame.event.get(); "
        "screen.fill('black'); pygame.draw.rect(screen, 'red', (20, 20, 16, 16)); pygame.display.flip()"
    ),
}
PROGRAM = "from time import perf_counter; start = perf_counter(); {}; print(perf_counter() - start)"


def milliseconds(statement: str, cache: str) -> float:
    # Both get a bytecode cache, as an installed package has, whatever the environment says.
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
    environment |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    command = [sys.executable, "-c", PROGRAM.format(statement)]
    return 1000 * float(subprocess.check_output(command, env=environment).split()[-1])


def best_times(statements: dict[str, str]) -> dict[str, float]:
    best = dict.fromkeys(statements, float("inf"))
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(ROUNDS):
            for name, statement in statements.items():
                best[name] = min(best[name], milliseconds(statement, cache))
    return best


def run() -> bool:
    target = Target("pyengine, every name", "pygame-ce, every name")
    met = record("Importing, in a new process", "ms", best_times(IMPORTS), [target])
    record("Importing and showing a first frame, in a new process", "ms", best_times(FIRST_FRAMES), [])
    return met

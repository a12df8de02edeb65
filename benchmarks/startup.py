"""The time to import the package in a new process, beside pygame-ce's."""

import os
import subprocess
import sys
import tempfile

from benchmarks.contest import Target, record

ROUNDS = 20
IMPORTS = {
    "pyengine": "import pyengine",
    "pyengine, with World": "from pyengine import World",
    "pyengine, with every name and SDL": "from pyengine import *",
    "pygame-ce": "import pygame",
}
PROGRAM = "import time; start = time.perf_counter(); {}; print(time.perf_counter() - start)"


def milliseconds(statement: str, cache: str) -> float:
    # Both get a bytecode cache, as an installed package has, whatever the environment says.
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-c", PROGRAM.format(statement)]
    return 1000 * float(subprocess.check_output(command, env=environment).split()[-1])


def run() -> bool:
    best = dict.fromkeys(IMPORTS, float("inf"))
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(ROUNDS):
            for name, statement in IMPORTS.items():
                best[name] = min(best[name], milliseconds(statement, cache))
    return record("Importing, in a new process", "ms", best, [Target("pyengine", "pygame-ce")])

"""Warm PyPy as a contender: the same games on the stand-in, in a child process."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.ordinary.compare import first_difference_from
from benchmarks.ordinary.rounding import AFFECTED, round_alike
from benchmarks.ordinary.session import TIMED_ROUNDS, WARM_ROUNDS, Session, Size

ROOT = Path(__file__).resolve().parents[2]


def find_pypy() -> str | None:
    """The program that PYENGINE_PYPY names, or else `pypy3` on the PATH, or None."""
    named = os.environ.get("PYENGINE_PYPY")
    found = shutil.which(named or "pypy3")
    if named and not found:
        raise SystemExit(f"PYENGINE_PYPY is {named!r}, which is not a program; set it to the path of pypy3")
    return found and os.path.abspath(found)


def version(program: str) -> str:
    return " ".join(subprocess.check_output([program, "--version"], text=True).split())


class PyPy:
    """One behaviour in a process of its own, which starts to warm up at once."""

    def __init__(self, program: str, name: str, genre: str, size: Size) -> None:
        self.name, self.genre, self.size = name, genre, size
        command = [program, "-E", "-m", "benchmarks.ordinary.pypy_child", name, genre, json.dumps(size)]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True)
        self.send("warm up")

    def __enter__(self) -> PyPy:
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.communicate()

    def send(self, command: str) -> None:
        print(command, file=self.process.stdin, flush=True)

    def receive(self) -> Any:
        if line := self.process.stdout.readline():
            return json.loads(line)
        raise SystemExit(f"{self.name}: {self.process.args[0]} stopped with status {self.process.wait()}")

    def ask(self, command: str) -> Any:
        self.send(command)
        return self.receive()

    def wait_until_warm(self) -> None:
        """Call this once. The game is then where another side's is after its warm-up rounds."""
        self.receive()

    @contextmanager
    def on_same_core(self) -> Iterator[None]:
        """Take turns on one core, as the other sides do, so that PyPy alone does not start on an idle one."""
        if not hasattr(os, "sched_setaffinity"):  # only Linux has it
            yield
            return
        cores = os.sched_getaffinity(0)
        for process in (0, self.process.pid):
            os.sched_setaffinity(process, {max(cores)})
        try:
            yield
        finally:
            os.sched_setaffinity(0, cores)

    def time_round(self) -> float:
        """Play a round. Returns the CPU nanoseconds of an update."""
        return self.ask("time a round")

    def check(self, reference: Session) -> bool:
        """Exit if the results are wrong. Returns whether they were equal only with rounding.py's formulas."""
        difference = first_difference_from(reference, self.ask("describe"))
        replay = difference is not None and self.name in AFFECTED
        if replay:
            with Session(reference.engine) as again:
                again.load(self.genre)
                round_alike(again.genres[self.genre])
                for _ in range(WARM_ROUNDS + TIMED_ROUNDS):
                    again.play_round(self.name, self.size)
                difference = first_difference_from(again, self.ask("describe rounded alike"))
        if difference:
            raise SystemExit(f"{self.name}, {self.size.entities} entities, PyPy: {difference}")
        return replay

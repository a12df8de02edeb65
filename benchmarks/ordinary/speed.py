"""Timing one behaviour on the engine against the same source on plain objects."""

from __future__ import annotations

import gc
import math
from contextlib import ExitStack
from dataclasses import dataclass

import pyengine as pe
from benchmarks.ordinary.compare import first_difference
from benchmarks.ordinary.plain import stand_in
from benchmarks.ordinary.pypy import PyPy
from benchmarks.ordinary.session import TIMED_ROUNDS, WARM_ROUNDS, Session, Size

PLAIN, COMPILED, UNCOMPILED, PYPY = "plain Python", "pyengine", "pyengine, compile=False", "PyPy"
# PyPy's times level off after about this many rehearsals. Fewer entities need more of them.
MANY, FEW = Size(2000, bursts=1, ticks=4, rehearsals=40), Size(50, bursts=4, ticks=20, rehearsals=128)


@dataclass(frozen=True)
class Timing:
    costs: dict[str, float]  # nanoseconds an update in each side's best round
    native_share: float
    rounded_alike: bool  # whether PyPy's results were equal only with the formulas of rounding.py

    def ratio(self, side: str = COMPILED) -> float:
        return self.costs[PLAIN] / self.costs[side]


def update_counts(reference: Session, compiled: Session) -> tuple[int, int]:
    """The engine's native and Python updates so far, over the behaviour and what it has spawned."""
    classes = [compiled.find((cls.manager or cls).__name__) for cls in reference.world.schedule]
    reports = [compiled.world.explain(cls) for cls in classes]
    return sum(report.native_updates for report in reports), sum(report.python_updates for report in reports)


def measure(name: str, genre: str, size: Size, pypy_program: str | None) -> Timing:
    """Time a behaviour, and exit if any side's results are wrong."""
    import pygame  # here, so that the tests can import this package without it

    with ExitStack() as stack:
        pypy = pypy_program and stack.enter_context(PyPy(pypy_program, name, genre, size))
        sides = {PLAIN: Session(stand_in(pygame.Vector2, pygame.FRect)), COMPILED: Session(pe)}
        if size is MANY:
            sides[UNCOMPILED] = Session(pe, compile=False)
        # FRect is single precision, so results are checked against an untimed side with the engine's types.
        reference = Session(stand_in(pe.Vec2, pe.Box))
        for session in (reference, *sides.values()):
            stack.enter_context(session).load(genre)
        for _ in range(WARM_ROUNDS):
            for session in (reference, *sides.values()):
                session.play_round(name, size)
            sides[COMPILED].world.wait_for_compiler()
        if pypy:
            pypy.wait_until_warm()
            stack.enter_context(pypy.on_same_core())
        gc.collect()
        native_before, python_before = update_counts(reference, sides[COMPILED])
        costs = dict.fromkeys(sides, math.inf)
        for _ in range(TIMED_ROUNDS):  # interleaved, so that a busy moment on the machine is shared
            before = {counter: counter.updates() for counter in (reference, sides[PLAIN])}
            reference.play_round(name, size)
            for side, session in sides.items():
                spent, counter = session.play_round(name, size), session if side == PLAIN else reference
                costs[side] = min(costs[side], spent / (counter.updates() - before[counter]))
            if pypy:
                costs[PYPY] = min(costs.get(PYPY, math.inf), pypy.time_round())
        native, python = update_counts(reference, sides[COMPILED])
        native, python = native - native_before, python - python_before
        for side, session in sides.items():
            if side != PLAIN and (difference := first_difference(reference, session)):
                raise SystemExit(f"{name}, {size.entities} entities, {side}: {difference}")
        rounded_alike = bool(pypy and pypy.check(reference))
    return Timing(costs, native / (native + python), rounded_alike)

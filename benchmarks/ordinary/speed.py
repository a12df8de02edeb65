"""Timing one behaviour on the engine against the same source on plain objects."""

from __future__ import annotations

import gc
import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import pyengine as pe
from benchmarks.back_ends import INTERPRETER, MACHINE_CODE, back_end, require_machine_code
from benchmarks.ordinary.compare import first_difference
from benchmarks.ordinary.plain import stand_in
from benchmarks.ordinary.pypy import PyPy
from benchmarks.ordinary.session import TIMED_ROUNDS, WARM_ROUNDS, Session, Size

PLAIN, UNCOMPILED, PYPY = "plain Python", "pyengine, compile=False", "PyPy"
# PyPy's times level off after about this many rehearsals. Fewer entities need more of them.
MANY, FEW = Size(2000, bursts=1, ticks=4, rehearsals=40), Size(50, bursts=4, ticks=20, rehearsals=128)


@dataclass(frozen=True)
class Timing:
    costs: dict[str, float]  # nanoseconds an update in each side's best round
    native_share: float  # of the interpreter's side
    rounded_alike: bool  # whether PyPy's results were equal only with the formulas of rounding.py

    def ratio(self, side: str) -> float:
        return self.costs[PLAIN] / self.costs[side]


def update_counts(reference: Session, compiled: Session) -> tuple[int, int]:
    """The engine's native and Python updates so far, over the behaviour and what it has spawned."""
    classes = [compiled.find((cls.manager or cls).__name__) for cls in reference.world.schedule]
    reports = [compiled.world.explain(cls) for cls in classes]
    return sum(report.native_updates for report in reports), sum(report.python_updates for report in reports)


def measure(name: str, genre: str, size: Size, back_ends: Sequence[str], pypy_program: str | None) -> Timing:
    """Time a behaviour, and exit if any side's results are wrong."""
    import pygame  # here, so that the tests can import this package without it

    with ExitStack() as stack:
        pypy = pypy_program and stack.enter_context(PyPy(pypy_program, name, genre, size))
        sides = {PLAIN: Session(stand_in(pygame.Vector2, pygame.FRect))}
        sides |= {side: Session(pe) for side in back_ends}
        if size is MANY:
            sides[UNCOMPILED] = Session(pe, compile=False)
        # FRect is single precision, so results are checked against an untimed side with the engine's types.
        reference = Session(stand_in(pe.Vec2, pe.Box))
        stack.enter_context(reference).load(genre)
        for side, session in sides.items():
            with back_end(side):
                stack.enter_context(session).load(genre)

        def play(side: str) -> int:
            with back_end(side):
                spent = sides[side].play_round(name, size)
                if side in back_ends:  # a round is far shorter than a compilation, so each one starts warm
                    sides[side].world.wait_for_compiler()
            return spent

        def counts(side: str) -> tuple[int, int]:
            with back_end(side):
                return update_counts(reference, sides[side])

        for _ in range(WARM_ROUNDS):
            reference.play_round(name, size)
            for side in sides:
                play(side)
        if pypy:
            pypy.wait_until_warm()
            stack.enter_context(pypy.on_same_core())
        gc.collect()
        native_before, python_before = counts(INTERPRETER)
        costs = dict.fromkeys(sides, math.inf)
        for _ in range(TIMED_ROUNDS):  # interleaved, so that a busy moment on the machine is shared
            before = {counter: counter.updates() for counter in (reference, sides[PLAIN])}
            reference.play_round(name, size)
            for side, session in sides.items():
                spent, counter = play(side), session if side == PLAIN else reference
                costs[side] = min(costs[side], spent / (counter.updates() - before[counter]))
            if pypy:
                costs[PYPY] = min(costs.get(PYPY, math.inf), pypy.time_round())
        native, python = counts(INTERPRETER)
        native, python = native - native_before, python - python_before
        if MACHINE_CODE in sides:
            require_machine_code()
        for side, session in sides.items():
            if side != PLAIN and (difference := first_difference(reference, session)):
                raise SystemExit(f"{name}, {size.entities} entities, {side}: {difference}")
        rounded_alike = bool(pypy and pypy.check(reference))
    return Timing(costs, native / (native + python), rounded_alike)

"""Timing one behaviour on the engine against the same source on plain objects."""

import gc
import math
from contextlib import ExitStack
from dataclasses import dataclass

import pyengine as pe
from benchmarks.ordinary.compare import first_difference
from benchmarks.ordinary.plain import stand_in
from benchmarks.ordinary.session import Session

PLAIN, COMPILED, UNCOMPILED = "plain Python", "pyengine", "pyengine, compile=False"
WARM_ROUNDS, TIMED_ROUNDS = 3, 5


@dataclass(frozen=True)
class Size:
    entities: int
    bursts: int  # in a round; between them the dead are replaced and the input changes
    ticks: int  # in a burst
    uncompiled: bool  # whether to time `compile=False` too


MANY, FEW = Size(2000, 1, 4, uncompiled=True), Size(50, 4, 20, uncompiled=False)


@dataclass(frozen=True)
class Timing:
    costs: dict[str, float]  # nanoseconds an update in each side's best round
    native_share: float

    def ratio(self, side: str = COMPILED) -> float:
        return self.costs[PLAIN] / self.costs[side]


def update_counts(reference: Session, compiled: Session) -> tuple[int, int]:
    """The engine's native and Python updates so far, over the behaviour and what it has spawned."""
    classes = [compiled.find((cls.manager or cls).__name__) for cls in reference.world.schedule]
    reports = [compiled.world.explain(cls) for cls in classes]
    return sum(report.native_updates for report in reports), sum(report.python_updates for report in reports)


def measure(name: str, genre: str, size: Size) -> Timing:
    """Time a behaviour, and exit if the engine's results are wrong."""
    import pygame  # here, so that the tests can import this package without it

    with ExitStack() as stack:
        sides = {PLAIN: Session(stand_in(pygame.Vector2, pygame.FRect)), COMPILED: Session(pe)}
        if size.uncompiled:
            sides[UNCOMPILED] = Session(pe, compile=False)
        # FRect is single precision, so results are checked against an untimed side with the engine's types.
        reference = Session(stand_in(pe.Vec2, pe.Box))
        for session in (reference, *sides.values()):
            stack.enter_context(session).load(genre)

        def play(session: Session) -> int:
            return sum(session.play(name, size.entities, size.ticks) for _ in range(size.bursts))

        for _ in range(WARM_ROUNDS):
            for session in (reference, *sides.values()):
                play(session)
            sides[COMPILED].world.wait_for_compiler()
        gc.collect()
        native_before, python_before = update_counts(reference, sides[COMPILED])
        costs = dict.fromkeys(sides, math.inf)
        for _ in range(TIMED_ROUNDS):  # interleaved, so that a busy moment on the machine is shared
            before = {counter: counter.world.updates.total() for counter in (reference, sides[PLAIN])}
            play(reference)
            for side, session in sides.items():
                spent, counter = play(session), session if side == PLAIN else reference
                costs[side] = min(costs[side], spent / (counter.world.updates.total() - before[counter]))
        native, python = update_counts(reference, sides[COMPILED])
        native, python = native - native_before, python - python_before
        for side, session in sides.items():
            if side != PLAIN and (difference := first_difference(reference, session)):
                raise SystemExit(f"{name}, {size.entities} entities, {side}: {difference}")
    return Timing(costs, native / (native + python))

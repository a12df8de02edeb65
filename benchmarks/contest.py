"""Timing contenders against each other, and checking the targets."""

import gc
import importlib
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Contender:
    """One way to do a workload."""

    run: Callable[[], object]  # one round of the work
    result: Callable[[], object]  # must be equal for all, after the same number of rounds
    prepare: Callable[[], object] | None = None  # before each round, and not timed
    units: int | None = None  # in a round, if not as many as the others do


@dataclass(frozen=True)
class Target:
    """`subject` must be at least `factor` times as fast as `baseline`: a contender, or a fixed figure."""

    subject: str
    baseline: str | float
    factor: float = 1.0


@dataclass(frozen=True)
class Outcome:
    """What one workload cost each contender. Less is better."""

    title: str
    unit: str
    figures: Mapping[str, float]
    targets: Sequence[Target]

    def baseline(self, target: Target) -> float:
        return self.figures[target.baseline] if isinstance(target.baseline, str) else target.baseline

    def ratio(self, target: Target) -> float:
        return self.baseline(target) / self.figures[target.subject]

    def meets(self, target: Target) -> bool:
        return self.ratio(target) >= target.factor

    def rival(self, target: Target) -> str:
        return target.baseline if isinstance(target.baseline, str) else f"{target.baseline:g} {self.unit}"


OUTCOMES: list[Outcome] = []


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:.1f}" if value >= 9.995 else f"{value:.2f}"


def record(title: str, unit: str, figures: Mapping[str, float], targets: Sequence[Target]) -> bool:
    """Print figures and keep them for the table. Returns whether every target was met."""
    outcome = Outcome(title, unit, dict(figures), tuple(targets))
    OUTCOMES.append(outcome)
    print(f"\n{title}")
    for name, value in figures.items():
        print(f"  {figure(value):>9} {unit}  {name}")
    for target in targets:
        measured = f"{target.subject}: {outcome.ratio(target):.2f}x against {outcome.rival(target)}"
        print(f"  {'met' if outcome.meets(target) else 'MISSED':>9}  {measured}; target {target.factor:.3g}x")
    return all(outcome.meets(target) for target in targets)


def race(
    title: str, contenders: Mapping[str, Contender], units: int, targets: Sequence[Target], rounds: int = 15
) -> bool:
    """Record each contender's best time for a unit of work, and return whether every target was met."""
    best = dict.fromkeys(contenders, float("inf"))
    gc.collect()
    for _ in range(rounds):  # interleaved, so that a busy moment on the machine is shared
        for name, contender in contenders.items():
            if contender.prepare is not None:
                contender.prepare()
                gc.collect()
            start = time.perf_counter_ns()
            contender.run()
            best[name] = min(best[name], (time.perf_counter_ns() - start) / (contender.units or units))
    first, *others = contenders
    expected = contenders[first].result()
    if differing := [name for name in others if contenders[name].result() != expected]:
        raise SystemExit(f"{title}: the results of {', '.join(differing)} differ from those of {first}")
    return record(title, "ns", best, targets)


def run_workload(name: str) -> tuple[bool, list[Outcome]]:
    """Whether the module of this name met its targets, and what it recorded."""
    met = importlib.import_module(f"benchmarks.{name}").run()
    sys.stdout.flush()
    return met, OUTCOMES

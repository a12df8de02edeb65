"""Timing contenders against each other, and checking the targets."""

import gc
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Contender:
    """One way to do a workload."""

    run: Callable[[], object]  # one round of the work
    result: Callable[[], object]  # must be equal for all, after the same number of rounds


@dataclass(frozen=True)
class Target:
    """`subject` must be at least `factor` times as fast as `baseline`."""

    subject: str
    baseline: str
    factor: float


def race(
    title: str, contenders: Mapping[str, Contender], units: int, targets: Sequence[Target], rounds: int = 15
) -> bool:
    """Print each contender's best time for a unit of work, and return whether every target was met."""
    best = dict.fromkeys(contenders, float("inf"))
    gc.collect()
    for _ in range(rounds):  # interleaved, so that a busy moment on the machine is shared
        for name, contender in contenders.items():
            start = time.perf_counter_ns()
            contender.run()
            best[name] = min(best[name], (time.perf_counter_ns() - start) / units)
    results = {name: contender.result() for name, contender in contenders.items()}
    first, expected = next(iter(results.items()))
    if differing := [name for name, result in results.items() if result != expected]:
        raise SystemExit(f"{title}: the results of {', '.join(differing)} differ from those of {first}")

    print(f"\n{title} (results equal)\n\n| contender | ns |\n| --- | ---: |")
    for name, nanoseconds in best.items():
        print(f"| {name} | {nanoseconds:.1f} |")
    print()
    met = True
    for target in targets:
        ratio = best[target.baseline] / best[target.subject]
        met &= ratio >= target.factor
        verdict = "met" if ratio >= target.factor else "MISSED"
        measured = f"{target.subject}: {ratio:.2f}x as fast as {target.baseline}"
        print(f"- {measured}; target {target.factor:.3g}x, {verdict}")
    return met

"""The table of behaviours, and the rows that have targets."""

import statistics
from collections.abc import Iterable, Mapping, Sequence

from benchmarks.contest import Target, record
from benchmarks.ordinary.session import behaviours
from benchmarks.ordinary.speed import COMPILED, FEW, MANY, PLAIN, UNCOMPILED, Size, Timing, measure
from benchmarks.ordinary.stall import longest_wait

Timings = Mapping[tuple[str, Size], Timing]


def table(names: Sequence[str]) -> Timings:
    """Measure these behaviours, and print a line for each."""
    print(f"\n{'':13}{f'{MANY.entities:,} entities':^48}|{f'{FEW.entities} entities':^36}")
    columns = f"{'native':>8}{'plain ns':>10}{'engine ns':>10}{'ratio':>8}"
    print(f"{'behaviour':13}{columns}{'uncompiled':>11} |{columns}")
    genres, timings = behaviours(), {}
    for name in names:
        many = timings[name, MANY] = measure(name, genres[name], MANY)
        few = timings[name, FEW] = measure(name, genres[name], FEW)
        print(f"{name:13}{cells(many)}{many.ratio(UNCOMPILED):10.2f}x |{cells(few)}", flush=True)
    return timings


def cells(timing: Timing) -> str:
    costs = f"{timing.costs[PLAIN]:10,.0f}{timing.costs[COMPILED]:10,.0f}"
    return f"{timing.native_share:8.0%}{costs}{timing.ratio():7.2f}x"


def record_mean(title: str, timings: Iterable[Timing], side: str, factor: float) -> bool:
    costs = [timing.costs for timing in timings]
    means = {name: statistics.geometric_mean(cost[name] for cost in costs) for name in (side, PLAIN)}
    return record(title, "ns", means, [Target(side, PLAIN, factor)])


def record_speed(names: Sequence[str]) -> bool:
    """Whether these behaviours together meet the targets for speed."""
    timings = table(names)
    many, few = ([timings[name, size] for name in names] for size in (MANY, FEW))
    (worst, size), slowest = min(timings.items(), key=lambda item: item[1].ratio())
    title = f"{len(names)} ordinary behaviours"
    mean = "entities: geometric mean per update"
    met = [
        record_mean(f"{title}, {MANY.entities:,} {mean}", many, COMPILED, 4),
        record_mean(f"{title}, {FEW.entities} {mean}", few, COMPILED, 3),
        record_mean(f"{title}, the worst: {worst}, {size.entities:,} entities", [slowest], COMPILED, 0.95),
        record_mean(f"{title} uncompiled, {MANY.entities:,} {mean}", many, UNCOMPILED, 0.85),
    ]
    return all(met)


def record_stall() -> bool:
    """Whether no frame waits too long for the compiler."""
    wait, frame = longest_wait()
    title = "Ordinary behaviours from a cold start: the longest that a frame waits for the compiler"
    met = record(title, "ms", {COMPILED: wait}, [Target(COMPILED, 4.0)])
    print(f"  {'':9}  in frame {frame}")
    return met

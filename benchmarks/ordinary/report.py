"""The table of behaviours, and the rows that have targets."""

from __future__ import annotations

import statistics
from collections.abc import Mapping, Sequence

from benchmarks.contest import Target, record
from benchmarks.ordinary.pypy import find_pypy, version
from benchmarks.ordinary.session import Size, behaviours
from benchmarks.ordinary.speed import COMPILED, FEW, MANY, PLAIN, PYPY, UNCOMPILED, Timing, measure
from benchmarks.ordinary.stall import longest_wait

Timings = Mapping[tuple[str, Size], Timing]
HEADINGS = {COMPILED: "engine", PYPY: "PyPy", UNCOMPILED: "uncompiled"}


def choose_pypy() -> str | None:
    if program := find_pypy():
        print(f"\nPyPy is {version(program)}")
    else:
        print("\nPyPy is left out: there is no pypy3 on the PATH, and PYENGINE_PYPY is not set.")
    return program


def cells(timing: Timing) -> dict[str, str]:
    """One size's part of a line, by heading."""
    ratios = {HEADINGS[side]: f"{timing.ratio(side):.2f}x" for side in HEADINGS if side in timing.costs}
    return {"native": f"{timing.native_share:.0%}", "plain ns": f"{timing.costs[PLAIN]:,.0f}", **ratios}


def columns(row: Mapping[str, str]) -> str:
    return "".join(text.rjust(max(len(heading), 6) + 2) for heading, text in row.items())


def print_headings(rows: Mapping[Size, Mapping[str, str]]) -> None:
    headings = {size: columns({heading: heading for heading in row}) for size, row in rows.items()}
    print("\nEach ratio is how many times as fast as plain Python a side is.")
    print(" " * 13 + " |".join(f"{size.entities:,} entities".center(len(headings[size])) for size in rows))
    print(f"{'behaviour':13}" + " |".join(headings.values()))


def table(names: Sequence[str]) -> Timings:
    """Measure these behaviours, and print a line for each."""
    genres, pypy, timings = behaviours(), choose_pypy(), {}
    for index, name in enumerate(names):
        timings |= {(name, size): measure(name, genres[name], size, pypy) for size in (MANY, FEW)}
        rows = {size: cells(timings[name, size]) for size in (MANY, FEW)}
        if index == 0:
            print_headings(rows)
        print(f"{name:13}" + " |".join(map(columns, rows.values())), flush=True)
    if rounded := dict.fromkeys(name for (name, _), timing in timings.items() if timing.rounded_alike):
        print(f"PyPy rounds differently in {', '.join(rounded)}.")
        print("Their results are equal when both sides play again with the formulas of rounding.py.")
    return timings


def record_mean(
    title: str, timings: Sequence[Timing], targets: Sequence[Target], also: Sequence[str] = ()
) -> bool:
    """Record the sides that the targets name, and `also` these, except for any that was left out."""
    measured = timings[0].costs
    sides = [*(target.subject for target in targets), *also, *(target.baseline for target in targets)]
    means = {
        side: statistics.geometric_mean(timing.costs[side] for timing in timings)
        for side in sides
        if side in measured
    }
    return record(title, "ns", means, [aim for aim in targets if {aim.subject, aim.baseline} <= set(means)])


def record_speed(names: Sequence[str]) -> bool:
    """Whether these behaviours together meet the targets for speed."""
    timings = table(names)
    many, few = ([timings[name, size] for name in names] for size in (MANY, FEW))
    (worst, size), slowest = min(timings.items(), key=lambda item: item[1].ratio())
    title = f"{len(names)} ordinary behaviours"
    mean = "entities: geometric mean per update"
    met = [
        record_mean(f"{title}, {MANY.entities:,} {mean}", many, [Target(COMPILED, PLAIN, 4)], [PYPY]),
        record_mean(f"{title}, {FEW.entities} {mean}", few, [Target(COMPILED, PLAIN, 3)], [PYPY]),
        record_mean(
            f"{title}, the worst: {worst}, {size.entities:,} entities",
            [slowest],
            [Target(COMPILED, PLAIN, 0.95)],
        ),
        record_mean(f"{title} uncompiled, {MANY.entities:,} {mean}", many, [Target(UNCOMPILED, PLAIN, 0.85)]),
    ]
    return all(met)


def record_stall() -> bool:
    """Whether no frame waits too long for the compiler."""
    wait, frame = longest_wait()
    title = "Ordinary behaviours from a cold start: the longest that a frame waits for the compiler"
    met = record(title, "ms", {COMPILED: wait}, [Target(COMPILED, 4.0)])
    print(f"  {'':9}  in frame {frame}")
    return met

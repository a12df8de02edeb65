"""The table of behaviours, and the rows that have targets."""

from __future__ import annotations

import statistics
from collections.abc import Mapping, Sequence

from benchmarks.back_ends import INTERPRETER, MACHINE_CODE, available_back_ends
from benchmarks.contest import Target, record
from benchmarks.ordinary.pypy import find_pypy, version
from benchmarks.ordinary.session import Size, behaviours
from benchmarks.ordinary.speed import FEW, MANY, PLAIN, PYPY, UNCOMPILED, Timing, measure
from benchmarks.ordinary.stall import FRAMES, longest_waits

Timings = Mapping[tuple[str, Size], Timing]
HEADINGS = {INTERPRETER: "engine", MACHINE_CODE: "jit", PYPY: "PyPy", UNCOMPILED: "uncompiled"}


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


def table(names: Sequence[str], back_ends: Sequence[str]) -> Timings:
    """Measure these behaviours, and print a line for each."""
    genres, pypy, timings = behaviours(), choose_pypy(), {}
    for index, name in enumerate(names):
        timings |= {(name, size): measure(name, genres[name], size, back_ends, pypy) for size in (MANY, FEW)}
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


def record_worst(title: str, timings: Timings, side: str) -> bool:
    (name, size), slowest = min(timings.items(), key=lambda item: item[1].ratio(side))
    return record_mean(f"{title}: {name}, {size.entities:,} entities", [slowest], [Target(side, PLAIN, 0.95)])


def record_speed(names: Sequence[str]) -> bool:
    """Whether these behaviours together meet the targets for speed."""
    back_ends = available_back_ends()
    timings = table(names, back_ends)
    many, few = ([timings[name, size] for name in names] for size in (MANY, FEW))
    title = f"{len(names)} ordinary behaviours"
    mean = "entities: geometric mean per update"
    for_many = [Target(INTERPRETER, PLAIN, 4), Target(MACHINE_CODE, PLAIN, 8), Target(MACHINE_CODE, PYPY, 1)]
    for_few = [Target(INTERPRETER, PLAIN, 3), Target(MACHINE_CODE, PLAIN, 5)]
    met = [
        record_mean(f"{title}, {MANY.entities:,} {mean}", many, for_many),
        record_mean(f"{title}, {FEW.entities} {mean}", few, for_few, also=[PYPY]),
        *(record_worst(f"{title}, the worst", timings, side) for side in back_ends),
        record_mean(f"{title} uncompiled, {MANY.entities:,} {mean}", many, [Target(UNCOMPILED, PLAIN, 0.85)]),
    ]
    return all(met)


def record_stall() -> bool:
    """Whether no frame waits too long for the compiler."""
    waits = longest_waits(available_back_ends())
    title = "Ordinary behaviours from a cold start: the longest that a frame waits for the compiler"
    figures = {side: wait.milliseconds for side, wait in waits.items()}
    met = record(title, "ms", figures, [Target(side, 4.0) for side in waits])
    for side, wait in waits.items():
        backlog = f"{wait.backlog * 1000:,.0f} ms of compiling was left at the end"
        print(f"  {'':9}  {side}: in frame {wait.frame} of {FRAMES[side]}; {backlog}")
    return met

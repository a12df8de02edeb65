"""Writing the results into docs/: the tables between two markers of a page, and a chart."""

import os
import platform
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from benchmarks.chart import chart
from benchmarks.contest import Outcome, figure

DOCS = Path(__file__).resolve().parent.parent / "docs"
BEGIN = "<!-- begin results: written by `python3 dev.py bench --write` -->"
END = "<!-- end results -->"
PEERS = ("esper", "keelpy", "xecs", "pymunk", "pygame-ce", "numpy", "tcod", "pathfinding", "panda3d")


def processor() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8")):
            return found[1]
    return platform.processor() or platform.machine()


def machine() -> str:
    peers = []
    for name in PEERS:
        with suppress(metadata.PackageNotFoundError):
            peers.append(f"{name} {metadata.version(name)}")
    computer = f"{platform.system()}, {processor()}, {os.cpu_count()} cores"
    return f"CPython {platform.python_version()} on {computer}; {', '.join(peers)}."


def tables(outcomes: Sequence[Outcome]) -> Iterator[str]:
    verdicts = [outcome.meets(target) for outcome in outcomes for target in outcome.targets]
    yield f"{machine()} {sum(verdicts)} of {len(verdicts)} targets are met."
    yield ""
    yield "![Each ratio in the table below, beside its target](benchmarks.svg)"
    yield ""
    yield "| workload | measured | against | ratio | target | |"
    yield "| --- | --- | --- | ---: | ---: | --- |"
    for outcome in outcomes:
        for index, target in enumerate(outcome.targets):
            rival = outcome.rival(target)
            if isinstance(target.baseline, str):
                rival += f": {figure(outcome.baseline(target))} {outcome.unit}"
            cells = (
                "" if index else outcome.title,
                f"{target.subject}: {figure(outcome.figures[target.subject])} {outcome.unit}",
                rival,
                f"{figure(outcome.ratio(target))}x",
                f"{target.factor:.3g}x",
                "met" if outcome.meets(target) else "**missed**",
            )
            yield f"| {' | '.join(cells)} |"
    yield ""
    yield "Every figure of the same run:"
    yield ""
    yield "| workload | contenders, best first |"
    yield "| --- | --- |"
    for outcome in outcomes:
        ranked = sorted(outcome.figures.items(), key=lambda pair: pair[1])
        listed = "; ".join(f"{name} **{figure(value)}**" for name, value in ranked)
        yield f"| {outcome.title} ({outcome.unit}) | {listed} |"


def write(outcomes: Sequence[Outcome]) -> None:
    page = DOCS / "benchmarks.md"
    before, begin, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    _, end, after = rest.partition(END)
    if not (begin and end):
        raise SystemExit(f"{page} has no place for the results; give it these two lines:\n{BEGIN}\n{END}")
    page.write_text("\n".join([before + BEGIN, "", *tables(outcomes), "", END + after]), encoding="utf-8")
    (DOCS / "benchmarks.svg").write_text(chart(outcomes), encoding="utf-8")
    print(f"\nwrote {page} and its chart")

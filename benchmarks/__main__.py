"""`python -m benchmarks [--write] [NAME ...]`. The exit status is 1 if a target was missed."""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

from benchmarks import contest, publish

WORKLOADS = (
    "logic",
    "scale",
    "gameplay",
    "ordinary",
    "ordinary3d",
    "recompiling",
    "exits",
    "churn",
    "queries",
    "tower_defence",
    "structure",
    "messages",
    "memory",
    "hierarchy",
    "state",
    "sprites",
    "cubes",
    "posing",
    "widgets",
    "maps",
    "startup",
    "collision",
    "navigation",
    "lantern",
    "crowds",
    "growth",
    "learning",
)
ON_REQUEST = ("soak",)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Run the benchmarks.")
    names = ", ".join(WORKLOADS + ON_REQUEST)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"any of {names}; default: all but {ON_REQUEST[0]}"
    )
    parser.add_argument("--write", action="store_true", help="put the results in docs/benchmarks.md")
    options = parser.parse_args()
    if unknown := set(options.names) - {*WORKLOADS, *ON_REQUEST}:
        parser.error(f"no benchmark is called {unknown.pop()!r}; choose from {names}")
    if options.write and options.names:
        parser.error("--write replaces the whole table, so it runs every benchmark; give it no names")
    print(publish.machine(), flush=True)
    os.environ["PYENGINE_JIT"] = "0"  # a row has machine code only if it says so
    all_met, outcomes = True, []
    for name in options.names or WORKLOADS:
        # A process each, so that none inherits another's heap.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            met, measured = process.submit(contest.run_workload, name).result()
        all_met &= met
        outcomes += measured
    if options.write:
        publish.write(outcomes)
    return 0 if all_met else 1


if __name__ == "__main__":
    raise SystemExit(main())

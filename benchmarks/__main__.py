"""`python -m benchmarks [NAME ...]`. The exit status is 1 if a target was missed."""

import argparse
import importlib
import os
import platform

WORKLOADS = ("logic",)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Run the benchmarks.")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"any of {', '.join(WORKLOADS)}; default: all"
    )
    names = parser.parse_args().names or WORKLOADS
    if unknown := set(names) - set(WORKLOADS):
        parser.error(f"no benchmark is called {unknown.pop()!r}; choose from {', '.join(WORKLOADS)}")
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"CPython {platform.python_version()}, {machine}")
    outcomes = [importlib.import_module(f"benchmarks.{name}").run() for name in names]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    raise SystemExit(main())

"""`python -m benchmarks.ordinary [--stall | Name ...]`. The exit status is 1 if a target was missed."""

import argparse

from benchmarks.ordinary.report import record_speed, record_stall
from benchmarks.ordinary.session import behaviours


def main() -> int:
    known = list(behaviours())
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.ordinary", description="Time ordinary behaviours against plain Python."
    )
    parser.add_argument("names", nargs="*", metavar="Name", help=f"any of {', '.join(known)}; default: all")
    parser.add_argument(
        "--stall", action="store_true", help="measure a frame's wait for the compiler instead"
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"no behaviour is called {unknown.pop()!r}; choose from {', '.join(known)}")
    if options.stall and options.names:
        parser.error("--stall plays every behaviour in one world; give it no names")
    met = record_stall() if options.stall else record_speed(options.names or known)
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())

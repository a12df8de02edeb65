"""`python -m fuzz`: run each target in a process of its own, or run saved inputs again."""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

TARGETS = ("maps", "models", "saves", "recordings")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description="Fuzz the engine's readers.")
    parser.add_argument("target", nargs="?", choices=TARGETS, help="default: each in turn")
    parser.add_argument("inputs", nargs="*", type=Path, help="run these findings again, and fuzz nothing")
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time for each (default: 60)")
    parser.add_argument("--work", default="build/fuzz", help="for corpus and findings (default: build/fuzz)")
    options = parser.parse_args()
    if options.inputs:
        target = importlib.import_module(f"fuzz.{options.target}")
        for file in options.inputs:
            with tempfile.TemporaryDirectory() as folder:
                print(f"{file}: {'accepted' if target.check(file.read_bytes(), Path(folder)) else 'refused'}")
        return 0
    failed = False
    for name in [options.target] if options.target else TARGETS:
        with tempfile.TemporaryDirectory() as scratch:  # here, since a campaign never returns to clear up
            command = [sys.executable, "-m", "fuzz.campaign", name, str(options.seconds), options.work]
            failed |= subprocess.call(command, env={**os.environ, "TMPDIR": scratch}) != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

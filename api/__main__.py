"""Rewrite the API reference, and pin what has been added to the public API."""

import argparse
import sys
from pathlib import Path

import pyengine as pe
from api import entries, pages, pins
from api.topics import TOPICS

ROOT = Path(__file__).resolve().parent.parent
PINNED = ROOT / "api" / "pinned.txt"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 dev.py api", description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--check", action="store_true", help="write nothing, and fail if anything is out of date"
    )
    mode.add_argument("--breaking", action="store_true", help="also accept changes that could break a game")
    options = parser.parse_args()

    found = {name: entries.read(name) for name in pe.__all__}
    listed = [name for _, _, names in TOPICS.values() for name in names.split()]
    faults = [f"{name} needs a place in api/topics.py" for name in found if name not in listed]
    faults += [f"{name} is in api/topics.py, but is not public" for name in listed if name not in found]
    faults += dict.fromkeys(fault for entry in found.values() for fault in entries.faults(entry))
    lines = pins.lines(list(found.values()))
    pinned = _read(PINNED).splitlines()
    if not options.breaking and (lost := [line for line in pinned if line not in lines]):
        faults += ["Games may rely on these, which have changed or gone; --breaking accepts that:", *lost]
    if faults:
        print(*faults, sep="\n", file=sys.stderr)
        return 1

    files = {PINNED: "\n".join(lines) + "\n", **pages.write(found, ROOT / "docs")}
    stale = [path for path, text in files.items() if _read(path) != text]
    for line in lines:
        if line not in pinned:
            print(f"new: {line}")
    for path in stale:
        name = path.relative_to(ROOT).as_posix()
        if options.check:
            print(f"{name} is out of date; run: python3 dev.py api", file=sys.stderr)
        else:
            path.parent.mkdir(exist_ok=True)
            path.write_text(files[path], encoding="utf-8", newline="\n")
            print(f"wrote {name}")
    return 1 if options.check and stale else 0


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""


sys.exit(main())

"""`pyengine package`: make a game into a folder that plays without Python.

PyInstaller runs in a subprocess, driven by `shipping.freezer`, and builds in a temporary folder. The result
replaces an earlier package only once it is complete, and never replaces files that the user added.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections import Counter, deque
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pyengine._core.support.errors import BadValueError, EngineError
from pyengine.tools.console import say
from pyengine.tools.run import find_script
from pyengine.tools.shipping.files import MANIFEST, game_files

_NOTICES = "THIRD-PARTY-NOTICES.txt"
_SPEC = "from pyengine.tools.shipping.freezer import freeze\nfreeze(SPECPATH)\n"
_BAD_NAME = re.compile(r'[<>:"/\\|?*\0-\x1f]|^\.|[. ]$|^$|^_internal$')
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
_MOST_NAMED = 12
# PyInstaller's log lines, and the progress message for each.
_STEPS = {
    "Initializing module dependency graph": "reading Python's library",
    "Caching module dependency graph": "following the game's imports",
    "Looking for dynamic libraries": "finding shared libraries",
    "Building PYZ": "making the program",
    "Building COLLECT": "copying files",
}


def add_command(commands: Any) -> None:
    about = "make a game into a folder that plays without Python"
    parser = commands.add_parser("package", help=about, description=f"{about[0].upper()}{about[1:]}.")
    parser.set_defaults(command=_package)
    parser.add_argument("file", metavar="FILE", help="a Python script, or a folder that has a main.py")
    parser.add_argument("--out", metavar="DIR", default="dist", help="the program is DIR/NAME/NAME (dist)")
    parser.add_argument("--name", help="by default the script's, or for a main.py its folder's")
    parser.add_argument("--root", metavar="DIR", help="the folder to ship, by default the script's")
    parser.add_argument(
        "--exclude", metavar="PATTERN", action="append", default=[], help="leave out files, as in '*.psd'"
    )


def _package(options: argparse.Namespace) -> None:
    import tempfile

    script = find_script(options.file)
    root = _root(options.root, script)
    name = _name(options.name, script, root)
    out = Path(options.out).expanduser().resolve()
    _check_replaceable(out / name)
    _check_syntax(script)
    if find_spec("PyInstaller") is None:
        raise EngineError(
            "packaging needs PyInstaller, the extra 'package'; run: python -m pip install pyinstaller"
        )
    files = sorted({script, *game_files(root, options.exclude, None if out in script.parents else out)})
    say(f"Packaging {script.name} as '{name}', with {_summary(root, files)}")

    out.mkdir(parents=True, exist_ok=True)
    # On the same disk as the result, so that the old package is replaced only by a whole new one.
    with tempfile.TemporaryDirectory(prefix=".packaging-", dir=out, ignore_cleanup_errors=True) as scratch:
        work = Path(scratch)
        names = [file.relative_to(root).as_posix() for file in files]
        report = _freeze(work, {"root": str(root), "script": str(script), "name": name, "files": names})
        if report["faults"]:
            raise BadValueError("the game would not start: " + "; ".join(report["faults"]))
        built = work / "dist" / name
        (built / _NOTICES).write_text(report["notices"], encoding="utf-8")
        (built / MANIFEST).write_text(json.dumps(sorted([*_contents(built), MANIFEST])))
        _replace(out / name, built, work / "old")

    if report["unlicensed"]:
        parts = ", ".join(report["unlicensed"])
        print(f"warning: found no licence for {parts}; add theirs before you publish", file=sys.stderr)
    size = sum((out / name / file).lstat().st_size for file in _contents(out / name))
    program = out / name / (name + ".exe" * (os.name == "nt"))
    say(f"Made {program}\nGive players the whole folder, which is {_amount(size)}.")


def _root(given: str | None, script: Path) -> Path:
    root = script.parent if given is None else Path(given).expanduser().resolve()
    if root not in script.parents:
        raise BadValueError(f"--root '{given}' does not hold {script.name}; name a folder that does")
    if root == root.parent or root == Path(os.path.expanduser("~")).resolve():
        raise BadValueError(f"all of '{root}' would be given to players; give the game a folder of its own")
    return root


def _name(given: str | None, script: Path, root: Path) -> str:
    usual = root.name if script.stem in ("main", "__main__") else script.stem
    name = usual if given is None else given
    if _BAD_NAME.search(name):
        raise BadValueError(f"{name!r} cannot name a program on every system; give another with --name")
    return name


def _check_syntax(script: Path) -> None:
    if script.suffix not in (".py", ".pyw"):
        raise BadValueError(f"'{script.name}' is not a Python script; name the game's .py file")
    try:
        compile(script.read_bytes(), script.name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        raise BadValueError(f"'{script.name}' has a syntax error: {error}") from None


def _check_replaceable(target: Path) -> None:
    """Raise unless the target is absent, or is an earlier package to which no files were added."""
    if file := next((path for path in target.parents if path.exists() and not path.is_dir()), None):
        raise BadValueError(f"'{file}' is a file, where a folder is needed; give another --out")
    if not os.path.lexists(target):
        return
    try:
        made = None if target.is_symlink() else set(json.loads((target / MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError):
        made = None
    if made is None:
        raise BadValueError(f"'{target}' exists, and is not an earlier package; give another --out or --name")
    if added := [name for name in _contents(target) if name not in made and Path(name).name not in _LITTER]:
        raise BadValueError(
            f"'{target}' has gained {_some(added)} since it was made; move that away, or give another --out"
        )


def _replace(target: Path, built: Path, backup: Path) -> None:
    _check_replaceable(target)
    if target.exists():
        target.rename(backup)
    try:
        built.rename(target)
    except BaseException:
        if backup.exists():
            backup.rename(target)
        raise


def _freeze(work: Path, order: dict[str, Any]) -> Any:
    """Run PyInstaller, printing its progress, and return the freezer's report."""
    (work / "order.json").write_text(json.dumps(order))
    (work / "game.spec").write_text(_SPEC)
    places = ["--workpath", str(work / "build"), "--distpath", str(work / "dist")]
    command = [
        sys.executable,
        "-P",
        "-m",
        "PyInstaller",
        "--log-level=INFO",
        *places,
        str(work / "game.spec"),
    ]
    steps, log, began = dict(_STEPS), deque[str](maxlen=25), time.monotonic()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as process:
        for line in process.stdout or ():
            log.append(line)
            for words in [words for words in steps if words in line]:
                say(f"{time.monotonic() - began:4.0f} s  {steps.pop(words)}")
    if process.returncode:
        raise EngineError("PyInstaller failed. It ended with:\n" + "".join(log).rstrip())
    return json.loads((work / "report.json").read_bytes())


def _contents(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def _summary(root: Path, files: list[Path]) -> str:
    sizes = Counter[str]()
    for file in files:
        top, *below = file.relative_to(root).parts
        sizes[top + "/" * bool(below)] += file.stat().st_size
    return _some([f"{name} ({_amount(size)})" for name, size in sizes.most_common()])


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _amount(size: int) -> str:
    return f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{max(size / 1e3, 1):.0f} kB"

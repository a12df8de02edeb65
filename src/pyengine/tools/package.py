"""`pyengine package`: make a game into a folder that plays without Python, on a desktop or in a browser.

For a desktop, PyInstaller runs in a subprocess, driven by `shipping.freezer`. For a browser, the
`shipping.web_` modules copy from the engine's WebAssembly wheel. Either builds in a temporary folder.
The result replaces an earlier package only once it is complete, and never files that were added or changed.
"""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengine._core.support.errors import BadValueError, EngineError
from pyengine.tools.console import listed, say
from pyengine.tools.run import find_script

if TYPE_CHECKING:
    from pyengine.tools.shipping.choosing import Contents

_NOTICES = "THIRD-PARTY-NOTICES.txt"
_SPEC = "from pyengine.tools.shipping.freezer import freeze\nfreeze(SPECPATH)\n"
_BAD_NAME = re.compile(r'[<>:"/\\|?*\0-\x1f]|^\.|[. ]$|^$|^_internal$')
_MOST_LISTED = 100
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
    parser.add_argument("--out", metavar="DIR", help="where to make the folder NAME (dist, or dist/web)")
    parser.add_argument("--name", help="by default the script's, or for a main.py its folder's")
    parser.add_argument("--root", metavar="DIR", help="the folder to ship, by default the script's")
    parser.add_argument(
        "--include",
        metavar="PATH",
        action="append",
        default=[],
        help="ship a file or folder that is left out",
    )
    parser.add_argument(
        "--exclude", metavar="PATTERN", action="append", default=[], help="leave out files, as in '*.psd'"
    )
    parser.add_argument("--jit", action="store_true", help="ship LLVM, which is large, for machine code")
    parser.add_argument(
        "--web", action="store_true", help="make a folder for a web server, to play in a browser"
    )
    parser.add_argument(
        "--wheel",
        metavar="FILE",
        action="append",
        default=[],
        help="for --web: the engine's WebAssembly wheel; repeat it for compiled libraries",
    )


def _package(options: argparse.Namespace) -> None:
    from pyengine.tools.shipping.choosing import Contents

    if options.web and options.jit:
        raise BadValueError("a browser cannot run machine code; leave out --jit, or --web")
    if options.wheel and not options.web:
        raise BadValueError("--wheel is for a package that plays in a browser; give --web too")
    script = find_script(options.file)
    root = _root(options.root, script)
    name = _name(options.name, script, root)
    out = (
        Path(("dist/web" if options.web else "dist") if options.out is None else options.out)
        .expanduser()
        .resolve()
    )
    _check_syntax(script)
    contents = Contents(
        script, root, options.include, options.exclude, None if out in script.parents else out
    )
    if options.web:
        _for_browser(script, contents, out / name, options.wheel)
    else:
        _for_desktop(script, contents, out / name, options.jit)


def _for_browser(script: Path, contents: "Contents", target: Path, wheel_files: list[str]) -> None:
    from pyengine.tools.shipping import notices, replacing, web_folder
    from pyengine.tools.shipping.web_needs import Needs
    from pyengine.tools.shipping.web_wheels import HOW_TO_BUILD, Wheels

    wheels = Wheels(wheel_files)
    # Its own files are in a zip, so a changed file in the old package is never the copy of one.
    sources = {f"game.zip/{number}": file for number, file in enumerate(contents.files)}
    replacing.check_replaceable(target, sources)
    _check_kind(target, is_web=True)
    needs = Needs(contents, script, wheels)
    if needs.faults:
        raise BadValueError("the game would not start in a browser: " + "; ".join(needs.faults))
    _announce(script, target.name, contents)
    say(f"Libraries: {listed(sorted(needs.libraries), _MOST_LISTED)}")
    text, unlicensed = notices.combine(web_folder.licences(wheels, needs))
    with _scratch_beside(target) as work:
        web_folder.write(built := work / "new", target.name, script, contents, wheels, needs)
        (built / _NOTICES).write_text(text, encoding="utf-8")
        replacing.write_manifest(built)
        replacing.replace(target, built, work / "old", sources)

    for warning in needs.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if web_folder.is_stale(wheels):
        advice = f"to make them the same, {HOW_TO_BUILD}"
        print(
            f"warning: players get the wheel's engine, which differs from this one; {advice}", file=sys.stderr
        )
    _warn_of_unlicensed(unlicensed)
    say(f"Made {target / web_folder.PAGE}")
    size = f"{web_folder.download_size(target) / 1e6:.1f} MB"
    say(f"Put the whole folder on a web server, or zip it for itch.io. Compressed, it is {size}.")


def _for_desktop(script: Path, contents: "Contents", target: Path, jit: bool) -> None:
    from pyengine.tools.shipping import replacing
    from pyengine.tools.shipping.player import GAME_FOLDER

    name = target.name
    top, copy = contents.top, Path("_internal", GAME_FOLDER)
    sources = {(copy / file.relative_to(top)).as_posix(): file for file in contents.files}
    replacing.check_replaceable(target, sources)
    _check_kind(target, is_web=False)
    if find_spec("PyInstaller") is None:
        raise EngineError(
            "packaging needs PyInstaller, the extra 'package'; run: python -m pip install pyinstaller"
        )
    llvm_size = _llvm_size()
    if jit and llvm_size is None:
        raise EngineError("--jit needs llvmlite, the extra 'jit'; run: python -m pip install llvmlite")
    _announce(script, name, contents)
    if llvm_size is not None:
        say(
            f"With --jit, hot code runs as machine code, for {_amount(llvm_size)} more."
            if jit
            else f"Left out: the jit extra, so hot code is slower. --jit adds it, for {_amount(llvm_size)}."
        )
    order = {
        "root": str(top),
        "script": str(script),
        "name": name,
        "jit": jit,
        "files": sorted(file.relative_to(top).as_posix() for file in contents.files),
        "late_imports": sorted(contents.late_imports),
        "excluded_imports": sorted(contents.excluded_imports),
        "optional_modules": sorted(map(str, contents.optional_modules)),
    }

    with _scratch_beside(target) as work:
        report = _freeze(work, order)
        if report["faults"]:
            raise BadValueError("the game would not start: " + "; ".join(report["faults"]))
        built = work / "dist" / name
        for folder in contents.folders:
            (built / copy / folder.relative_to(top)).mkdir(parents=True, exist_ok=True)
        (built / _NOTICES).write_text(report["notices"], encoding="utf-8")
        replacing.write_manifest(built)
        replacing.replace(target, built, work / "old", sources)

    if report["lacks_gpu"]:
        advice = "players will have no shaders or 3D; run 'python -m pip install zengl', and package again"
        print(f"warning: the extra 'gpu' is not installed, so {advice}", file=sys.stderr)
    _warn_of_unlicensed(report["unlicensed"])
    size = sum((target / file).lstat().st_size for file in replacing.contents_of(target))
    program = target / (name + ".exe" * (os.name == "nt"))
    say(f"Made {program}\nGive players the whole folder, which is {_amount(size)}.")


def _check_kind(target: Path, *, is_web: bool) -> None:
    """An earlier package is replaced only by one of its own kind."""
    if target.exists() and (target / "game.json").exists() != is_web:
        kind = "a desktop" if is_web else "a browser"
        raise BadValueError(f"'{target}' is a package for {kind}; give another --out, or delete it")


def _warn_of_unlicensed(parts: list[str]) -> None:
    if parts:
        advice = "add theirs before you publish"
        print(f"warning: found no licence for {', '.join(parts)}; {advice}", file=sys.stderr)


@contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    """On the same disk as the result, so that the old package is replaced only by a whole new one."""
    import tempfile

    target.parent.mkdir(parents=True, exist_ok=True)
    with (
        _unwinding_if_terminated(),
        tempfile.TemporaryDirectory(
            prefix=".packaging-", dir=target.parent, ignore_cleanup_errors=True
        ) as scratch,
    ):
        yield Path(scratch)


@contextmanager
def _unwinding_if_terminated() -> Iterator[None]:
    """Make `kill` act as Ctrl-C does, so that no half-built copy of the game is left."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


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
        try:
            for line in process.stdout or ():
                log.append(line)
                for words in [words for words in steps if words in line]:
                    say(f"{time.monotonic() - began:4.0f} s  {steps.pop(words)}")
        except BaseException:
            process.kill()  # or it would go on writing in the folder that is about to be removed
            raise
    if process.returncode:
        raise EngineError("PyInstaller failed. It ended with:\n" + "".join(log).rstrip())
    return json.loads((work / "report.json").read_bytes())


def _announce(script: Path, name: str, contents: "Contents") -> None:
    sizes, outside = Counter[str](), []
    for file in sorted(contents.files):
        if file.is_relative_to(contents.root):
            top, *below = file.relative_to(contents.root).parts
            sizes[top + "/" * bool(below)] += file.stat().st_size
        else:
            outside.append(contents.name_of(file))
    parts = [f"{part} ({_amount(size)})" for part, size in sizes.most_common()]
    say(f"Packaging {script.name} as '{name}', with {listed(parts)}")
    if outside:
        say(f"From outside its folder: {listed(outside, _MOST_LISTED)}")
    reasons = defaultdict(list)
    partly_taken = {folder for file in contents.files for folder in file.parents}
    for path, reason in sorted(contents.left_out.items()):
        prefix = "the rest of " * (path in partly_taken)
        reasons[reason].append(prefix + contents.name_of(path) + "/" * os.path.isdir(path))
    for reason, names in sorted(reasons.items()):
        say(f"Left out ({reason}): {listed(names, _MOST_LISTED)}")
    for pattern in contents.unused_patterns:
        print(f"warning: --exclude '{pattern}' matches nothing that would be shipped", file=sys.stderr)


def _llvm_size() -> int | None:
    """In bytes; None if the jit extra is not installed."""
    spec = find_spec("llvmlite")
    if spec is None or spec.origin is None:
        return None
    return sum(file.stat().st_size for file in Path(spec.origin).parent.rglob("*") if file.is_file())


def _amount(size: int) -> str:
    return f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{max(size / 1e3, 1):.0f} kB"

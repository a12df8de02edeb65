"""What `dev.py windows` and `dev.py arm` share: installing for another platform, and checking there."""

import os
import select
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ports.core import Module
from ports.toolchains import ROOT, run, say

PYTHON = "3.11"
EVERYTHING = "--all"
_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
_TYPE_CHECKERS = "mypy", "basedpyright"  # only tests/project uses them, and it is the same everywhere


@dataclass(frozen=True)
class Interpreter:
    """Another platform's Python, which imports the engine that was built for it."""

    command: Sequence[str | Path]
    environment: Mapping[str, str]

    def run(self, *arguments: str | Path) -> tuple[int, str]:
        """Returns its exit status and its output, which is shown too. Wine needs pipes as streams."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        environment = {**os.environ, "PYTHONUNBUFFERED": "1", **self.environment}
        output = b""
        with subprocess.Popen([*self.command, *arguments], cwd=ROOT, env=environment, **pipes) as process:
            process.stdin.close()
            for chunk in _output_of(process):
                output += chunk
                sys.stdout.buffer.write(chunk)
                sys.stdout.flush()
        return process.returncode, output.decode(errors="replace")


def _output_of(process: subprocess.Popen[bytes]) -> Iterator[bytes]:
    """Until it ends, which may be before its pipe does: Wine's desktop inherits that."""
    while True:
        has_ended = process.poll() is not None
        if select.select([process.stdout], [], [], 0 if has_ended else 1)[0]:
            if not (chunk := os.read(process.stdout.fileno(), 1 << 16)):
                return
            yield chunk
        elif has_ended:
            return


def install_from_debian(*packages: str) -> None:
    """Install those that are missing."""
    if not shutil.which("dpkg-query"):
        sys.exit(f"dev.py: this needs Debian or a relative, for its packages {', '.join(packages)}")

    def is_installed(package: str) -> bool:
        query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
        return subprocess.run(query, capture_output=True, text=True, check=False).stdout == "installed"

    if missing := [package for package in packages if not is_installed(package)]:
        say(f"installing {', '.join(missing)}")
        apt = [*["sudo"] * (os.geteuid() != 0), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "--no-install-recommends", *missing)


def install_wheels(folder: Path, tags: Iterable[str], extras: Iterable[str], *others: str) -> None:
    """Fill a `site-packages` with the engine's dependencies, those of some extras, and some others."""
    optional = [item for extra in extras for item in _PROJECT["optional-dependencies"][extra]]
    # pip would evaluate markers for this interpreter, and all of ours hold for the other one.
    wanted = {item.partition(";")[0] for item in (*_PROJECT["dependencies"], *optional, *others)}
    requirements = sorted(item for item in wanted if not item.startswith(_TYPE_CHECKERS))
    stamp = folder / "requirements.txt"
    if stamp.exists() and stamp.read_text(encoding="utf-8").splitlines() == requirements:
        return
    say(f"installing {', '.join(requirements)} in {folder}")
    shutil.rmtree(folder, ignore_errors=True)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
    target = [f"--target={folder}", f"--python-version={PYTHON}", *(f"--platform={tag}" for tag in tags)]
    run(*pip, *target, "--only-binary=:all:", "--no-warn-conflicts", *requirements, PYTHONPATH="")
    stamp.write_text("\n".join(requirements), encoding="utf-8")


def assemble(name: str, built: Mapping[Module, Path], suffix: str) -> Path:
    """Copy the package, with this core, into `build/`. Returns the folder to import it from."""
    folder = ROOT / "build" / name
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "src/pyengine", folder / "pyengine", ignore=shutil.ignore_patterns("*.so"))
    for module, file in built.items():
        shutil.copy(file, folder / module.path(suffix))
    return folder


def first_line(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.partition("\n")[0]


def check(python: Interpreter, chosen: Sequence[str], options: Sequence[str]) -> int:
    """Run the tests, play the sample and exchange saves; or, if some tests are named, run only those."""
    rest = [option for option in options if option != EVERYTHING]

    def tests(*paths: str) -> bool:
        return python.run("-m", "pytest", "-p", "no:cacheprovider", *paths, *rest)[0] == 0

    if any((ROOT / option.partition("::")[0]).exists() for option in rest):
        return int(not tests())
    paths = ["tests", "--ignore=tests/project"] if EVERYTHING in options else chosen
    steps: dict[str, Callable[[], bool]] = {
        "the tests": lambda: tests(*paths),
        "the sample": lambda: _wins_the_sample(python),
        "the exchange of saves": lambda: _exchanges_saves(python),
    }
    began, failed = time.monotonic(), []
    for name, step in steps.items():
        say(f"running {name} (at {time.monotonic() - began:.0f} s)")
        if not step():
            failed.append(name)
    say(f"failed: {', '.join(failed)}" if failed else f"passed: {', '.join(steps)}")
    return int(bool(failed))


def _wins_the_sample(python: Interpreter) -> bool:
    status, output = python.run("-m", "pyengine", "demo", "--headless", "--autoplay")
    return status == 0 and "won: level 3" in output


def _exchanges_saves(python: Interpreter) -> bool:
    here = Interpreter([sys.executable], {})
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as scratch:
        ours, theirs = (Path(scratch, name).relative_to(ROOT) for name in ("ours", "theirs"))
        turns = (
            (here, "write", ours),
            (python, "write", theirs),
            (python, "read", ours),
            (here, "read", theirs),
        )
        return all(side.run("-m", "ports.exchange", verb, folder)[0] == 0 for side, verb, folder in turns)

#!/usr/bin/env python3
"""Plays, tests and builds pyengine from a checkout, with nothing but Python and a C compiler.

usage: python3 dev.py COMMAND [options]

  play [demo options]      play the sample game
  test [pytest options]    run the tests
  lint                     run ruff, cython-lint, mypy and stubtest
  wheel                    build an sdist, and a wheel from it, into wheels/
  bench [options]          run the benchmarks

Each installs what it needs into .venv, or into the folder that PYENGINE_VENV names.
"""

import sys

# Before all else, and in a file that old versions can parse, so that they get this far.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"pyengine needs Python 3.11 or later, not {sys.version.split()[0]}; run dev.py with a newer one"
    )

import hashlib
import os
import shlex
import shutil
import subprocess
import sysconfig
import tomllib
from collections.abc import Callable, Iterable
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = Path(os.environ.get("PYENGINE_VENV") or ROOT / ".venv").expanduser().resolve()
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
PIP_INSTALL = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
CONFIG = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))

GET_A_COMPILER = {
    "win32": "install Microsoft's C++ Build Tools",
    "darwin": "run 'xcode-select --install'",
}.get(sys.platform, "install gcc and Python's headers (on Debian: apt install gcc python3-dev)")


def say(text: str) -> None:
    print(f"dev.py: {text}", file=sys.stderr, flush=True)


def run(*command: str | Path, cwd: Path = ROOT) -> int:
    """As if the environment were activated, since cython-lint finds its own tools by PATH."""
    environment = {**os.environ, "PATH": os.pathsep.join([str(SCRIPTS), *os.get_exec_path()])}
    return subprocess.run(command, cwd=cwd, env=environment, check=False).returncode


def must(*command: str | Path, otherwise: str) -> None:
    if run(*command):
        sys.exit(f"dev.py: {otherwise}")


def read_stamp(name: str) -> str:
    """What the environment last recorded under this name."""
    stamp = VENV / f"pyengine-{name}.stamp"
    return stamp.read_text(encoding="utf-8") if stamp.exists() else ""


def write_stamp(name: str, text: str) -> None:
    (VENV / f"pyengine-{name}.stamp").write_text(text, encoding="utf-8")


def digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(bytes(path) + path.read_bytes() for path in sorted(paths))).hexdigest()


def make_venv() -> None:
    if PYTHON.exists() and (VENV / "pyvenv.cfg").exists() and any(SCRIPTS.glob("pip*")):
        return
    if VENV.exists() and not (VENV / "pyvenv.cfg").exists() and (VENV.is_file() or any(VENV.iterdir())):
        sys.exit(f"dev.py: {VENV} exists and is not a virtual environment; set PYENGINE_VENV to a new folder")
    say(f"making a virtual environment in {VENV}")
    for stamp in VENV.glob("pyengine-*.stamp"):
        stamp.unlink()
    advice = f"could not make {VENV}; remove it and try again (Debian needs: apt install python3-venv)"
    must(sys.executable, "-m", "venv", VENV, otherwise=advice)


def install(requirements: Iterable[str]) -> None:
    make_venv()
    installed = read_stamp("requirements").splitlines()
    missing = [requirement for requirement in requirements if requirement not in installed]
    if missing:
        say(f"installing {', '.join(missing)}")
        must(*PIP_INSTALL, *missing, otherwise="pip failed, for the reason above")
        write_stamp("requirements", "\n".join(installed + missing))


def check_compiler() -> None:
    """Windows is left to setuptools, which knows where Visual Studio is."""
    if os.name == "nt":
        return
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")[0]
    if not shutil.which(compiler):
        sys.exit(f"dev.py: the core needs a C compiler, and there is no {compiler!r}; {GET_A_COMPILER}")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit(f"dev.py: the core needs Python.h, which this Python lacks; {GET_A_COMPILER}")


def core_state() -> str:
    """Covers what was built too, since another environment or a `git clean` may have changed that."""
    built = [path for path in (ROOT / "src/pyengine/_core").iterdir() if path.suffix in EXTENSION_SUFFIXES]
    return digest([ROOT / "setup.py", *(ROOT / "src/core").glob("*.*"), *built])


def prepare(*extras: str) -> None:
    """Bring the environment up to date. Python sources are used in place, so only the core is ever built."""
    project = CONFIG["project"]
    identity = repr((str(ROOT), project["name"], project["version"], project["scripts"]))
    is_installed = read_stamp("project") == identity
    is_built = is_installed and read_stamp("core") == core_state()
    if not is_built:
        check_compiler()
    optional = [requirement for extra in extras for requirement in project["optional-dependencies"][extra]]
    install(dict.fromkeys([*CONFIG["build-system"]["requires"], *project["dependencies"], *optional]))
    if is_built:
        return
    advice = f"the core did not build, for the reason above; if that is a missing compiler, {GET_A_COMPILER}"
    if is_installed:
        say("building what changed in the core")
        must(PYTHON, "setup.py", "--quiet", "build_ext", "--inplace", otherwise=advice)
    else:
        say("building the core, which takes a minute or two")
        must(*PIP_INSTALL, "--no-deps", "--no-build-isolation", "--editable", ".", otherwise=advice)
        write_stamp("project", identity)
    write_stamp("core", core_state())


def play(options: list[str]) -> int:
    prepare()
    return run(SCRIPTS / "pyengine", "demo", *options, cwd=Path.cwd())


def test(options: list[str]) -> int:
    prepare("test")
    return run(PYTHON, "-m", "pytest", *options)


def lint(options: list[str]) -> int:
    refuse(options)
    prepare("lint")
    checks = {
        "ruff check": ["ruff", "check"],
        "ruff format": ["ruff", "format", "--check"],
        "cython-lint": ["cython-lint", "src/core"],
        "mypy": ["mypy", "--strict"],
        "stubtest": ["stubtest", "pyengine._core", "--mypy-config-file", "pyproject.toml"],
    }
    failed = [name for name, (program, *arguments) in checks.items() if run(SCRIPTS / program, *arguments)]
    say(f"failed: {', '.join(failed)}" if failed else f"passed: {', '.join(checks)}")
    return 1 if failed else 0


def wheel(options: list[str]) -> int:
    refuse(options)
    check_compiler()
    install(["build>=1.4"])
    say("building an sdist, and a wheel from it, which takes a minute or two")
    return run(PYTHON, "-m", "build", "--quiet", "--outdir", "wheels")


def bench(options: list[str]) -> int:
    prepare("bench")
    return run(PYTHON, "-m", "benchmarks", *options)


def refuse(options: list[str]) -> None:
    if options:
        sys.exit(f"dev.py: this command takes no options, but was given {shlex.join(options)}")


COMMANDS: dict[str, Callable[[list[str]], int]] = {
    command.__name__: command for command in (play, test, lint, wheel, bench)
}


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        return 0 if arguments else 2
    if arguments[0] not in COMMANDS:
        say(f"there is no command {arguments[0]!r}; choose from {', '.join(COMMANDS)}")
        return 2
    try:
        return COMMANDS[arguments[0]](arguments[1:])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

#!/usr/bin/env python3
"""Plays, tests and builds pyengine from a checkout, with nothing but Python and a C compiler.

usage: python3 dev.py COMMAND [options]

  play [demo options]      play the sample game
  test [pytest options]    run the tests, on every core unless some are named
  sanitize [the same]      run them on a core built with AddressSanitizer, UBSan and Cython's checks
  fuzz [options]           fuzz the readers of maps, models, saves and recordings
  conformance [module...]  run CPython's own language tests through the specialising tier
  cluster                  try the sweep example on two Ray nodes, killing a worker midway
  lint                     run ruff, cython-lint, mypy and stubtest
  api [--breaking]         rewrite the API reference, and pin additions to the public API
  wheel [--web]            build an sdist and a wheel from it, or the wheel for browsers, into wheels/
  node [pytest options]    run the portable tests on the wheel for browsers, under Node
  windows [the same]       build for Windows, and run chosen tests (or --all) and the sample under Wine
  arm [the same]           the same for Linux on Arm, under qemu
  browser [the same]       play packaged games in Chromium; or, with --measure, time and weigh them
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

# CPython keeps memory at exit on purpose; and too large a request must be a MemoryError, as it is without.
ASAN_OPTIONS = "detect_leaks=0:allocator_may_return_null=1:malloc_context_size=6:quarantine_size_mb=64"

GET_A_COMPILER = {
    "win32": "install Microsoft's C++ Build Tools",
    "darwin": "run 'xcode-select --install'",
}.get(sys.platform, "install gcc and Python's headers (on Debian: apt install gcc python3-dev)")


def say(text: str) -> None:
    print(f"dev.py: {text}", file=sys.stderr, flush=True)


def run(*command: str | Path, cwd: Path = ROOT, **variables: str) -> int:
    """As if the environment were activated, since cython-lint finds its own tools by PATH."""
    environment = {**os.environ, "PATH": os.pathsep.join([str(SCRIPTS), *os.get_exec_path()]), **variables}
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


def install_optional_extras() -> None:
    """The extras that a game can do without. Only from wheels, since llvmlite's source needs LLVM."""
    for extra in ("jit", "gpu"):
        wanted = CONFIG["project"]["optional-dependencies"][extra]
        if read_stamp(extra) != repr(wanted):
            say(f"installing {', '.join(wanted)}")
            if run(*PIP_INSTALL, "--only-binary=:all:", *wanted):
                say(f"going on without the {extra} extra, for the reason above")
            else:
                write_stamp(extra, repr(wanted))


def compiler_command() -> list[str]:
    return shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")


def check_compiler() -> None:
    """Windows is left to setuptools, which knows where Visual Studio is."""
    if os.name == "nt":
        return
    compiler = compiler_command()[0]
    if not shutil.which(compiler):
        sys.exit(f"dev.py: the core needs a C compiler, and there is no {compiler!r}; {GET_A_COMPILER}")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit(f"dev.py: the core needs Python.h, which this Python lacks; {GET_A_COMPILER}")


def core_state() -> str:
    """Covers what was built too, since another environment or a `git clean` may have changed that."""
    built = [path for path in (ROOT / "src/pyengine/_core").rglob("*") if path.suffix in EXTENSION_SUFFIXES]
    return digest([ROOT / "setup.py", *(ROOT / "src/core").rglob("*.*"), *built])


def requirements(*extras: str) -> list[str]:
    project = CONFIG["project"]
    optional = [requirement for extra in extras for requirement in project["optional-dependencies"][extra]]
    return list(dict.fromkeys([*CONFIG["build-system"]["requires"], *project["dependencies"], *optional]))


def prepare(*extras: str) -> None:
    """Bring the environment up to date. Python sources are used in place, so only the core is ever built."""
    project = CONFIG["project"]
    identity = repr((str(ROOT), project["name"], project["version"], project["scripts"]))
    is_installed = read_stamp("project") == identity
    is_built = is_installed and read_stamp("core") == core_state()
    if not is_built:
        check_compiler()
    install(requirements(*extras))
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
    install_optional_extras()
    return run(SCRIPTS / "pyengine", "demo", *options, cwd=Path.cwd())


def pytest(options: list[str], **variables: str) -> int:
    """Workers take seconds to start, which a few named tests do not repay."""
    is_named = any((ROOT / option.partition("::")[0]).is_file() for option in options)
    workers = [] if is_named else ["--numprocesses=auto", "--dist=worksteal"]
    return run(PYTHON, "-m", "pytest", *workers, *options, **variables)


def test(options: list[str]) -> int:
    prepare("test")
    install_optional_extras()
    return pytest(options)


def sanitizer_runtime() -> str:
    """Python itself is not built with AddressSanitizer, so its library has to be loaded first."""
    if sys.platform == "linux":
        check_compiler()
        asked = [*compiler_command(), "-print-file-name=libasan.so"]
        library = subprocess.run(asked, capture_output=True, text=True, check=False).stdout.strip()
        if os.path.isabs(library):
            return library
    sys.exit("dev.py: sanitize needs Linux, and gcc with its libasan (on Debian: apt install gcc)")


def build_sanitized(folder: Path) -> Path:
    """A copy of the package with a checked core. Returns the folder to import it from."""
    say(f"building a checked core in {folder.relative_to(ROOT)}, which takes a minute or two the first time")
    built, package = folder / "built", folder / "import" / "pyengine"
    command = ("build_ext", "--sanitize", f"--build-lib={built}", f"--build-temp={folder / 'objects'}")
    must(PYTHON, "setup.py", "--quiet", *command, otherwise="the core did not build, for the reason above")
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(ROOT / "src/pyengine", package, ignore=shutil.ignore_patterns("*.so"))
    shutil.copytree(built / "pyengine", package, dirs_exist_ok=True)
    return package.parent


def sanitize(options: list[str]) -> int:
    runtime = sanitizer_runtime()
    install(requirements("test"))
    install_optional_extras()
    folder = ROOT / "build/sanitize"
    path = build_sanitized(folder)
    # To files, since a test may expect a child to fail. UBSan writes only to stderr when it is beside ASan,
    # so it aborts, which ASan reports.
    reports = folder / "reports"
    shutil.rmtree(reports, ignore_errors=True)
    reports.mkdir()
    given = os.environ.get("ASAN_OPTIONS", "")
    options_of_asan = f"{ASAN_OPTIONS}:{given}:handle_abort=1:verify_asan_link_order=0"
    status = pytest(
        ["--capture=sys", *options],
        PYTHONPATH=str(path),
        PYTHONMALLOC="malloc",
        LD_PRELOAD=runtime,
        # ASan takes over dlopen(), after which SDL no longer looks beside itself for its codecs.
        LD_LIBRARY_PATH=os.pathsep.join(map(str, VENV.glob("lib/*/site-packages/sdl2dll/dll"))),
        ASAN_OPTIONS=f"{options_of_asan}:log_path='{reports / 'fault'}'",
        UBSAN_OPTIONS=f"abort_on_error=1:log_path='{reports / 'fault'}'",
    )
    texts = [report.read_text(encoding="utf-8", errors="replace") for report in sorted(reports.iterdir())]
    faults = [text for text in texts if "ERROR: " in text or "runtime error: " in text]
    print(*faults, sep="\n", end="", file=sys.stderr)
    say(f"the sanitizers reported {len(faults) or 'no'} fault{'s' * (len(faults) != 1)}")
    return 1 if faults else status


def lint(options: list[str]) -> int:
    refuse(options)
    prepare("lint")
    checks = {
        "ruff check": ["ruff", "check"],
        "ruff format": ["ruff", "format", "--check"],
        "cython-lint": ["cython-lint", "src/core"],
        "mypy": ["mypy", "--strict"],
        "mypy on the story example": ["mypy", "--strict", "examples/ferry"],
        "stubtest": ["stubtest", "pyengine._core", "--mypy-config-file", "pyproject.toml"],
    }
    failed = [name for name, (program, *arguments) in checks.items() if run(SCRIPTS / program, *arguments)]
    say(f"failed: {', '.join(failed)}" if failed else f"passed: {', '.join(checks)}")
    return 1 if failed else 0


def api(options: list[str]) -> int:
    prepare()
    return run(PYTHON, "-m", "api", *options)


def wheel(options: list[str]) -> int:
    if options == ["--web"]:
        install(CONFIG["build-system"]["requires"])
        return run(PYTHON, "-m", "ports.web_wheel")
    if options:
        sys.exit(f"dev.py: wheel's only option is --web, but it was given {shlex.join(options)}")
    check_compiler()
    install(["build>=1.4"])
    say("building an sdist, and a wheel from it, which takes a minute or two")
    return run(PYTHON, "-m", "build", "--quiet", "--outdir", "wheels")


def node(options: list[str]) -> int:
    install(CONFIG["build-system"]["requires"])
    return run(PYTHON, "-m", "ports.node", *options)


def windows(options: list[str]) -> int:
    prepare()  # for this machine's side of the exchange of saves
    return run(PYTHON, "-m", "ports.windows", *options)


def arm(options: list[str]) -> int:
    prepare()
    return run(PYTHON, "-m", "ports.arm", *options)


def browser(options: list[str]) -> int:
    prepare("browser")
    if options == ["--measure"]:
        return run(PYTHON, "-m", "ports.browser.measure")
    is_named = any((ROOT / option.partition("::")[0]).is_file() for option in options)
    return run(PYTHON, "-m", "pytest", *([] if is_named else ["ports/browser"]), *options)


def bench(options: list[str]) -> int:
    prepare("bench")
    # It pins an older pymunk, which the sprites do not use. The extra has the rest of what it needs.
    must(*PIP_INSTALL, "--no-deps", "arcade==3.3.3", otherwise="pip failed, for the reason above")
    install_optional_extras()
    return run(PYTHON, "-m", "benchmarks", *options)


def fuzz(options: list[str]) -> int:
    prepare("fuzz")
    return run(PYTHON, "-m", "fuzz", *options)


def conformance(options: list[str]) -> int:
    prepare()
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    return run(
        PYTHON, "-m", "conformance", *options, cwd=Path.cwd(), PYTHONPATH=path
    )  # --tests may be relative


def cluster(options: list[str]) -> int:
    refuse(options)
    if not (shutil.which("unshare") and shutil.which("ip")):
        sys.exit("dev.py: cluster needs Linux, with unshare and ip (on Debian: apt install iproute2)")
    prepare("gym")
    install(["ray>=2.61,<3", "tqdm>=4.66", "matplotlib>=3.8"])
    as_root = ["--map-root-user"] if os.geteuid() else []
    return run("unshare", "--net", *as_root, PYTHON, "-u", "tests/learning/cluster_trial.py")


def refuse(options: list[str]) -> None:
    if options:
        sys.exit(f"dev.py: this command takes no options, but was given {shlex.join(options)}")


COMMANDS: dict[str, Callable[[list[str]], int]] = {
    command.__name__: command
    for command in (
        play,
        test,
        sanitize,
        fuzz,
        conformance,
        cluster,
        lint,
        api,
        wheel,
        bench,
        node,
        browser,
        windows,
        arm,
    )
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

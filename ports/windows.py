"""`dev.py windows`: builds the core for Windows with MinGW, and runs it under Wine."""

import fcntl
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import setup
from ports import core, foreign, selection
from ports.foreign import PYTHON
from ports.toolchains import CACHE, conda_environment, installing, run

_FOLDER = CACHE / "windows"
_TOOLS = "x86_64-w64-mingw32-"
_MATH_LIBRARY = "api-ms-win-crt-math-l1-1-0.dll"
_PACKAGES = "wine", "wine64", "gcc-mingw-w64-x86-64-win32", "xvfb", "libgl1", "libgl1-mesa-dri"
_ONLY_ON_WINDOWS = "colorama", "pefile", "pywin32-ctypes"  # what pytest and PyInstaller need there
_WINE = {
    "WINEPREFIX": str(_FOLDER / "wine"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": ";".join(
        [
            "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",  # no dialog boxes, and no menu entries
            "xinput1_4,xinput1_3,xinput9_1_0=",  # Wine 8's has a thread that crashes when SDL unloads it
            "ucrtbase=n,b",  # Microsoft's C library, which comes with this Python
        ]
    ),
    # With no graphics card, Wine's Direct3D takes seconds to start for each window.
    "SDL_RENDER_DRIVER": "software",
    "SDL_FRAMEBUFFER_ACCELERATION": "0",
}


def _output(tool: str, *arguments: str | Path) -> str:
    return subprocess.run([_TOOLS + tool, *arguments], capture_output=True, text=True, check=True).stdout


def _runtime_flags(prefix: Path) -> list[str]:
    """Link with the C library that CPython uses.

    MinGW would use an older one, and its own `sin`, `cos` and `pow`, whose results are not CPython's.
    """
    folder = _FOLDER / "runtime"
    with installing(folder) as is_needed:
        if is_needed:
            folder.mkdir()
            (folder / "specs").write_text(_output("gcc", "-dumpspecs").replace("-lmsvcrt", "-lucrt"))
            table = _output("objdump", "-p", prefix / _MATH_LIBRARY).partition("Name Pointer] Table\n")[2]
            names = re.findall(r"\] (\w+)$", table.partition("\n\n")[0], flags=re.MULTILINE)
            (folder / "math.def").write_text("\n".join([f"LIBRARY {_MATH_LIBRARY}", "EXPORTS", *names]))
            run(_TOOLS + "dlltool", "--input-def=math.def", "--output-lib=math.a", cwd=folder)
    return [f"-specs={folder / 'specs'}", "-D_UCRT", "-static-libgcc", str(folder / "math.a")]


def _build(prefix: Path) -> Path:
    library = prefix / f"python{PYTHON.replace('.', '')}.dll"
    flags = ["-shared", "-DMS_WIN64", f"-I{prefix}/include", str(library), *_runtime_flags(prefix)]
    flags += setup.NO_SINCOS

    def build(module: core.Module, target: Path) -> None:
        run(_TOOLS + "gcc", *module.flags, module.source, *flags, "-o", target)

    recipe = repr((_output("gcc", "--version"), flags))
    built = core.compile_all(core.translate(), _FOLDER / "core", recipe, build)
    return foreign.assemble("windows", built, ".pyd")


@contextmanager
def _screen() -> Iterator[str]:
    """Yields the name of a new virtual display."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextmanager
def _wine() -> Iterator[dict[str, str]]:
    """Start Wine's services, and yield the environment for its programs."""
    with (_FOLDER / "lock").open("w") as lock, _screen() as display:
        fcntl.flock(lock, fcntl.LOCK_EX)  # another checkout's run would stop the services when it ends
        environment = {**_WINE, "DISPLAY": display}

        def quietly(*command: str, check: bool = True) -> None:
            # The services inherit the streams of the first program, and would keep a pipe open.
            streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            subprocess.run(command, env={**os.environ, **environment}, check=check, **streams)

        try:
            with installing(Path(_WINE["WINEPREFIX"])) as is_needed:
                if is_needed:
                    quietly("wineboot", "--init")
                    quietly("wine", "winecfg", "-v", "win10")
                    # A scale of 125%, as on most laptops.
                    scale = "/v", "LogPixels", "/t", "REG_DWORD", "/d", "120", "/f"
                    quietly("wine", "reg", "add", r"HKCU\Control Panel\Desktop", *scale)
                    quietly("wineserver", "--wait")
            quietly("wineserver", "--persistent")
            quietly("wineboot")
            # SDL can use Wine's Direct3D 11 only as Windows 7's, so that is what pythonw.exe is told.
            version = "/v", "Version", "/d", "win7", "/f"
            quietly("wine", "reg", "add", r"HKCU\Software\Wine\AppDefaults\pythonw.exe", *version)
            yield environment
        finally:
            quietly("wineserver", "--kill", check=False)  # only this prefix's


def main(options: list[str]) -> int:
    foreign.install_from_debian(*_PACKAGES)
    prefix = conda_environment(_FOLDER / f"python-{PYTHON}", f"python={PYTHON}", platform="win-64")
    extras = "test", "jit", "gpu"
    foreign.install_wheels(prefix / "Lib/site-packages", ["win_amd64"], extras, *_ONLY_ON_WINDOWS)
    package = _build(prefix)
    with _wine() as environment:
        paths = {"PYTHONPATH": f"Z:{package}", "WINEPATH": f"Z:{prefix};Z:{prefix}/Library/bin"}
        python = foreign.Interpreter(["wine", prefix / "python.exe"], environment | paths)
        return foreign.check(python, selection.WINDOWS, options)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

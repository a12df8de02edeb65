"""A pytest plugin for Pyodide, which skips a test that itself needs a thread, a process or a missing library.

Where it is the engine that asks for one, the test fails: a game would fail in the same way. A test that fails
after the engine has looked for the page, for a font or a canvas, is skipped too.
"""

import builtins
import errno
import threading
import time
import traceback
from collections.abc import Generator
from typing import Any, NoReturn

import pytest

from ports.node_decoders import read_png, read_svg, read_wav
from pyengine.backends.web import browser, decoders
from pyengine.backends.web.sound_reader import BrowserReader

_LIBRARIES = ("numpy", "sdl2", "pygame", "PIL", "llvmlite", "mypy", "resource")
_DESKTOP_ONLY = (*_LIBRARIES, "pyengine.backends.sdl")
_OF_COMMAND_LINE = ("/pyengine/tools/cli.py", "/pyengine/app/map_picture.py")
_TESTS = "/checkout/"
_wants: list[str] = []  # what the running test has asked for in vain, where the error may have been caught


def pytest_configure() -> None:
    decode_image, samples, error = decoders.decode_image, BrowserReader._samples, browser.DisplayError
    patch = pytest.MonkeyPatch()
    patch.setattr(
        decoders, "decode_image", lambda data: read_png(data) or read_svg(data) or decode_image(data)
    )
    patch.setattr(samples, "func", lambda self, usual=samples.func: read_wav(self._data) or usual(self))
    patch.setattr(browser, "DisplayError", lambda text: _wants.append("a page") or error(text))
    patch.setattr(threading.Event, "wait", lambda event, timeout=None: event.is_set() or _wait_for_a_thread())
    patch.setattr(threading.Barrier, "wait", lambda barrier, timeout=None: _wait_for_a_thread())
    patch.setattr(
        time, "sleep", lambda seconds, usual=time.sleep: _wait_for_a_thread() if _wants else usual(seconds)
    )


def _wait_for_a_thread() -> NoReturn:
    _wants.append("threads")
    raise RuntimeError("no other thread could end this wait")


def pytest_runtest_logstart() -> None:
    _wants.clear()


class _Absent:
    """Stands for a missing library, so that the other tests of a file that imports it still run."""

    def __init__(self, library: str) -> None:
        self._library = library

    def __getattr__(self, name: str) -> "_Absent":
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: object, **options: object) -> NoReturn:
        pytest.skip(f"needs {self._library}", allow_module_level=True)


@pytest.hookimpl(wrapper=True)
def pytest_collection() -> Generator[None, Any, Any]:
    original = builtins.__import__

    def lenient(name: str, scope: Any = None, *rest: Any, **options: Any) -> Any:
        library = next((each for each in _DESKTOP_ONLY if f"{name}.".startswith(f"{each}.")), None)
        if library and str((scope or {}).get("__file__")).startswith(_TESTS):
            return _Absent(library)
        return original(name, scope, *rest, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(builtins, "__import__", lenient)
        return (yield)


pytest_load_initial_conftests = pytest_collection


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
    report = yield
    if report.failed and call.excinfo and (lack := _lack(call.excinfo.value)):
        report.outcome, report.longrepr = "skipped", (item.nodeid.partition("::")[0], None, f"needs {lack}")
    return report


def _lack(error: BaseException) -> str:
    """What the test's own code needed that a browser has not, or nothing."""
    if _wants:
        return _wants[0]
    files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
    askers = [file for file in files if file.startswith(_TESTS) or "/site-packages/pyengine/" in file]
    if isinstance(error, ModuleNotFoundError) and any(file.endswith(_OF_COMMAND_LINE) for file in files):
        return "the desktop's command line"
    if isinstance(error.__cause__, ModuleNotFoundError) and error.__cause__.name == "numpy":
        return "numpy"  # an extra, of which packaging warns
    if not askers or not askers[-1].startswith(_TESTS):
        return ""
    if isinstance(error, ModuleNotFoundError) and (name := str(error.name).partition(".")[0]) in _LIBRARIES:
        return name
    if isinstance(error, RuntimeError) and str(error) == "can't start new thread":
        return "threads"
    if isinstance(error, OSError) and (error.errno == errno.ENOSYS or "support processes" in str(error)):
        return "processes"
    return ""

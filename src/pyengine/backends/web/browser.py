"""The bridge to the page's JavaScript.

The page calls Python only to wake it. It queues events, which the game asks for once a frame. So Python may
wait anywhere, even inside a tick, and nothing of the game runs meanwhile.
"""

import asyncio
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from pyengine.render.device import DisplayError


@cache
def page() -> Any:
    """The object that page/main.js registers."""
    try:
        return import_module("_pyengine_page")
    except ImportError:
        raise DisplayError("this needs the page that 'pyengine package --web' writes") from None


def wait(promise: Any) -> Any:
    """Suspend the whole Python stack until a promise settles, while the browser goes on (JSPI)."""
    return _ffi().run_sync(promise)


def wait_for_call(arrange: Callable[[Any], None]) -> None:
    """The same, until the page calls the function that `arrange` is given, and with no delay after that."""
    future = _PromptFuture()
    arrange(_ffi().create_once_callable(future.finish))
    wait(future)


class _PromptFuture(asyncio.Future[None]):
    """Wakes its one waiter at once. The event loop would take several of the browser's tasks to do it."""

    def add_done_callback(self, callback: Callable[[Any], object], /, *, context: object = None) -> None:
        self._wake = callback

    def finish(self) -> None:
        self.set_result(None)
        self._wake(self)


@cache
def _ffi() -> Any:
    return import_module("pyodide.ffi")

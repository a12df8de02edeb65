"""The bridge to the page's JavaScript.

Calls go one way only. The page never calls Python: it queues events, which the game asks for once a frame. So
Python may wait for a promise anywhere, even inside a tick, and nothing of the game runs meanwhile.
"""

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


@cache
def _ffi() -> Any:
    return import_module("pyodide.ffi")

"""The two functions of `_thread` that slicing needs, for a browser.

It has no threads, but Pyodide can suspend a stack until a promise settles. Another stack runs only then, so
these are coroutines, which is all that slicing asks of a thread. A switch takes a microtask, and the page
does not draw or handle events in between.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from pyengine._core.support.recursion import fit_to_browser

_js, _ffi = import_module("js"), import_module("pyodide.ffi")


class Lock:
    """At most one stack waits for it at a time."""

    def __init__(self) -> None:
        self._is_held = False
        self._wake: Any = None

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._is_held and blocking:
            released = _js.Promise.withResolvers()
            self._wake = released.resolve
            timer = _js.setTimeout(self._wake, timeout * 1000) if timeout >= 0 else None
            try:
                _ffi.run_sync(released.promise)
            finally:
                self._wake = None
                _js.clearTimeout(timer)
        was_free, self._is_held = not self._is_held, True
        return was_free

    def release(self) -> None:
        self._is_held = False
        if self._wake is not None:
            self._wake()


allocate_lock = Lock


def start_new_thread(function: Callable[..., object], arguments: tuple[object, ...]) -> None:
    """It begins when the caller next waits. Raises RuntimeError where stacks cannot be suspended."""
    if not _ffi.can_run_sync():
        raise RuntimeError("can't start new thread")
    _waiting.append(lambda: function(*arguments))
    _js.queueMicrotask(_begin_on_new_stack)


def _begin() -> None:
    fit_to_browser()  # each stack has a limit of its own
    _waiting.pop(0)()


_waiting: list[Callable[[], object]] = []
# Only JavaScript can ask for a new stack, by a method of the proxy that Python does not show.
_proxy = _ffi.create_proxy(_begin)
_begin_on_new_stack = _js.Reflect.get(_proxy, "callPromising").bind(_proxy)

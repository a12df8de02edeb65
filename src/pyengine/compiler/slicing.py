"""Running a compiler a slice at a time, so that no frame waits long for it.

A compiler is recursive, so its stack has to be kept between slices. A thread keeps it, but only as a
coroutine would: the thread runs while its caller waits in `advance`, and never beside the game. The work
calls `checkpoint` often, and that is where it is suspended. The game runs between slices, so whatever the
work has looked at may have changed when it goes on. In a browser, stack_switching.py stands in for threads.

On a busy machine, waking a thread can take milliseconds. So work that may fit one slice is first given to
`attempt`, which uses no thread and drops the work if time runs out.
"""

import gc
import math
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import Generic, TypeVar

if sys.platform == "emscripten":
    from pyengine.compiler import stack_switching as _thread
else:
    import _thread

_T = TypeVar("_T")
# In seconds: how far an indivisible step may run past its slice, and the longest one that fits a frame.
_OVERSHOOT, _LONGEST_STEP = 0.0005, 0.002
_LONGEST_WAIT = 10.0  # seconds, for the next slice


class Abandoned(BaseException):
    """The work cannot go on. It passes through a compiler's own handlers, which catch `Exception`."""


class TooLong(Abandoned):
    """The work has a step that fits no frame, so it can only be done with no limit."""


class _Limit:
    """Takes the worker's place in an `attempt`, and abandons the work instead of suspending it."""

    def __init__(self, deadline: float) -> None:
        self.deadline = deadline

    def suspend(self, expected: float) -> None:
        raise TooLong if expected > _LONGEST_STEP else Abandoned


class _Current(threading.local):
    worker: "_Worker | _Limit | None" = None


_current = _Current()


def checkpoint(expected: float = 0.0) -> None:
    """Wait for the next slice if this one is over, or has not the `expected` seconds for the next step."""
    worker = _current.worker
    if worker is not None and perf_counter() + expected > worker.deadline:
        worker.suspend(expected)


def paced(items: Iterable[_T]) -> Iterator[_T]:
    """The items, with a checkpoint before each."""
    for item in items:
        checkpoint()
        yield item


def attempt(work: Callable[[], _T], seconds: float) -> _T:
    """Do the work on this thread. Raises `Abandoned` at its first checkpoint after the time is up."""
    outer, _current.worker = _current.worker, _Limit(perf_counter() + seconds)
    try:
        with _collector_paused():
            return work()
    finally:
        _current.worker = outer


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A collection is too long a step, and would run the game's finalizers inside the compiler."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


class Sliced(Generic[_T]):
    """Work that is done in slices. Dropping it ends the work.

    Its stack is out of the collector's sight, so the work should hold a world only by a weak reference.
    A game's function may hold one all the same, so work that is not resumed for a long while ends by itself.
    """

    result: _T

    def __init__(self, work: Callable[[], _T]) -> None:
        results = self._results = list[_T]()
        self._worker = _Worker(lambda: results.append(work()))  # the lambda must not hold `self`

    def advance(self, seconds: float) -> bool:
        """Work for about this long, which may be infinite. Returns whether there is a `result`.

        It raises what the work raised, or `Abandoned`. After that, or a result, it must not be called again.
        """
        with _collector_paused():
            self._worker.run_for(seconds)
        if self._results:
            self.result = self._results[0]
        return bool(self._results)

    def __del__(self) -> None:
        self._worker.cancel()


class _Worker:
    """The thread's side. Each lock is a signal, which one side releases and the other waits for."""

    def __init__(self, work: Callable[[], object]) -> None:
        self.deadline = self._seconds = 0.0
        self._work = work
        self._process: int | None = None  # in which the thread was started
        self._cancelled = False
        self._errors: list[BaseException] = []
        self._resume, self._suspended = _thread.allocate_lock(), _thread.allocate_lock()
        self._idle = _thread.allocate_lock()  # free between slices; taken to resume, or to time out
        for lock in (self._resume, self._suspended, self._idle):
            lock.acquire()

    def run_for(self, seconds: float) -> None:
        self.deadline, self._seconds = perf_counter() + seconds, seconds
        if self._process is None:
            if seconds == math.inf or not self._start():
                self._work()
                return
        elif self._process == os.getpid() and self._idle.acquire(blocking=False):
            self._resume.release()
        else:
            raise Abandoned  # a fork has left the thread behind, or it has given up waiting
        self._suspended.acquire()
        if self._errors:
            raise self._errors.pop()

    def suspend(self, expected: float) -> None:
        if expected > _LONGEST_STEP:
            raise TooLong
        while not self._cancelled:
            self._idle.release()
            self._suspended.release()
            while not self._resume.acquire(timeout=_LONGEST_WAIT):
                if self._idle.acquire(blocking=False):
                    self.cancel()
            if sys.platform == "emscripten" and not self._cancelled:
                # On a slow machine the switch can take the whole slice, and the work would never end.
                self.deadline = perf_counter() + self._seconds
            if not self._cancelled and expected <= max(self.deadline - perf_counter(), 0) + _OVERSHOOT:
                return
        raise Abandoned

    def cancel(self) -> None:
        self._cancelled, self.deadline = True, 0.0
        with suppress(RuntimeError):  # it has been signalled already
            self._resume.release()

    def _start(self) -> bool:
        """False where there are no threads to be had, and the work must be done at once."""
        try:
            _thread.start_new_thread(self._run, ())
        except RuntimeError:
            return False
        self._process = os.getpid()
        return True

    def _run(self) -> None:
        _current.worker = self
        try:
            self._work()
        except BaseException as error:
            if not self._cancelled:
                self._errors.append(error)
        finally:
            _current.worker = None  # a browser may give this thread's state to the next
            if not self._cancelled:
                self._suspended.release()

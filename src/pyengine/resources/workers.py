"""The threads that run loads: few, shared by all worlds, and never in the way of the program's exit.

Where no thread can be started, as in a browser, the game's own thread runs them: for as long as it waits for
one, and for a short turn whenever it asks whether one has ended. So a loading screen still moves.
"""

from __future__ import annotations

import atexit
import math
import os
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context

MOST_THREADS = 8
# With no threads, in seconds: how long loads may go on being begun, and how long the game then has to itself.
_TURN, _REST = 0.012, 0.008


class Cycle(Exception):
    """Jobs wait for each other. `jobs` goes round the loop, and ends with the one it begins with."""

    def __init__(self, jobs: list[Job]) -> None:
        self.jobs = jobs


class Job:
    """Work that is done once. One that nobody holds any more when its turn comes is skipped."""

    def __init__(self) -> None:
        self.done = False
        self._claimed = False
        self._awaits: Job | None = None

    def run(self) -> None:
        """Do the work, without raising."""
        raise NotImplementedError


class _Running(threading.local):
    job: Job | None = None


class _Workers:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queue: deque[weakref.ref[Job]] = deque()
        self._active: set[Job] = set()
        self._threads = 0
        self._running = _Running()
        self._next_turn = 0.0

    @property
    def current(self) -> Job | None:
        """The job that the calling thread is running."""
        return self._running.job

    def submit(self, job: Job) -> None:
        with self._changed:
            self._queue.append(weakref.ref(job))
            self._hire()

    def wait(self, finished: Callable[[], bool], timeout: float | None) -> bool:
        """Block until `finished()`, which is asked again whenever a job ends. False if time ran out."""
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        if self._is_unstaffed():
            self._run_here(lambda: finished() or time.monotonic() > deadline)
        with self._changed:
            return self._changed.wait_for(finished, None if timeout is None else deadline - time.monotonic())

    def poll(self) -> None:
        """The game is asking after a job. If there are no threads, the jobs may take a turn on this one."""
        if self._threads or self.current is not None or time.monotonic() < self._next_turn:
            return
        if self._is_unstaffed():
            deadline = time.monotonic() + _TURN
            self._run_here(lambda: time.monotonic() > deadline)
            self._next_turn = time.monotonic() + _REST

    def join(self, job: Job) -> None:
        """From inside a job, wait for another. If no thread has it this one runs it, so none starves."""
        waiter = self._running.job
        assert waiter is not None
        with self._changed:
            chain = [waiter, job]
            while chain[-1] is not waiter and (following := chain[-1]._awaits) is not None:
                chain.append(following)
            if chain[-1] is waiter:
                raise Cycle(chain)
            waiter._awaits = job
            mine = self._claim(job)
        try:
            if mine:
                self._run(job)
                with self._changed:
                    self._finish(job)
            else:
                self.wait(lambda: job.done, None)
        finally:
            with self._changed:
                waiter._awaits = None

    def abandon(self) -> None:
        with self._changed:
            self._queue.clear()

    def restart(self) -> None:
        """In a forked child, which has none of the threads."""
        self._changed = threading.Condition()
        self._threads = 0
        for job in self._active:
            job._claimed, job._awaits = False, None
            self._queue.append(weakref.ref(job))
        self._active.clear()

    def _hire(self) -> None:
        if self._queue and self._threads < MOST_THREADS:
            with suppress(RuntimeError):
                threading.Thread(target=self._work, name="pyengine-loader", daemon=True).start()
                self._threads += 1

    def _is_unstaffed(self) -> bool:
        """Whether jobs are waiting, and no thread can be had for them."""
        with self._changed:
            self._hire()
            return bool(self._queue) and not self._threads

    def _run_here(self, is_enough: Callable[[], bool]) -> None:
        while not is_enough():
            with self._changed:
                if not self._queue:
                    return
                job = self._queue.popleft()()
                if job is None or not self._claim(job):
                    continue
            try:
                Context().run(self._run, job)  # as empty as a thread's, so that no recording sees inside it
            finally:
                with self._changed:
                    self._finish(job)

    def _claim(self, job: Job) -> bool:
        if job._claimed:
            return False
        job._claimed = True
        self._active.add(job)
        return True

    def _run(self, job: Job) -> None:
        outer, self._running.job = self._running.job, job
        try:
            job.run()
        finally:
            self._running.job = outer

    def _finish(self, job: Job) -> None:
        job.done = True
        self._active.discard(job)
        self._changed.notify_all()

    def _work(self) -> None:
        job: Job | None = None
        while True:
            with self._changed:
                if job is not None:
                    self._finish(job)
                # Let go before any waiter wakes, so that this thread never keeps a result alive.
                job = None
                while job is None or not self._claim(job):
                    if not self._queue:
                        self._threads -= 1
                        job = None
                        return
                    job = self._queue.popleft()()
            self._run(job)


workers = _Workers()
atexit.register(workers.abandon)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=workers.restart)

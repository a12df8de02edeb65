"""The game's side of the compiler's process: a queue of work, and the thread that feeds it to that process.

LLVM runs in a process of its own, because importing it and writing its input would hold the GIL for longer
than a frame can wait. It also cannot crash the game, is safe from a fork, and gives its memory back when it
is idle. The thread handles only bytes, and keeps no routine alive.
"""

import _thread
import atexit
import os
import subprocess
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable
from typing import Any

from pyengine._core.intrinsics.containers import INTRINSICS
from pyengine._core.vm.blocks.program import Program
from pyengine._core.vm.export import export_layout, export_program, export_routine
from pyengine._core.vm.ir.routine import Routine
from pyengine._core.vm.machine_code import MachineCode
from pyengine.compiler.pipes import WORKER_OPTION, receive, send

_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from pyengine.compiler.llvm.worker import main; main()"
_IDLE_SECONDS = 20.0
_MOST_CRASHES = 3


class CompilerProcess:
    def __init__(self, refuse: Callable[[str], None]) -> None:
        """`refuse` is told why, if it turns out that there can be no machine code."""
        self._refuse = refuse
        self._crashes = 0
        self._reset()
        atexit.register(self._exit)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=lambda: self._starting.acquire(),
                after_in_parent=lambda: self._starting.release(),
                after_in_child=self._forget_parent,
            )

    def _reset(self) -> None:
        self._queue: deque[tuple[weakref.ref[MachineCode], Any]] = deque()  # its first is being compiled
        self._changed = threading.Condition()
        self._starting = threading.RLock()  # a fork must not copy pipes that are only half handed over
        self._has_thread = self._has_ended = False
        self._process: subprocess.Popen[bytes] | None = None

    def submit(self, source: Routine | Program, code: MachineCode) -> None:
        is_routine = isinstance(source, Routine)
        data = export_routine(source) if isinstance(source, Routine) else export_program(source)
        with self._changed:
            if not self._has_thread:
                try:
                    _thread.start_new_thread(self._serve, ())  # unlike Thread.start, it does not wait
                except RuntimeError as error:
                    self._refuse(f"a thread could not be started: {error}")
                    code.give_up(None)
                    return
            self._queue.append((weakref.ref(code), ("routine" if is_routine else "program", data)))
            self._changed.notify_all()

    def wait(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._queue)

    def _serve(self) -> None:
        with self._changed:
            if self._has_thread:
                return
            self._has_thread = True
        while True:
            with self._changed:
                if not self._changed.wait_for(lambda: self._queue, _IDLE_SECONDS):
                    self._has_thread = False
                    process, self._process = self._process, None
                    break
                reference, request = self._queue[0]
            try:
                if reference() is not None:  # or a reload has made it needless
                    self._compile(reference, request)
            except Exception as error:
                self._refuse(f"the compiler's process failed: {error!r}")
            finally:
                if (code := reference()) is not None:
                    code.give_up(None)  # unless it is settled
                code = None
                with self._changed:
                    self._queue.popleft()
                    self._changed.notify_all()
        _stop(process)

    def _compile(self, reference: "weakref.ref[MachineCode]", request: Any) -> None:
        try:
            pipes = self._connect()
            if pipes is None:
                return
            send(pipes[0], request)
            answer = receive(pipes[1])
        except (EOFError, BrokenPipeError):
            process, self._process = self._process, None
            _stop(process)
            self._crashes += 1
            if self._crashes >= _MOST_CRASHES:
                self._end("the compiler's process keeps ending")
            return
        if (code := reference()) is None:
            return
        if isinstance(answer, str):
            code.give_up(answer)
            return
        try:
            code.load(answer)
        except OSError as error:
            self._end(f"the system refuses executable memory: {error.strerror}")

    def _connect(self) -> tuple[int, int] | None:
        """The pipes to and from the process, which is started if need be. None if there is to be none."""
        with self._starting:
            if self._has_ended:
                return None
            process, is_new = self._process or _start(), self._process is None
            self._process = process
        assert process.stdin is not None and process.stdout is not None
        pipes = process.stdin.fileno(), process.stdout.fileno()
        if is_new:
            send(pipes[0], export_layout(INTRINSICS))
            if (reason := receive(pipes[1])) is not None:
                self._end(reason)
                return None
        return pipes

    def _end(self, reason: str) -> None:
        self._has_ended = True
        self._refuse(reason)
        process, self._process = self._process, None
        _stop(process)

    def _exit(self) -> None:
        """The pipes stay open, since the thread may be using them."""
        with self._starting:
            self._has_ended, process = True, self._process
        if process is not None:
            process.kill()
            process.wait()

    def _forget_parent(self) -> None:
        """In a forked child, which asks again for what was queued, and starts a process of its own."""
        for reference, _ in self._queue:
            if (code := reference()) is not None:
                code.give_up(None)
        if self._process is not None:
            self._process.returncode = 0  # so that it is neither killed nor waited for
            _stop(self._process)
        self._reset()


def _start() -> "subprocess.Popen[bytes]":
    """In a group of its own, so that Ctrl-C goes to the game alone."""
    paths = [path for path in sys.path if isinstance(path, str)]
    arguments = [WORKER_OPTION] if getattr(sys, "frozen", False) else ["-P", "-c", _BOOT, *paths]
    return subprocess.Popen(
        [sys.executable, *arguments],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _stop(process: "subprocess.Popen[bytes] | None") -> None:
    if process is not None:
        with process:  # which closes its pipes, and waits
            process.kill()

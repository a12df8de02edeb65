"""Whether there is machine code, and handing hot code to the compiler's process, which is imported late."""

import functools
import importlib.util
import os
import sys
from typing import TYPE_CHECKING

from pyengine._core.vm.blocks.program import Program
from pyengine._core.vm.ir.method import BUILD_REFUSAL
from pyengine._core.vm.ir.routine import Routine
from pyengine._core.vm.machine_code import MachineCode, use_backend
from pyengine.compiler import pipes
from pyengine.compiler.imports import import_in_slices

if TYPE_CHECKING:
    from pyengine.compiler.llvm_process import CompilerProcess

# Each comes after all that it imports.
MODULES = (
    "signal",
    "select",
    "selectors",
    "locale",
    "subprocess",
    "pyengine._core.vm.export",
    "pyengine.compiler.llvm_process",
)


class _Backend:
    """What the core calls when something is hot."""

    def __init__(self) -> None:
        self.is_on = os.environ.get("PYENGINE_JIT") != "0"
        self.failure: str | None = None
        self._process: CompilerProcess | None = None

    def submit(self, source: Routine | Program, code: MachineCode, seconds: float) -> bool:
        """False if it is to be asked again."""
        try:
            return self._submit(source, code, seconds)
        except (MemoryError, RecursionError):
            return False
        except (ImportError, AttributeError) as error:  # such as from a game's own select.py
            self._fail(f"a module that it needs did not load: {error}")
            return False

    def _submit(self, source: Routine | Program, code: MachineCode, seconds: float) -> bool:
        if refusal() is not None:
            use_backend(None)
            return False
        if self._process is None:
            if not import_in_slices(MODULES, seconds):
                return False
            from pyengine.compiler.llvm_process import CompilerProcess

            self._process = CompilerProcess(self._fail)
        self._process.submit(source, code)
        return True

    def wait(self) -> None:
        if self._process is not None:
            self._process.wait()

    def _fail(self, reason: str) -> None:
        self.failure = self.failure or reason


def refusal() -> str | None:
    """Why nothing is compiled to machine code in this process; None if hot code is."""
    if not _backend.is_on:
        return "PYENGINE_JIT=0 has turned it off"
    return BUILD_REFUSAL or _backend.failure or _missing()


@functools.cache
def _missing() -> str | None:
    is_installed = importlib.util.find_spec("llvmlite") is not None
    # Any other frozen program would start the game again, in place of the compiler.
    if getattr(sys, "frozen", False) and not (is_installed and pipes.program_is_worker):
        return "this game was not packaged by `pyengine package --jit`"
    if not is_installed:
        return 'the jit extra is not installed (pip install "pyengine-ecs[jit]")'
    return (
        None
        if sys.maxsize > 1 << 32 and sys.executable
        else "it needs a 64-bit Python that can start another"
    )


def use_machine_code(on: bool, *, eager: bool = False) -> bool:
    """For tests: whether to compile what is hot; or if `eager`, everything. Returns the old value."""
    _backend.is_on, before = on, _backend.is_on
    use_backend(_backend if on else None, eager)
    return before


_backend = _Backend()
use_machine_code(_backend.is_on)

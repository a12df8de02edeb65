"""Compiling one method for blocks, as a job that a runner advances whenever its world's budget has time."""

import math
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import TYPE_CHECKING

from pyengine._core.vm.blocks.program import Program
from pyengine._core.vm.ir.method import use_specialiser
from pyengine._core.vm.ir.routine import Routine
from pyengine.compiler import machine_code  # noqa: F401  (it gives the core its back end)
from pyengine.compiler.imports import import_compilers
from pyengine.compiler.slicing import Abandoned, Sliced, TooLong, attempt

if TYPE_CHECKING:
    from pyengine.compiler.blocks.assumptions import Assumptions
    from pyengine.compiler.ir.emitter import Changes

_ATTEMPTS = 2  # tries at finishing within one slice; the second finds the source already parsed
_LEAST_SLICE = 0.001  # the seconds with which it is worth beginning


class BlockJob:
    """The compilation of `cls.update`, or of a manager's `each` over `cls`."""

    def __init__(self, cls: type, manager: object | None, world: object) -> None:
        self.setback = False
        """Whether the last slice made no progress, so that the runner should wait before the next."""
        self._subject = cls, manager, world
        self._begun: tuple[Assumptions, Sliced[Program]] | None = None
        self._attempts = 0
        self._fits_frames = True

    def advance(self, seconds: float) -> Program | None:
        """Work for about this long. Returns the program once there is one: always, if there is no limit."""
        limited = seconds < math.inf
        self.setback = False
        if not import_compilers(seconds):
            return None
        begun, self._begun = self._begun, None  # so that anything raised ends the attempt
        outdated = begun is not None and not begun[0].hold()
        if limited and (outdated or not self._fits_frames):
            self.setback = True
            return None
        try:
            if begun is None or outdated:
                if limited and seconds < _LEAST_SLICE:
                    return None
                assumptions, work = self._begin()
                if self._attempts < _ATTEMPTS:
                    self._attempts += 1
                    return attempt(work, seconds)
                begun = assumptions, Sliced(work)
            if begun[1].advance(seconds):
                return begun[1].result
        except Abandoned as reason:
            self._fits_frames = not isinstance(reason, TooLong)
            return self.advance(seconds) if not limited else None
        self._begun = begun
        return None

    def _begin(self) -> "tuple[Assumptions, Callable[[], Program]]":
        from pyengine.compiler.blocks.assumptions import Assumptions
        from pyengine.compiler.blocks.compilation import compile_method
        from pyengine.compiler.blocks.graph import Graph

        assumptions = Assumptions(Graph(), *self._subject)
        return assumptions, partial(compile_method, assumptions)


def compile_method(cls: type, manager: object | None, world: object) -> Program:
    """Compile at once, however long it takes."""
    program = BlockJob(cls, manager, world).advance(math.inf)
    assert program is not None
    return program


def _specialise(function: FunctionType, count: int, changes: "Changes", seconds: float) -> Routine | None:
    if not import_compilers(seconds):
        return None
    from pyengine.compiler.ir.compilation import begin

    return begin(function, count, changes)


use_specialiser(_specialise)

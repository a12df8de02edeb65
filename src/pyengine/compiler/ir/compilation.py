"""The compiler of one routine, as the core sees it: it follows an exit, or rebuilds the frames there.

Compilation is lazy. A routine starts as a single exit, and the core calls `follow` at an exit to compile the
path from there. If that cannot be done, `rebuild` deoptimises: it makes generic frames that finish the call.
"""

import os
import traceback
from time import perf_counter
from types import FunctionType
from typing import Any

from pyengine._core.intrinsics.primitives import next_item
from pyengine._core.vm.ir.frames import UNBOUND, Frame
from pyengine._core.vm.ir.routine import Routine, TooLarge
from pyengine.compiler.imports import pin_builtins
from pyengine.compiler.ir import runtime
from pyengine.compiler.ir.body import entry_body
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.bytecode import CALL, Unsupported
from pyengine.compiler.ir.emitter import Changes
from pyengine.compiler.ir.specialiser import Specialiser
from pyengine.compiler.ir.state import Exit, State, Value

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(runtime.FILE))) + os.sep
FAULT = "of a fault in the compiler"

pin_builtins("pyengine.compiler.ir")  # all of which is imported by now


def begin(function: FunctionType, count: int, changes: Changes) -> Routine:
    """A routine for calls with this many arguments. It has no code until a run needs some."""
    routine = Routine()
    routine.compiler = Compilation(routine, function, count, changes)
    return routine


class Compilation:
    def __init__(self, routine: Routine, function: FunctionType, count: int, changes: Changes) -> None:
        self._routine = routine
        self._builder = builder = Builder(routine, changes)
        self._specialiser = Specialiser(builder)
        slots = [builder.constant(function), builder.unbound, *range(1, count + 1)]
        builder.state = State(entry_body(count), slots, count + 1)
        builder.emit("JUMP", exit=builder.state.copy(Exit.PROBE))

    @property
    def refusal(self) -> str | None:
        """Why the function is to be left to Python from now on."""
        return self._builder.refusal

    def follow(self, number: int, seconds: float, rehearsing: bool) -> int:
        """Compile on from an exit for up to this long. Returns where the run is to go, or -1 for nowhere."""
        routine, builder = self._routine, self._builder
        state: State = routine.state_at(number)
        if seconds <= 0 or routine.assumptions.broken or state.exit is Exit.STALE:
            return -1
        if rehearsing and state.exit in (Exit.PYTHON, Exit.POLL):
            return -1
        builder.deadline, builder.rehearsing = perf_counter() + seconds, rehearsing
        is_last_probe = number == routine.length - 1 and state.exit in (Exit.PROBE, Exit.PYTHON)
        if is_last_probe:
            routine.retract()
        target = routine.here()
        self._specialiser.extend(state)
        if not is_last_probe:
            routine.link(number, target)
        return target

    def is_own_fault(self, error: BaseException) -> bool:
        """Whether an error from `follow` is the compiler's own. Others, such as Ctrl-C, go to the game."""
        frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
        file = frame.f_code.co_filename
        if isinstance(error, Unsupported | TooLarge):
            self._builder.refusal = str(error) or "it is too large"
        elif isinstance(error, MemoryError | RecursionError):
            pass
        elif isinstance(error, Exception) and (file.startswith(_PACKAGE) or file.endswith((".pyx", ".pxd"))):
            self._builder.refusal = f"{FAULT}: {error!r} at {os.path.basename(file)}, line {line}"
        else:
            return False
        return True

    def rebuild(self, state: State, error: BaseException | None) -> Frame:
        """The frames that finish the call from this state. `error` is to be raised in them."""
        made: dict[Value, Any] = {}
        if state.thrown and error is None:
            error = self._evaluate(state.thrown, state, made)
        callee, end, resumes = None, len(state.slots), False
        for body, position, base in reversed(state.activations()):
            slots = [self._evaluate(value, state, made) for value in state.slots[base:end]]
            if resumes and body.instructions[position][0] is CALL:  # only its argument was kept
                slots[-1:-1] = UNBOUND, next_item
            frame, resumes = Frame(body, position, slots, callee, error), body.is_generator
            callee, error, end = frame, None, base
            if body.is_generator:  # the caller asks for the item again, which resumes the generator
                made[state.slots[base - 1]], callee = frame, None
        return frame

    def _evaluate(self, value: Value, state: State, made: dict[Value, Any]) -> Any:
        if value < 0:
            return self._builder.value(value)
        if value not in made:
            virtual = state.virtuals.get(value)
            if virtual is None:
                made[value] = self._routine.read(value, state.types[value])
            else:
                parts = [self._evaluate(part, state, made) for part in virtual.parts]
                made[value] = virtual.maker(*virtual.detail, *parts)
        return made[value]

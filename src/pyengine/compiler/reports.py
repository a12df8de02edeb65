"""What `explain` says of one method: which tier ran it, and where its time goes."""

import linecache
import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import NamedTuple, TypeAlias

from pyengine._core.vm.blocks.program import Program
from pyengine._core.vm.ir.method import BUILD_REFUSAL, Method
from pyengine._core.vm.machine_code import Tiering
from pyengine._core.vm.runner import Runner
from pyengine.compiler import machine_code

BlockCompiler: TypeAlias = Callable[[], Program]

_MOST_LINES = 5
_LEAST_SHARE = 0.03  # of the time, for a line to be listed
_GENERIC = "GENERIC", "FINALIZE", "QUIET", "QUIET_EFFECT"
_OFF = "Python, because compile=False"
_YET_TO_RUN = "compiled, and yet to run"
_UNTRIED = "the compiler has had no time to finish it, or a debugger or a coverage tool is on"


class Report(NamedTuple):
    """One method, or with only `lines`, a remark."""

    lines: tuple[str, ...]
    compiled: bool | None = None
    block_calls: int = 0
    specialised_calls: int = 0
    python_calls: int = 0
    time: float = 0.0  # in specialised code; only for weighing methods against each other
    generic_time: float = 0.0
    has_machine_code: bool = False


def method_report(
    title: str, function: object, runner: Runner | None, blocks: BlockCompiler | None
) -> Report:
    """The report for an `update` or an `each`. `blocks` is None for compile=False."""
    calls = (runner.block_calls, runner.specialised_calls, runner.python_calls) if runner else (0, 0, 0)
    in_blocks, specialised, in_python = calls
    native = in_blocks + specialised
    counts = f"  {_count(native, 'update')} ran natively, and {in_python:,} in Python"
    if blocks is None:
        return Report((f"{title}: {_OFF}", counts), False, *calls)
    method = runner.method if runner else None
    refusal = _refusal(function, method)
    profile = _Profile(method if specialised else None)
    scale = specialised / profile.samples if profile.samples else 0.0
    times = scale * profile.seconds, scale * profile.generic_seconds
    if refusal is not None and not in_blocks and (any(calls) or blocks().refusal is not None):
        costliest = (f"  {line}" for line in profile.lines())  # from before it was left to Python
        return Report((f"{title}: Python, because {refusal}", counts, *costliest), False, *calls, *times)
    if runner is None or not native:
        verdict = f"Python, because {_UNTRIED}" if in_python else _YET_TO_RUN
        return Report((f"{title}: {verdict}", counts), not in_python, *calls)
    details = [_tier_line(runner), *_exit_lines(runner, blocks), *profile.lines()]
    details.append(_back_end_line(_tiering(runner)))
    if refusal is not None and in_python:
        details.append(f"Python runs what blocks do not, because {refusal}")
    lines = f"{title}: native", counts, *(f"  {line}" for line in details)
    tiering = _tiering(runner)
    return Report(lines, True, *calls, *times, tiering is not None and tiering.has_code)


def handler_lines(cls: type, compiling: bool) -> Iterator[str]:
    """No world counts the calls of a handler, so this says how each stands in all worlds together."""
    layout = vars(cls).get("__layout__")
    if layout is None:
        return
    for name in dict.fromkeys(name for _, name, _ in layout.handlers):
        title, method = f"{cls.__name__}.{name}, a handler", layout.methods.get(name)
        if not compiling:
            yield f"{title}: {_OFF}"
        elif refusal := _refusal(getattr(cls, name, None), method):
            yield f"{title}: Python, because {refusal}"
        elif method is None:
            yield f"{title}: {_YET_TO_RUN}"
        elif not method.has_run_natively:
            yield f"{title}: Python, because {_UNTRIED}"
        else:
            yield f"{title}: native"
            yield from (f"  {line}" for line in _Profile(method).lines())
            yield f"  {_back_end_line(method.routine.tiering if method.routine else None)}"


def _refusal(function: object, method: Method | None) -> str | None:
    """Why the specialising tier leaves a function to Python, as far as is known."""
    if BUILD_REFUSAL is not None:
        return BUILD_REFUSAL
    from pyengine.compiler.ir.body import body_of

    if type(function) is not FunctionType:
        return "it is not a plain method"
    if method is not None and method.function is function:
        # A method learns of its routine's refusal only when it is next called.
        refusal: str | None = method.refusal or (method.routine.compiler.refusal if method.routine else None)
        if refusal is not None:
            return refusal
    body = body_of(function.__code__, function.__globals__)
    body.prepare(math.inf)
    return body.refusal or ("it is a generator" if body.is_generator else None)


def _tier_line(runner: Runner) -> str:
    if runner.block_calls and runner.specialised_calls:
        return f"tier: blocks for {runner.block_calls:,}, specialised code for {runner.specialised_calls:,}"
    return "tier: blocks" if runner.block_calls else "tier: specialised code"


def _tiering(runner: Runner) -> Tiering | None:
    """That of the tier which ran most of the updates."""
    if runner.block_calls >= runner.specialised_calls:
        return runner.program.tiering if runner.program else None
    return runner.method.routine.tiering if runner.method and runner.method.routine else None


def _back_end_line(tiering: Tiering | None) -> str:
    if tiering is not None and tiering.has_code:
        return "back end: machine code"
    reason = machine_code.refusal() or (tiering and tiering.failure)
    waiting = "its machine code is being compiled" if tiering and tiering.is_queued else "it is not hot yet"
    return f"back end: the interpreter, because {reason or waiting}"


def _exit_lines(runner: Runner, blocks: BlockCompiler) -> Iterator[str]:
    exits = runner.exits()
    # Blocks that were only tried now and then are not where the time goes.
    if not exits or runner.block_calls < runner.specialised_calls:
        return
    function, tried = blocks().function, runner.block_calls + sum(exits.values())
    for (line, reason), count in sorted(exits.items(), key=lambda item: item[0][0] or 0):
        yield f"{_count(count, 'exit')} from blocks ({count / tried:.1%}): {reason}"
        if line is not None and type(function) is FunctionType:
            yield f"  {_source(function.__code__, line)}"


class _Profile:
    """The time of a method's specialised code, by line, over the runs that the core has sampled."""

    def __init__(self, method: Method | None) -> None:
        self._whole = defaultdict[tuple[CodeType, int], float](float)
        self._generic = defaultdict[tuple[CodeType, int], float](float)
        self.samples = 0.0  # proportional to the number of sampled runs
        routine = method.routine if method else None
        if routine is not None:
            listing = routine.listing()
            self.samples = listing[0][-1]  # every run begins with a guard, whose price is fixed
            for (body, position), (operation, *_, seconds) in zip(routine.sites, listing, strict=True):
                if seconds and not body.is_hidden:
                    place = body.code, body.line(position)
                    self._whole[place] += seconds
                    self._generic[place] += seconds * (operation in _GENERIC)
        self.seconds, self.generic_seconds = sum(self._whole.values()), sum(self._generic.values())

    def lines(self) -> Iterator[str]:
        if not self.seconds:
            return
        share = self.generic_seconds / self.seconds
        yield f"{share:.0%} of its time in specialised code is in generic operations; these lines cost most:"
        costliest = sorted(self._whole.items(), key=lambda item: -item[1])[:_MOST_LINES]
        for rank, (place, seconds) in enumerate(costliest):
            if rank == 0 or seconds >= _LEAST_SHARE * self.seconds:
                remark = ", generic" if 2 * self._generic[place] > seconds else ""
                yield f"  {seconds / self.seconds:.0%}{remark}: {_source(*place)}"


def _source(code: CodeType, line: int) -> str:
    from pyengine.compiler.blocks.source import source_file

    path = source_file(code)
    text = "" if path == "<string>" else linecache.getline(path, line).strip()  # 3.13 has `python -c` there
    return f"{os.path.basename(path)}, line {line}" + (f": {text}" if text else "")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"

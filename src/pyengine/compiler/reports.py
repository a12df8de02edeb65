"""What `explain` says of one method: which tier ran it, and where its time goes."""

import linecache
import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import NamedTuple

from pyengine._core.method import Method
from pyengine._core.program import Program
from pyengine._core.runner import Runner

_MOST_LINES = 5
_LEAST_SHARE = 0.03  # of the time, for a line to be listed
_GENERIC = "GENERIC", "FINALIZE", "QUIET", "QUIET_EFFECT"


class Report(NamedTuple):
    compiled: bool
    verdict: str
    lines: list[str]


def method_report(function: object, runner: Runner | None, program: Callable[[], Program]) -> Report:
    """`program` gives what the block compiler makes of the method."""
    method = runner.method if runner else None
    if runner is not None and runner.native_calls:
        return Report(True, "native", list(_native_lines(runner, method, program)))
    refusal = _refusal(function, method)
    if refusal is not None and program().refusal is not None:
        return Report(False, f"Python, because {refusal}", [])
    if runner is None or not runner.python_calls:
        return Report(True, "compiled, and yet to run", [])
    reason = refusal or "a debugger or a coverage tool is on, or the compiler has had no time for it yet"
    return Report(False, f"Python, because {reason}", [])


def handler_lines(cls: type) -> Iterator[str]:
    """Handlers are counted for no one world, so this says only how they stand."""
    layout = vars(cls).get("__layout__")
    for name in dict.fromkeys(name for _, name, _ in layout.handlers) if layout else ():
        method = layout.methods.get(name)  # type: ignore[union-attr]
        if method is not None and method.routine is not None and method.has_run_natively:
            yield f"{cls.__name__}.{name}, a handler: native"
            yield from (f"  {line}" for line in _profile(method))
        elif method is not None and method.refusal is not None:
            yield f"{cls.__name__}.{name}, a handler: Python, because {method.refusal}"


def _refusal(function: object, method: Method | None) -> str | None:
    from pyengine.compiler.ir.body import body_of

    if method is not None and method.function is function and method.refusal is not None:
        return method.refusal
    if type(function) is not FunctionType:
        return "it is not a plain function"
    body = body_of(function.__code__, function.__globals__)
    body.prepare(math.inf)
    return body.refusal or ("it is a generator" if body.is_generator else None)


def _native_lines(runner: Runner, method: Method | None, program: Callable[[], Program]) -> Iterator[str]:
    counts = {"blocks": runner.block_calls, "specialised code": runner.specialised_calls}
    tiers = [
        f"{name} for {count:,}" if all(counts.values()) else name for name, count in counts.items() if count
    ]
    yield f"tier: {', '.join(tiers)}"
    if method is not None and method.refusal is not None:
        yield f"now left to Python, because {method.refusal}"
    exits = runner.exits() if runner.block_calls else {}
    function = program().function if exits else None
    for (line, reason), count in sorted(exits.items(), key=lambda item: item[0][0] or 0):
        share = count / (runner.block_calls + sum(exits.values()))
        yield f"{count:,} exit{'s' * (count != 1)} from blocks ({share:.1%}): {reason}"
        if line is not None and isinstance(function, FunctionType):
            yield f"  {_source(function, line)}"
    if method is not None and runner.specialised_calls:
        yield from _profile(method)


def _profile(method: Method) -> Iterator[str]:
    routine = method.routine
    whole = defaultdict[tuple[object, int], float](float)
    generic = defaultdict[tuple[object, int], float](float)
    for (body, position), (operation, *_, seconds) in (
        zip(routine.sites, routine.listing(), strict=True) if routine else ()
    ):
        if seconds and not body.is_hidden:
            place = body, body.line(position)
            whole[place] += seconds
            generic[place] += seconds * (operation in _GENERIC)
    total = sum(whole.values())
    if total:
        share = sum(generic.values()) / total
        yield f"{share:.0%} of its time is in generic operations; these lines cost most:"
    for place, seconds in sorted(whole.items(), key=lambda item: -item[1])[:_MOST_LINES]:
        if seconds >= _LEAST_SHARE * total:
            remark = ", generic" if 2 * generic[place] > seconds else ""
            yield f"  {seconds / total:.0%}{remark}: {_source(*place)}"


def _source(holder: object, line: int) -> str:
    """`holder` is a function or a body."""
    from pyengine.compiler.blocks.source import source_file

    path = source_file(holder.__code__ if isinstance(holder, FunctionType) else holder.code)  # type: ignore[attr-defined]
    return f"{os.path.basename(path)}, line {line}: {linecache.getline(path, line).strip()}"

"""Calling a test's functions through the tier or plainly, from the same depth of stack."""

import inspect
from collections.abc import Callable
from types import CodeType, FunctionType

import pyengine.compiler.jobs  # noqa: F401  (it gives Method its compiler)
from conformance.outcomes import Tier
from pyengine._core.vm.ir.method import Method
from pyengine._core.vm.ir.routine import Routine
from pyengine.compiler.imports import import_compilers
from pyengine.compiler.ir.compilation import FAULT

import_compilers()  # now, since some tests change how importing works


class Caller:
    """Makes the calls of one test, and remembers the worst way that any of them ran."""

    def __init__(self, use_tier: bool) -> None:
        self.tier: Tier | None = None
        self.refusal: str | None = None
        self._use_tier = use_tier

    def call(self, function: Callable[..., object], *arguments: object) -> object:
        if not self._use_tier:
            return function(*arguments)
        if type(function) is not FunctionType:
            self.note(Tier.REFUSED, "it is not a Python function")
            return function(*arguments)
        method, is_native = Method(function, len(arguments)), None
        try:
            is_native, result = method(*arguments)
            return result
        finally:
            self.note(*_judge(function, method, is_native))

    def note(self, tier: Tier, refusal: str | None) -> None:
        order = [None, *Tier]
        if order.index(tier) > order.index(self.tier) or (refusal or "").startswith(FAULT):
            self.tier, self.refusal = tier, refusal


def _judge(function: FunctionType, method: Method, is_native: bool | None) -> tuple[Tier, str | None]:
    """`is_native` is None if the call raised."""
    routine = method.routine
    if routine is None:
        return Tier.REFUSED, method.refusal or "the compiler did not start"
    if routine.compiler.refusal is not None:
        return Tier.REFUSED, routine.compiler.refusal
    # It would flatter the tier to count a decorator's wrapper as the test.
    decorated = inspect.unwrap(function)
    if decorated is not function and not _has_inlined(routine, decorated.__code__):
        return Tier.REFUSED, "its decorator calls it, and that call was not inlined"
    if is_native is None:
        is_native = not routine.assumptions.broken and any(row[0] == "RAISE" for row in routine.listing())
    return (Tier.NATIVE if is_native else Tier.GENERIC), None


def _has_inlined(routine: Routine, code: CodeType) -> bool:
    states = [state for state in map(routine.state_at, range(routine.length)) if state is not None]
    return any(call.body.code is code for state in states for call in state.activations())

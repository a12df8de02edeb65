"""Functions: making them, and binding the arguments of a call that is inlined."""

import inspect
from collections.abc import Sequence
from types import CodeType, FunctionType
from typing import Any

from pyengine._core.intrinsics import primitives
from pyengine._core.intrinsics.reflection import FUNCTION_OFFSETS, is_intercepted
from pyengine.compiler.ir import runtime
from pyengine.compiler.ir.body import Body
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.rules import mappings, sequences, variables
from pyengine.compiler.ir.rules.registry import Inline, Outcome, rule
from pyengine.compiler.ir.state import LINK, Value

DEEPEST = 24  # activations
ROOM_TO_INLINE = 12000  # instructions
LONGEST_IN_LIBRARY = 600  # generic instructions
_DEFAULTS, _CLOSURE = 2, 3  # among the parts of a virtual function


@rule(primitives.make_function)
def _make_function(builder: Builder, code: Value, namespace: Value) -> Outcome:
    return builder.virtual(
        FunctionType, primitives.make_function, (code, namespace, builder.none, builder.none)
    )


@rule(primitives.set_function_member, wants_types=False)
def _set_member(builder: Builder, value: Value, function: Value, flag: Value) -> Outcome:
    index = {1: _DEFAULTS, 8: _CLOSURE}.get(builder.value(flag))
    is_set = index is not None and builder.maker(function) and builder.set_part(function, index, value)
    return function if is_set else None


def body_for(builder: Builder, function: Value) -> Body | None:
    """The body that a call runs. A non-constant function is guarded to have this code and globals."""
    if builder.maker(function):
        code, namespace = map(builder.value, builder.parts(function)[:2])
    else:
        sample = builder.sample(function)
        code, namespace = sample.__code__, sample.__globals__
        if code.co_filename == runtime.FILE or type(namespace) is not dict or is_intercepted(sample):
            return None
    body = builder.body(code, namespace)
    if builder.maker(function) or body.refusal is not None or (function < 0 and body.is_hidden):
        return body
    if function < 0 and builder.assume_member(sample, "__code__"):
        return body
    if builder.state.known.get((LINK, function, "code")) != builder.constant(code):
        if not builder.may_guess():
            return None
        for name, expected in (("__code__", code), ("__globals__", namespace)):
            exit, raw = builder.retry(), builder.scratch()
            builder.emit("GET_POINTER", raw, function, d=FUNCTION_OFFSETS[name])
            builder.emit("IF_SAME", 0, raw, builder.constant(expected), exit=exit)
        builder.state.known[LINK, function, "code"] = builder.constant(code)
    return body


def _tuple_member(builder: Builder, function: Value, name: str) -> Sequence[Value] | None:
    """The items of a function's `__defaults__` or `__closure__`."""
    if builder.maker(function):
        whole = builder.parts(function)[_DEFAULTS if name == "__defaults__" else _CLOSURE]
    elif function < 0 and (name == "__closure__" or builder.assume_member(builder.value(function), name)):
        return [builder.constant(item) for item in getattr(builder.value(function), name) or ()]
    elif (LINK, function, name) in builder.state.known:
        whole = builder.state.known[LINK, function, name]
    else:
        sample = getattr(builder.inspect(function), name)
        if sample is None:
            return None
        whole = builder.remember(
            (LINK, function, name), builder.load("FIELD", sample, function, d=FUNCTION_OFFSETS[name])
        )
    return () if whole == builder.none else sequences.all_items(builder, builder.typed(whole))


def _keyword_default(builder: Builder, function: Value, name: str) -> Value | None:
    if function > 0 or not builder.assume_member(builder.value(function), "__kwdefaults__"):
        return None
    defaults: Any = builder.value(function).__kwdefaults__
    return variables.load_name(builder, defaults, name) if type(defaults) is dict else None


def bind(
    builder: Builder, function: Value, body: Body, arguments: Sequence[Value], names: tuple[str, ...]
) -> list[Value] | None:
    """The locals with which the call begins; None if CPython is to do it, or to say what is wrong."""
    code: CodeType = body.code
    positional, named = code.co_argcount, code.co_argcount + code.co_kwonlyargcount
    given = [builder.settled(value) for value in arguments]
    count = len(given) - len(names)
    slots = given[: min(count, positional)]
    slots += [builder.unbound] * (body.local_count - len(slots))
    has_star = bool(code.co_flags & inspect.CO_VARARGS)
    if has_star:
        slots[named] = builder.virtual_tuple(given[positional:count])
    elif count > positional:
        return None
    extra = {}
    for name, value in zip(names, given[count:], strict=True):
        if name not in code.co_varnames[code.co_posonlyargcount : named]:
            extra[name] = value
        elif slots[code.co_varnames.index(name)] == builder.unbound:
            slots[code.co_varnames.index(name)] = value
        else:
            return None
    if code.co_flags & inspect.CO_VARKEYWORDS:
        slots[named + has_star] = mappings.virtual_dict(builder, tuple(extra), list(extra.values()))
    elif extra:
        return None
    if builder.unbound in slots[:named] and not _fill_defaults(builder, function, code, slots):
        return None
    if code.co_freevars:
        cells = _tuple_member(builder, function, "__closure__")
        if cells is None or len(cells) != len(code.co_freevars):
            return None
        slots[-len(cells) :] = cells
    return slots


def _fill_defaults(builder: Builder, function: Value, code: CodeType, slots: list[Value]) -> bool:
    positional = code.co_argcount
    if builder.unbound in slots[:positional]:
        defaults = _tuple_member(builder, function, "__defaults__") or ()
        for index, default in zip(range(positional - 1, -1, -1), reversed(defaults), strict=False):
            slots[index] = default if slots[index] == builder.unbound else slots[index]
    for index in range(positional, positional + code.co_kwonlyargcount):
        if slots[index] == builder.unbound:
            slots[index] = _keyword_default(builder, function, code.co_varnames[index]) or builder.unbound
    return builder.unbound not in slots[: positional + code.co_kwonlyargcount]


def opened(
    builder: Builder, function: Value, arguments: Sequence[Value], names: tuple[str, ...] = ()
) -> Inline | None:
    """The activation for a call of a Python function, if it is to be inlined."""
    state = builder.state
    body = body_for(builder, function)
    if body is None or body.refusal is not None:
        return None
    if len(state.callers) >= 2 * DEEPEST:
        return None
    if state.callers and not body.is_hidden:
        nested = sum(activation.body is body for activation in state.activations())
        if nested >= 2 or len(state.callers) >= DEEPEST or builder.routine.length > ROOM_TO_INLINE:
            return None
        if body.is_library and len(body.instructions) > LONGEST_IN_LIBRARY:
            return None
    if body.is_generator and any(body.handlers):  # dropping such a generator would have to run its handlers
        return None
    slots = bind(builder, function, body, arguments, names)
    return None if slots is None else Inline(body, slots)

"""Whole functions: the method being compiled, and those that it calls, which are inlined."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType

from pyengine.compiler.blocks.assumptions import Assumptions
from pyengine.compiler.blocks.context import Context, State
from pyengine.compiler.blocks.expressions import Expressions
from pyengine.compiler.blocks.graph import Node
from pyengine.compiler.blocks.source import Definition, find_definition
from pyengine.compiler.blocks.statements import RESULT, Body
from pyengine.compiler.blocks.values import MANAGER, Leave, Method, Part, Site, Value

_DEEPEST_CALL = 6
_MODELS = "pyengine.compiler.ir.models."  # which stand for one call, however they are divided
_NOT_PLAIN = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_VARIADIC = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS


@dataclass(frozen=True)
class Translation:
    """A whole method, as the final value of each field that it may assign."""

    results: dict[tuple[type, int], Node]
    exit_codes: Node
    sites: tuple[Site, ...]
    work: float  # about how many expressions it evaluates for one entity
    least_work: float  # how many expressions every entity evaluates, whichever branches it takes


def translate(assumptions: Assumptions, function: FunctionType) -> Translation:
    """Raises Leave if no entity could get through the method in blocks."""
    context = Context(assumptions, _inline)
    graph, flow = context.graph, context.flow
    arguments: list[Value] = [MANAGER] if assumptions.has_manager else []
    arguments += [
        Part(assumptions.cls, graph.true),
        context.numbers.of_float(graph.leaf("dt", uniform=True)),
    ]
    body = _enter(context, function, arguments, {})
    body.run()
    sites = tuple(flow.exits.values())
    if not body.returns or graph.true in flow.exits:
        line, reason = flow.exits.get(graph.true, sites[-1])
        raise Leave(reason, line)
    context.join(body.returns)
    results = {(cls, at): node for (cls, at), node in context.state.fields.items() if isinstance(cls, type)}
    return Translation(results, flow.exit_codes(), sites, context.work, context.least_work)


def _inline(
    context: Context, method: Method, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    flow, name = context.flow, method.function.__name__
    caller, path = context.state, flow.path
    if sum(not str(called.__module__).startswith(_MODELS) for called in flow.calls) >= _DEEPEST_CALL:
        raise Leave(f"calls nest more than {_DEEPEST_CALL} deep")
    if method.function not in context.assumptions.inlined:
        context.assumptions.inlined.append(method.function)
    flow.calls.append(method.function)
    try:
        body = flow.attempt(
            lambda: _enter(context, method.function, [*method.receiver, *arguments], keywords)
        )
        if body is not None:
            body.run()
    finally:
        flow.calls.pop()
    if body is None or not body.returns:
        context.state, flow.path = caller, path
        raise Leave(f"it calls {name}()")
    context.join(body.returns)
    result = context.state.variables[RESULT][1]
    context.state, flow.path = State(caller.variables, context.state.fields), path
    return result


def _enter(
    context: Context, function: FunctionType, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Body:
    """Give the context the function's variables, as they are when it has just been called."""
    context.assumptions.enter(function)
    if function.__code__.co_flags & _NOT_PLAIN:
        raise Leave("it is a generator or a coroutine")
    if function.__code__.co_flags & _VARIADIC:
        raise Leave("it takes * or ** arguments, as a decorator's wrapper does")
    definition = find_definition(function)
    values = _bind(context, function, definition, arguments, keywords)
    variables = {name: (context.graph.true, value) for name, value in values.items()}
    context.state = State(variables, dict(context.state.fields))
    return Body(context, Expressions(context, function, definition))


def _bind(
    context: Context,
    function: FunctionType,
    definition: Definition,
    arguments: Sequence[Value],
    keywords: Mapping[str, Value],
) -> dict[str, Value]:
    code = definition.code
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    values = dict(zip(names[: code.co_argcount], arguments, strict=False))
    fits = len(values) == len(arguments) and all(
        name in names[code.co_posonlyargcount :] and name not in values for name in keywords
    )
    values.update(keywords)
    # Not the keyword-only defaults, which are in a dict that could change unseen.
    for name, default in zip(
        reversed(names[: code.co_argcount]), reversed(function.__defaults__ or ()), strict=False
    ):
        values.setdefault(name, context.constant(default))
    if not fits or len(values) != len(names):
        raise Leave("its arguments do not fit, or leave out a keyword-only one")
    return values

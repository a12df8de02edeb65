"""Translating calls: to known functions, to uniform engine queries, and to Python functions (inlined)."""

import ast
from collections.abc import Callable
from dataclasses import replace
from types import FunctionType, MethodType

from pyengine._core.ecs.world import WorldCore
from pyengine._core.vm.blocks.uniforms import Expectation
from pyengine.compiler.blocks import functions, members
from pyengine.compiler.blocks.context import Context, quote
from pyengine.compiler.blocks.values import Leave, Method, Outside, Symbol, Value, VectorMethod
from pyengine.ecs.uniform import UNIFORM_METHODS


def call(context: Context, callee: Value, node: ast.Call, evaluate: Callable[[ast.expr], Value]) -> Value:
    """The result of a call whose function has been evaluated, and whose arguments have not."""
    function: object = None
    if isinstance(callee, Outside):
        callee, function = _resolve(context, callee)
    if context.vectors and (isinstance(callee, VectorMethod) or context.vectors.function(function)):
        given = [evaluate(argument) for argument in node.args]
        keywords = {str(keyword.arg): evaluate(keyword.value) for keyword in node.keywords}
        if not isinstance(callee, VectorMethod):
            return context.vectors.call_function(function, given, keywords, node)
        if not keywords:
            return context.vectors.call_method(callee, given, node)
    name = functions.known_name(function)
    is_query = isinstance(callee, Outside) and _is_uniform_query(function)
    if not isinstance(callee, Method) and (node.keywords or not (name or is_query or function is len)):
        raise Leave(f"it calls {quote(node.func)}()")
    arguments = [evaluate(argument) for argument in node.args]
    if isinstance(callee, Method):
        if any(keyword.arg is None for keyword in node.keywords):
            raise Leave(f"it calls {quote(node.func)}() with **")
        return context.call(
            callee, arguments, {str(keyword.arg): evaluate(keyword.value) for keyword in node.keywords}
        )
    if is_query and isinstance(callee, Outside):
        asked = tuple(_fixed(context, argument, node) for argument in arguments)
        return members.read_outside(context, replace(callee, arguments=asked), node)
    if len(arguments) == 1 and (name in ("min", "max") or function is len):
        arguments = list(members.items_of(context, arguments[0], node.args[0]))
        if function is len:
            return context.constant(len(arguments))
    if name == "math.dist":
        points = [members.items_of(context, argument, node) for argument in arguments]
        if [len(point) for point in points] != [2, 2]:
            raise Leave(f"it calls {quote(node.func)}() with something other than two pairs")
        arguments = [*points[0], *points[1]]
    if name is None:
        raise Leave(f"it calls {quote(node.func)}()")
    numbers = [context.number(argument, node) for argument in arguments]
    return functions.call(context.numbers, name, function, numbers)


def _resolve(context: Context, callee: Outside) -> tuple[Value, object]:
    """The callee, as a Method if it can be inlined; and the pinned function, if it is a known one."""
    found = context.assumptions.peek(callee)
    usable = type(found.__func__ if type(found) is MethodType else found) is FunctionType
    usable |= context.vectors is not None and context.vectors.function(found)
    if not (usable or found is len or functions.known_name(found) or callee.steps[-1:] == ("find",)):
        return callee, None
    pinned = context.assumptions.pin(callee)
    is_bound = pinned.expectation is Expectation.THE_METHOD
    if is_bound and _is_uniform_query(pinned.seen):
        return callee, pinned.seen
    if type(pinned.seen) is FunctionType:
        return Method(pinned.seen, (callee.owner,) if is_bound else ()), None
    return callee, None if is_bound or _is_uniform_query(pinned.seen) else pinned.seen


def _is_uniform_query(function: object) -> bool:
    if type(function) is FunctionType:
        return function in UNIFORM_METHODS
    return function is WorldCore.find


def _fixed(context: Context, argument: Value, node: ast.Call) -> object:
    """The value of a query's argument, which must be the same for every entity."""
    if not isinstance(argument, Symbol) or argument.known is None:
        raise Leave(f"it calls {quote(node.func)}() with a name that may differ between entities")
    if isinstance(argument.known, str):
        return argument.known
    return context.assumptions.pin(argument.known).seen

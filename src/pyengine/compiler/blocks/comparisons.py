"""Truth, `==`, `is` and `in`, for values of any sort."""

import ast

from pyengine.compiler.blocks import members
from pyengine.compiler.blocks.context import Context, quote
from pyengine.compiler.blocks.graph import Node
from pyengine.compiler.blocks.values import NONE, OPAQUE, Leave, Number, Part, Symbol, Value, Vector


def truth(context: Context, value: Value, node: ast.AST) -> Node:
    """The mask of the entities for which the value is true."""
    if isinstance(value, Part):
        context.assumptions.check_plain(value.cls, "__bool__")
        context.assumptions.check_plain(value.cls, "__len__")
        return value.present
    if isinstance(value, Symbol):
        return context.identities.truth(value.code)
    if isinstance(value, Vector) and context.vectors:
        return truth(context, context.vectors.special("__bool__", [value], node), node)
    return context.graph.false if value is NONE else context.numbers.truth(context.number(value, node))


def compare(context: Context, operator: ast.cmpop, left: Value, right: Value, node: ast.AST) -> Node:
    if isinstance(left, Number) and isinstance(right, Number) and not isinstance(operator, _NOT_BY_VALUE):
        return context.numbers.compare(operator, left, right)
    if isinstance(operator, ast.Eq | ast.NotEq) and isinstance(left, Vector) and context.vectors:
        mask = truth(context, context.vectors.special("__eq__", [left, right], node), node)
    elif isinstance(operator, ast.Eq | ast.NotEq):
        mask = _equal(context, left, right, node)
    elif isinstance(operator, ast.Is | ast.IsNot):
        mask = _same(context, left, right, node)
    elif isinstance(operator, ast.In | ast.NotIn):
        mask = _contains(context, right, left, node)
    else:
        raise Leave(f"{quote(node)} orders more than numbers")
    return context.graph.negate(mask) if isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn) else mask


_NOT_BY_VALUE = ast.Is | ast.IsNot | ast.In | ast.NotIn


def _equal(context: Context, left: Value, right: Value, node: ast.AST) -> Node:
    if isinstance(left, Number) and isinstance(right, Number):
        return context.numbers.compare(ast.Eq(), left, right)
    a, b = context.identities.code_of(left), context.identities.code_of(right)
    if a is None or b is None:
        raise Leave(f"{quote(node)} compares values of different sorts")
    return context.identities.equal(a, b)


def _same(context: Context, left: Value, right: Value, node: ast.AST) -> Node:
    graph = context.graph
    if left is NONE or (isinstance(left, Number) and left.is_bool is graph.true and right is not NONE):
        left, right = right, left
    if right is NONE and left is not OPAQUE:
        if isinstance(left, Part):
            return graph.negate(left.present)
        code = context.identities.code_of(left)
        return graph.false if code is None else context.identities.is_none(code)
    if isinstance(left, Number) and isinstance(right, Number) and right.is_bool is graph.true:
        return graph.both(left.is_bool, graph.apply("ieq", left.as_int, right.as_int))
    if (
        isinstance(left, Symbol)
        and isinstance(right, Symbol)
        and str not in (type(left.known), type(right.known))
    ):
        return context.identities.same(left.code, right.code)
    raise Leave(f"it evaluates {quote(node)}")


def _contains(context: Context, container: Value, wanted: Value, node: ast.AST) -> Node:
    if members.is_entity(container):
        return members.look_up(context, container, wanted, node).present
    masks = matches(context, container, wanted, node)
    context.count_work(len(masks) / 2)  # a search through half of the items
    return context.graph.any(masks)


def matches(context: Context, container: Value, wanted: Value, node: ast.AST) -> list[Node]:
    """For each of a container's items or keys, the mask of the entities for which it equals `wanted`."""
    if isinstance(wanted, Number):  # Python finds a NaN by identity
        unequal = context.numbers.compare(ast.NotEq(), wanted, wanted)
        context.flow.leave_if(context.graph.both(wanted.is_float, unequal), "it looks for a NaN")
    elif context.identities.code_of(wanted) is None:  # an empty dict would still hash it
        raise Leave(f"{quote(node)} looks for something other than a number, an enum, a string or an entity")
    return [_equal(context, wanted, item, node) for item in members.items_of(context, container, node)]

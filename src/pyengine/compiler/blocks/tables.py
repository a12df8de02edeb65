"""Looking things up by index or key, in tuples, lists and dicts."""

import ast

from pyengine._core.inputs import InDict
from pyengine.compiler.blocks import comparisons, members
from pyengine.compiler.blocks.context import Context
from pyengine.compiler.blocks.graph import Node
from pyengine.compiler.blocks.values import OPAQUE, Choice, Outside, Symbol, Value


def is_dict(context: Context, value: Value) -> bool:
    return isinstance(value, Outside) and type(context.assumptions.peek(value)) is dict


def item(context: Context, owner: Value, key: Value, node: ast.Subscript) -> Value:
    """`owner[key]`."""
    graph = context.graph
    if isinstance(owner, Choice):
        return context.apply(owner, lambda one: item(context, one, key, node), node)
    if members.is_entity(owner):
        return members.present(context, members.look_up(context, owner, key, node))
    if isinstance(owner, Outside) and is_dict(context, owner):
        if isinstance(key, Symbol) and isinstance(key.known, str):
            return members.read_outside(context, owner.then(InDict(key.known)), node)
        found, value = _search(context, owner, key, node.value)
        context.flow.leave_if(graph.negate(found), "a key is missing")
        return value or OPAQUE
    items, index = members.items_of(context, owner, node.value), context.number(key, node.slice)
    masks = [
        graph.any(graph.apply("ieq", index.as_int, graph.constant(place)) for place in (at, at - len(items)))
        for at in range(len(items))
    ]
    missed = graph.either(index.is_float, graph.negate(graph.any(masks)))
    result: Value | None = None
    for mask, one in zip(masks, items, strict=True):
        if mask is not graph.false:
            result = context.merge(mask, one, result)
    context.flow.leave_if(missed, "an index is out of range")
    return result or OPAQUE


def get(context: Context, owner: Outside, key: Value, default: Value, node: ast.AST) -> Value:
    """`owner.get(key, default)`, of a dict."""
    found, value = _search(context, owner, key, node)
    return context.merge(found, value, default)


def _search(context: Context, owner: Outside, key: Value, node: ast.AST) -> tuple[Node, Value | None]:
    """The mask of the entities whose key is there, and their values."""
    masks = comparisons.matches(context, owner, key, node)
    result: Value | None = None
    for at, mask in enumerate(masks):
        result = context.merge(mask, members.read_outside(context, owner.then(InDict(at)), node), result)
    return context.graph.any(masks), result

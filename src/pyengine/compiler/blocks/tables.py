"""Looking things up by index or key, in tuples, lists and dicts."""

import ast

from pyengine._core.vm.blocks.uniforms import InDict
from pyengine.compiler.blocks import comparisons, members
from pyengine.compiler.blocks.context import Context, quote
from pyengine.compiler.blocks.graph import Node
from pyengine.compiler.blocks.values import OPAQUE, Choice, Leave, Outside, Symbol, Value

_MOST_CELLS = 256  # of a nested table: every one is read for each pass, and compared for each entity


def is_dict(context: Context, value: Value) -> bool:
    return isinstance(value, Outside) and type(context.assumptions.peek(value)) is dict


def item(context: Context, owner: Value, key: Value, node: ast.Subscript) -> Value:
    """`owner[key]`."""
    graph = context.graph
    if isinstance(owner, Choice):
        # A name reads only one item of each row.
        by_name = isinstance(key, Symbol) and isinstance(key.known, str)
        if not by_name and _cells(context, owner) > _MOST_CELLS:
            raise Leave(f"{quote(node)} is in a table of more than {_MOST_CELLS} items")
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


def _cells(context: Context, rows: Outside | Choice) -> int:
    """How many items there are in all the lists, tuples and dicts that an entity may have chosen."""
    context.spend()
    if isinstance(rows, Choice):
        return _cells(context, rows.first) + _cells(context, rows.second)
    sizes = (context.assumptions.peek(rows.then(step)) for step in (None, InDict()))
    return next((size for size in sizes if isinstance(size, int)), 0)


def _search(context: Context, owner: Outside, key: Value, node: ast.AST) -> tuple[Node, Value | None]:
    """The mask of the entities whose key is there, and their values."""
    masks = comparisons.matches(context, owner, key, node)
    result: Value | None = None
    for at, mask in enumerate(masks):
        result = context.merge(mask, members.read_outside(context, owner.then(InDict(at)), node), result)
    return context.graph.any(masks), result

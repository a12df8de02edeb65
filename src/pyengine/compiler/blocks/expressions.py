"""Translating the expressions of one function."""

import ast
from collections.abc import Sequence
from functools import partial
from types import FunctionType

from pyengine._core.vm.blocks.uniforms import Origin
from pyengine.compiler.blocks import calls, comparisons, members, tables
from pyengine.compiler.blocks.context import Context, quote
from pyengine.compiler.blocks.graph import Node
from pyengine.compiler.blocks.source import Definition
from pyengine.compiler.blocks.values import (
    NONE,
    OPAQUE,
    Items,
    Leave,
    Method,
    Number,
    Outside,
    Part,
    Value,
    Vector,
)

_LARGEST_TUPLE = 256


class Expressions:
    """Evaluates syntax in Python's order, raising Leave for what blocks cannot do."""

    def __init__(self, context: Context, function: FunctionType, definition: Definition) -> None:
        self.context = context
        self.graph = context.graph
        self.function = function
        self.definition = definition

    def value(self, node: ast.expr) -> Value:
        context, numbers = self.context, self.context.numbers
        context.count_work(1)
        context.spend()
        match node:
            case ast.Constant(constant):
                return context.constant(constant)
            case ast.Name(name):
                return self._name(self.definition.mangle(name), node)
            case ast.Attribute(ast.Call(ast.Name("super") as builtin, [], []), name):
                return self._inherited(builtin, self.definition.mangle(name), node)
            case ast.Attribute(owner, name):
                return members.get_attribute(context, self.value(owner), self.definition.mangle(name), node)
            case ast.Subscript(owner, key):
                return tables.item(context, self.value(owner), self.value(key), node)
            case ast.Tuple(items):
                return self._tuple(items, node)
            case ast.UnaryOp(ast.Not(), operand):
                return numbers.of_bool(self.graph.negate(self.condition(operand)))
            case ast.UnaryOp(operator, operand):
                value = self.value(operand)
                if isinstance(value, Vector) and context.vectors:
                    return context.vectors.unary(operator, value, node)
                return numbers.unary(operator, context.number(value, operand))
            case ast.BinOp(left, operator, right):
                return self.binary(operator, self.value(left), left, right, in_place=False)
            case ast.BoolOp(operator, operands):
                return self._short_circuit(isinstance(operator, ast.And), operands)
            case ast.Compare(left, operators, rights):
                return numbers.of_bool(self._chain(self.value(left), operators, rights, node))
            case ast.IfExp(test, chosen, otherwise):
                mask = self.condition(test)
                taken = context.either(mask, partial(self.value, chosen), partial(self.value, otherwise))
                if taken is not None:
                    return taken
            case ast.NamedExpr(ast.Name(name), value) if self.is_local(self.definition.mangle(name)):
                result = self.value(value)
                context.state.variables[self.definition.mangle(name)] = (self.graph.true, result)
                return result
            case ast.Call():
                return self._call(node)
        raise Leave(f"it evaluates {quote(node)}")

    def binary(
        self, operator: ast.operator, first: Value, left: ast.expr, right: ast.expr, *, in_place: bool
    ) -> Value:
        """The result of an operator whose left operand has been evaluated."""
        context = self.context
        if context.vectors is None or not isinstance(first, Vector | Items):
            context.number(first, left)
        second = self.value(right)
        if context.vectors and (isinstance(first, Vector) or isinstance(second, Vector)):
            return context.vectors.binary(operator, first, second, in_place, ast.BinOp(left, operator, right))
        return context.numbers.binary(operator, context.number(first, left), context.number(second, right))

    def number(self, node: ast.expr) -> Number:
        return self.context.number(self.value(node), node)

    def sequence(self, node: ast.expr) -> Value:
        """Evaluate something that is only searched or looped over, so a list literal can be a tuple."""
        return self.value(ast.Tuple(node.elts) if isinstance(node, ast.List) else node)

    def condition(self, node: ast.expr) -> Node:
        """The mask of the entities for which the expression is true."""
        if not isinstance(node, ast.BoolOp):
            return comparisons.truth(self.context, self.value(node), node)
        # Only the truth matters here, so the operands may be of any mix of sorts.
        graph, mask = self.graph, self.condition(node.values[0])
        for operand in node.values[1:]:
            later = partial(self.condition, operand)
            if isinstance(node.op, ast.And):
                mask = graph.both(mask, self.context.where(mask, later) or graph.false)
            else:
                mask = graph.either(mask, self.context.where(graph.negate(mask), later) or graph.false)
        return mask

    def is_local(self, name: str) -> bool:
        return name in self.definition.local_names

    def is_builtin(self, node: ast.expr, builtin: object) -> bool:
        """Whether a name refers to this built-in. If so, that is guarded."""
        value = self.value(node) if isinstance(node, ast.Name) else None
        if not isinstance(value, Outside) or self.context.assumptions.peek(value) is not builtin:
            return False
        return self.context.assumptions.pin(value).seen is builtin

    def _name(self, name: str, node: ast.expr) -> Value:
        free = self.definition.code.co_freevars
        if name in free:
            return members.read_outside(
                self.context, Outside(Origin.CLOSURE, (self.function, free.index(name))), node
            )
        if not self.is_local(name):
            return members.read_outside(self.context, Outside(Origin.GLOBAL, self.function, name), node)
        bound, value = self.context.state.variables.get(name, (self.graph.false, OPAQUE))
        self.context.flow.leave_if(self.graph.negate(bound), f"{name} has no value yet")
        return value

    def _tuple(self, items: Sequence[ast.expr], node: ast.expr) -> Items:
        result = Items(tuple(self.value(item) for item in items))
        if result.size > _LARGEST_TUPLE:
            raise Leave(f"{quote(node)} holds more than {_LARGEST_TUPLE} values")
        return result

    def _inherited(self, builtin: ast.expr, name: str, node: ast.expr) -> Value:
        """`super().name`, on the component being updated, whose exact class is known."""
        assumptions, code = self.context.assumptions, self.definition.code
        if self.is_builtin(builtin, super) and "__class__" in code.co_freevars and code.co_argcount:
            receiver, defining = self._name(code.co_varnames[0], node), self._name("__class__", node)
            if receiver == Part(assumptions.cls, self.graph.true) and isinstance(defining, Outside):
                inherited = Outside(Origin.SUPER, (assumptions.cls, assumptions.pin(defining).seen), name)
                if type(function := assumptions.pin(inherited).seen) is FunctionType:
                    return Method(function, (receiver,))
        raise Leave(f"it reads {quote(node)}")

    def _short_circuit(self, is_and: bool, operands: Sequence[ast.expr]) -> Value:
        first = self.value(operands[0])
        if len(operands) == 1:
            return first
        truth = comparisons.truth(self.context, first, operands[0])
        goes_on = truth if is_and else self.graph.negate(truth)
        rest = self.context.where(goes_on, partial(self._short_circuit, is_and, operands[1:]))
        return self.context.merge(goes_on, rest, None if goes_on is self.graph.true else first)

    def _chain(
        self, left: Value, operators: Sequence[ast.cmpop], rights: Sequence[ast.expr], node: ast.Compare
    ) -> Node:
        searched = isinstance(operators[0], ast.In | ast.NotIn) and len(operators) == 1
        right = self.sequence(rights[0]) if searched else self.value(rights[0])
        mask = comparisons.compare(self.context, operators[0], left, right, node)
        if len(operators) == 1:
            return mask
        rest = self.context.where(mask, partial(self._chain, right, operators[1:], rights[1:], node))
        return self.graph.both(mask, rest or self.graph.false)

    def _call(self, node: ast.Call) -> Value:
        try:
            if isinstance(node.func, ast.Attribute) and node.func.attr == "get":
                owner = self.value(node.func.value)
                if members.is_entity(owner) and len(node.args) == 1 and not node.keywords:
                    return members.look_up(self.context, owner, self.value(node.args[0]), node)
                if isinstance(owner, Outside) and tables.is_dict(self.context, owner) and not node.keywords:
                    key, *default = [self.value(argument) for argument in node.args] or [OPAQUE]
                    if len(default) <= 1:
                        return tables.get(self.context, owner, key, (*default, NONE)[0], node)
                callee = members.get_attribute(self.context, owner, "get", node.func)
            else:
                callee = self.value(node.func)
        except Leave:
            raise Leave(f"it calls {quote(node.func)}()") from None
        return calls.call(self.context, callee, node, self.value)

"""Python's operators on floats, ints and bools, as graph nodes.

Each gives exactly Python's result. Where 64-bit arithmetic could not (overflow, division by zero, an int too
large for a float), the entity exits from blocks, and its method is run for it alone.
"""

import ast

from pyengine.compiler.blocks.flow import Flow
from pyengine.compiler.blocks.graph import Node
from pyengine.compiler.blocks.values import Leave, Number

_OVERFLOW = "an integer outgrows 64 bits"
_INEXACT = "an integer is too large to treat as a float"
_ADD_SUB_MUL = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul"}
_DIVISIONS = {ast.FloorDiv: "floordiv", ast.Mod: "mod"}
_BITS = {ast.BitAnd: "bit_and", ast.BitOr: "bit_or", ast.BitXor: "bit_xor"}
_ORDERINGS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "lt", ast.GtE: "le", ast.Eq: "eq", ast.NotEq: "ne"}


class Arithmetic:
    """Each operator is built for ints and for floats, and each entity takes the one that Python would."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.graph = flow.graph

    def of_float(self, node: Node) -> Number:
        return Number(self.graph.true, self.graph.false, self.graph.false, node)

    def of_int(self, node: Node) -> Number:
        return Number(self.graph.false, self.graph.false, node, self.graph.apply("to_float", node))

    def of_bool(self, node: Node) -> Number:
        return Number(self.graph.false, self.graph.true, node, self.graph.apply("to_float", node))

    def of_type(self, kind: type, node: Node) -> Number:
        return {float: self.of_float, int: self.of_int, bool: self.of_bool}[kind](node)

    def select(self, mask: Node, a: Number, b: Number) -> Number:
        graph = self.graph
        is_float = graph.select(mask, a.is_float, b.is_float)
        if a.is_float is graph.true or b.is_float is graph.true:
            as_int = b.as_int if a.is_float is graph.true else a.as_int
        else:
            as_int = graph.select(mask, a.as_int, b.as_int)
        if is_float is graph.false:
            as_float = graph.apply("to_float", as_int)
        else:
            as_float = graph.select(mask, a.as_float, b.as_float)
        return Number(is_float, graph.select(mask, a.is_bool, b.is_bool), as_int, as_float)

    def truth(self, a: Number) -> Node:
        graph = self.graph
        if a.is_bool is graph.true:
            return a.as_int
        if a.is_float is graph.false:
            return graph.apply("ine", a.as_int, graph.false)
        return graph.apply("fne", a.as_float, graph.constant(0.0))

    def unary(self, operator: ast.unaryop, a: Number) -> Number:
        graph = self.graph
        if isinstance(operator, ast.UAdd):
            return Number(a.is_float, graph.false, a.as_int, a.as_float)
        if isinstance(operator, ast.Invert):
            self.flow.leave_if(graph.either(a.is_float, a.is_bool), "~ is used on a float or a bool")
            return self.of_int(graph.apply("bit_xor", a.as_int, graph.constant(-1)))
        self._leave_if_int(a.is_float, graph.apply("isub_leaves", graph.false, a.as_int), _OVERFLOW)
        negated = graph.apply("isub", graph.false, a.as_int)
        return self._either(a.is_float, negated, graph.apply("fneg", a.as_float))

    def absolute(self, a: Number) -> Number:
        graph = self.graph
        self._leave_if_int(a.is_float, graph.apply("isub_leaves", graph.false, a.as_int), _OVERFLOW)
        negative = graph.apply("ilt", a.as_int, graph.false)
        size = graph.select(negative, graph.apply("isub", graph.false, a.as_int), a.as_int)
        return self._either(a.is_float, size, graph.apply("fabs", a.as_float))

    def whole(self, a: Number, rounding: str | None) -> Number:
        """The int that `a` gives when rounded by the named operation, or else towards zero."""
        graph = self.graph
        too_large = graph.both(a.is_float, graph.apply("to_int_leaves", a.as_float))
        self.flow.leave_if(too_large, "a float does not fit a 64-bit integer")
        rounded = a.as_float if rounding is None else graph.apply(rounding, a.as_float)
        return self.of_int(graph.select(a.is_float, graph.apply("to_int", rounded), a.as_int))

    def binary(self, operator: ast.operator, a: Number, b: Number) -> Number:
        graph, kind = self.graph, type(operator)
        is_float = graph.either(a.is_float, b.is_float)
        if name := _ADD_SUB_MUL.get(kind):
            self._leave_if_int(is_float, graph.apply(f"i{name}_leaves", a.as_int, b.as_int), _OVERFLOW)
            as_int = graph.apply(f"i{name}", a.as_int, b.as_int)
            return self._either(is_float, as_int, graph.apply(f"f{name}", a.as_float, b.as_float))
        if name := _BITS.get(kind):
            self.flow.leave_if(is_float, "a bit operation is used on a float")
            bits = self.of_int(graph.apply(name, a.as_int, b.as_int))
            return Number(graph.false, graph.both(a.is_bool, b.is_bool), bits.as_int, bits.as_float)
        if kind is ast.Pow:
            return self._power(is_float, a, b)
        if kind is ast.Div or kind in _DIVISIONS:
            return self._divide(_DIVISIONS.get(kind), is_float, a, b)
        if kind in (ast.LShift, ast.RShift):
            self.flow.leave_if(is_float, "a bit operation is used on a float")
            return self._shift(kind is ast.LShift, a.as_int, b.as_int)
        raise Leave("it multiplies matrices")

    def compare(self, operator: ast.cmpop, a: Number, b: Number) -> Node:
        graph, name = self.graph, _ORDERINGS[type(operator)]
        if isinstance(operator, ast.Gt | ast.GtE):
            a, b = b, a
        # Python compares an int with a float exactly.
        for one, other in ((a, b), (b, a)):
            self._leave_if_int(one.is_float, graph.both(other.is_float, self._inexact(one)), _INEXACT)
        as_floats = graph.apply(f"f{name}", a.as_float, b.as_float)
        if self._inexact(a) is self._inexact(b) is graph.false:
            return as_floats
        as_ints = graph.apply(f"i{name}", a.as_int, b.as_int)
        return graph.select(graph.either(a.is_float, b.is_float), as_floats, as_ints)

    def finite(self, node: Node, reason: str) -> Number:
        """A float result, with an exit where it is not finite, since Python may raise there."""
        self.flow.leave_if(self.graph.apply("not_finite", node), reason)
        return self.of_float(node)

    def _divide(self, name: str | None, is_float: Node, a: Number, b: Number) -> Number:
        graph = self.graph
        self.flow.leave_if(graph.negate(self.truth(b)), "it divides by zero")
        if name is None:
            self._leave_if_int(is_float, graph.either(self._inexact(a), self._inexact(b)), _INEXACT)
            return self.of_float(graph.apply("fdiv", a.as_float, b.as_float))
        if name == "floordiv":
            lowest = graph.apply("ieq", a.as_int, graph.constant(-(2**63)))
            by_minus_one = graph.apply("ieq", b.as_int, graph.constant(-1))
            self._leave_if_int(is_float, graph.both(lowest, by_minus_one), _OVERFLOW)
        as_int = graph.costly(f"i{name}", a.as_int, b.as_int, self.flow.path)
        return self._either(
            is_float, as_int, graph.costly(f"f{name}", a.as_float, b.as_float, self.flow.path)
        )

    def _shift(self, left: bool, a: Node, places: Node) -> Number:
        graph = self.graph
        beyond = graph.apply("ine", graph.apply("bit_and", places, graph.constant(~63)), graph.false)
        self.flow.leave_if(beyond, "it shifts by a negative number, or by more than 63")
        shifted = graph.apply("shift_left" if left else "shift_right", a, places)
        if left:
            self.flow.leave_if(graph.apply("ine", graph.apply("shift_right", shifted, places), a), _OVERFLOW)
        return self.of_int(shifted)

    def _power(self, is_float: Node, a: Number, b: Number) -> Number:
        graph, path = self.graph, self.flow.path
        # An int to a negative power is worked out in floats.
        if b.as_int.operation != "constant" or b.as_int.detail < 0:
            is_float = graph.either(is_float, graph.apply("ilt", b.as_int, graph.false))
        self._leave_if_int(is_float, graph.costly("ipow_leaves", a.as_int, b.as_int, path), _OVERFLOW)
        as_float = graph.costly("fpow", a.as_float, b.as_float, path)
        failed = graph.both(is_float, graph.apply("not_finite", as_float))
        self.flow.leave_if(failed, "a power is not an ordinary finite float")
        return self._either(is_float, graph.costly("ipow", a.as_int, b.as_int, path), as_float)

    def _either(self, is_float: Node, as_int: Node, as_float: Node) -> Number:
        graph = self.graph
        if is_float is graph.true:
            return self.of_float(as_float)
        as_float = graph.select(is_float, as_float, graph.apply("to_float", as_int))
        return Number(is_float, graph.false, as_int, as_float)

    def _inexact(self, a: Number) -> Node:
        return self.graph.false if a.is_bool is self.graph.true else self.graph.apply("inexact", a.as_int)

    def _leave_if_int(self, is_float: Node, mask: Node, reason: str) -> None:
        self.flow.leave_if(self.graph.both(self.graph.negate(is_float), mask), reason)

"""The operations of a method as a graph, with equal ones shared and the obvious ones folded away.

This is the block compiler's intermediate form: a DAG with value numbering and constant folding. A node is
always created after its operands, so creation order is a valid execution order.
"""

import operator
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from pyengine.compiler.slicing import checkpoint


def _wrapped(operation: Callable[[int, int], int], a: int, b: int) -> int:
    return (operation(a, b) + 2**63) % 2**64 - 2**63


def _overflows(operation: Callable[[int, int], int], a: int, b: int) -> bool:
    return _wrapped(operation, a, b) != operation(a, b)


_FOLDS: dict[str, Callable[..., float]] = {
    "to_float": float,
    "inexact": lambda a: abs(a) > 2**53,
    "fneg": operator.neg,
    "bit_and": operator.and_,
    "bit_xor": operator.xor,
    **{f"{kind}{name}": getattr(operator, name) for kind in "if" for name in ("eq", "ne", "lt", "le")},
    **{f"i{name}": partial(_wrapped, getattr(operator, name)) for name in ("add", "sub", "mul")},
    **{f"i{name}_leaves": partial(_overflows, getattr(operator, name)) for name in ("add", "sub", "mul")},
}
_MASKS = {f"{kind}{name}" for kind in "if" for name in ("eq", "ne", "lt", "le")}


@dataclass(frozen=True, eq=False)
class Node:
    """One value for each entity: a leaf, or the result of one of the executor's operations."""

    operation: str
    operands: tuple["Node", ...]
    detail: Any  # a constant's value, a column as (class, index), or a call's function
    uniform: bool  # the same for every entity, so worked out once
    upper_bound: int | None = None  # set if the value is known to be an integer from 0 to this

    def __repr__(self) -> str:
        return f"<Node {self.operation}>"


class Graph:
    """Makes nodes. Every operation is pure and cannot fail, so any may be shared, hoisted or dropped."""

    def __init__(self) -> None:
        self._nodes: dict[Hashable, Node] = {}
        self.effort = 0  # operations requested: a deterministic measure of compile time
        self.false = self.constant(0)
        self.true = self.constant(1)

    @property
    def nodes(self) -> list[Node]:
        """All the nodes, each after its operands."""
        return list(self._nodes.values())

    def release(self) -> None:
        """Drop the nodes one by one, since freeing a large graph at once is a long step."""
        while self._nodes:
            checkpoint()
            self._nodes.popitem()

    def constant(self, value: float) -> Node:
        value = value if isinstance(value, float) else int(value)
        # Keyed by repr, since 0, 0.0 and -0.0 are all equal.
        upper_bound = value if isinstance(value, int) and value >= 0 else None
        return self._nodes.setdefault(repr(value), Node("constant", (), value, True, upper_bound))

    def leaf(self, operation: str, detail: Hashable = None, *, uniform: bool) -> Node:
        return self._nodes.setdefault((operation, detail), Node(operation, (), detail, uniform))

    def apply(self, operation: str, *operands: Node, function: object = None) -> Node:
        self.effort += 1
        checkpoint()
        if operation in _FOLDS and all(node.operation == "constant" for node in operands):
            return self.constant(_FOLDS[operation](*(node.detail for node in operands)))
        if operation == "fadd":
            for product, other in (operands, operands[::-1]):
                if product.operation == "fmul" and not product.uniform:
                    return self.apply("add_product", *product.operands, other)
        if (
            operation.endswith("_leaves")
            and _upper_bound(operation.removesuffix("_leaves"), operands) is not None
        ):
            return self.false
        if operands[0].upper_bound is not None:
            if operation == "inexact" and operands[0].upper_bound <= 2**53:
                return self.false
            if operation == "to_float" and operands[0].upper_bound < 2**52:
                operation = "small_to_float"
            elif operation == "shift_right":
                operation = "shift_right_positive"
        uniform = all(node.uniform for node in operands)
        node = Node(operation, operands, function, uniform, _upper_bound(operation, operands))
        return self._nodes.setdefault((operation, operands, function), node)

    def probe(self, operation: str, entity: Node, column: tuple[type, int]) -> Node:
        """A read of another entity. Earlier blocks may have changed it, so it is never hoisted."""
        return self._nodes.setdefault((operation, entity, column), Node(operation, (entity,), column, False))

    def costly(self, operation: str, a: Node, b: Node, where: Node, function: object = None) -> Node:
        """An operation that is skipped for the entities outside `where`."""
        return self.apply(operation, a, b, self.true if a.uniform and b.uniform else where, function=function)

    def select(self, mask: Node, chosen: Node, otherwise: Node) -> Node:
        if mask is self.true or chosen is otherwise:
            return chosen
        if mask is self.false:
            return otherwise
        if (positive := self._negated(mask)) is not None:
            return self.select(positive, otherwise, chosen)
        if chosen is self.true and otherwise is self.false:
            return mask
        return self.apply("select", chosen, otherwise, mask)

    def both(self, a: Node, b: Node) -> Node:
        if self.false in (a, b):
            return self.false
        return b if a in (self.true, b) else a if b is self.true else self.apply("bit_and", a, b)

    def either(self, a: Node, b: Node) -> Node:
        if self.true in (a, b):
            return self.true
        return b if a in (self.false, b) else a if b is self.false else self.apply("bit_or", a, b)

    def negate(self, mask: Node) -> Node:
        if mask in (self.true, self.false):
            return self.false if mask is self.true else self.true
        return self._negated(mask) or self.apply("bit_xor", mask, self.true, function="not")

    def any(self, masks: Iterable[Node]) -> Node:
        return reduce(self.either, masks, self.false)

    def _negated(self, mask: Node) -> Node | None:
        return mask.operands[0] if mask.operation == "bit_xor" and mask.detail == "not" else None


def _upper_bound(operation: str, operands: tuple[Node, ...]) -> int | None:
    """An upper bound for a result that cannot be negative, which spares hashes their overflow tests."""
    a, b = operands[0].upper_bound, operands[min(1, len(operands) - 1)].upper_bound
    upper_bound = None
    if operation in _MASKS:
        upper_bound = 1
    elif operation == "bit_and" and (a is not None or b is not None):
        upper_bound = min(bound for bound in (a, b) if bound is not None)
    elif operation == "shift_right_positive" and a is not None:
        upper_bound = a >> (operands[1].detail & 63 if operands[1].operation == "constant" else 0)
    elif a is not None and b is not None:
        every_bit = (1 << max(a, b).bit_length()) - 1
        bounds = {
            "iadd": a + b,
            "imul": a * b,
            "select": max(a, b),
            "bit_or": every_bit,
            "bit_xor": every_bit,
        }
        upper_bound = bounds.get(operation)
    return upper_bound if upper_bound is not None and upper_bound < 2**63 else None

"""The operations of a method as a graph, with equal ones shared and the obvious ones folded away."""

import operator
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

_FOLDS: dict[str, Callable[..., float]] = {
    "to_float": float,
    "inexact": lambda a: abs(a) > 2**53,
    "fneg": operator.neg,
    "isub": lambda a, b: (a - b + 2**63) % 2**64 - 2**63,
    "isub_leaves": lambda a, b: not -(2**63) <= a - b < 2**63,
    "feq": operator.eq,
    "fne": operator.ne,
    "ieq": operator.eq,
    "ine": operator.ne,
}


@dataclass(frozen=True, eq=False)
class Node:
    """One value for each entity: a leaf, or the result of one of the executor's operations."""

    operation: str
    operands: tuple["Node", ...]
    detail: Any  # a constant's value, a load's (class, column), or a call's function
    uniform: bool  # the same for every entity, so worked out once

    def __repr__(self) -> str:
        return f"<Node {self.operation}>"


class Graph:
    """Makes nodes. Every operation is pure and cannot fail, so any may be shared, hoisted or dropped."""

    def __init__(self) -> None:
        self._nodes: dict[Hashable, Node] = {}
        self.false = self.constant(0)
        self.true = self.constant(1)

    @property
    def nodes(self) -> list[Node]:
        """All of them, each after its operands."""
        return list(self._nodes.values())

    def constant(self, value: float) -> Node:
        value = value if isinstance(value, float) else int(value)
        # By its text, since 0, 0.0 and -0.0 are all equal.
        return self._nodes.setdefault(repr(value), Node("constant", (), value, True))

    def leaf(self, operation: str, detail: Hashable = None, *, uniform: bool) -> Node:
        return self._nodes.setdefault((operation, detail), Node(operation, (), detail, uniform))

    def apply(self, operation: str, *operands: Node, function: object = None) -> Node:
        if operation in _FOLDS and all(node.operation == "constant" for node in operands):
            return self.constant(_FOLDS[operation](*(node.detail for node in operands)))
        node = Node(operation, operands, function, all(node.uniform for node in operands))
        return self._nodes.setdefault((operation, operands, function), node)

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

    def _negated(self, mask: Node) -> Node | None:
        return mask.operands[0] if mask.operation == "bit_xor" and mask.detail == "not" else None

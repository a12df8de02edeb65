"""Translating expressions. None has a side effect, so each is just a value and its exits."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from pyengine._core.inputs import Expectation, Origin
from pyengine._core.layout import Field, Storage
from pyengine.compiler import functions
from pyengine.compiler.arithmetic import Arithmetic
from pyengine.compiler.flow import Flow
from pyengine.compiler.graph import Node
from pyengine.compiler.source import Definition
from pyengine.compiler.surroundings import Surroundings, layout_of
from pyengine.compiler.values import (
    CONSTANT,
    ENTITY,
    MANAGER,
    MIXED,
    NONE,
    Leave,
    Number,
    Outside,
    Part,
    Value,
)
from pyengine.component import Transform

Column = tuple[type, int]
_COLUMN_TYPES = {Storage.FLOAT: float, Storage.INT: int, Storage.BOOL: bool}


@dataclass
class State:
    """The method's variables, and the fields that it has assigned, at one point."""

    variables: dict[str, tuple[Node, Value]] = field(
        default_factory=dict
    )  # with the mask of where it is bound
    fields: dict[Column, Node] = field(default_factory=dict)

    def copy(self) -> "State":
        return State(dict(self.variables), dict(self.fields))


def quote(node: ast.AST) -> str:
    """A short piece of source, for a reason."""
    text = ast.unparse(node).partition("\n")[0]
    return text if len(text) <= 40 else f"{text[:37]}..."


class Expressions:
    """Evaluates syntax in `state`, raising Leave for what only Python can do."""

    def __init__(self, flow: Flow, surroundings: Surroundings, definition: Definition) -> None:
        self.flow = flow
        self.graph = flow.graph
        self.numbers = Arithmetic(flow)
        self.surroundings = surroundings
        self.definition = definition
        self.state = State()
        self.visited = 0

    def value(self, node: ast.expr) -> Value:
        self.visited += 1
        match node:
            case ast.Constant(constant):
                return self._constant(constant)
            case ast.Name(name):
                return self._name(self.definition.mangle(name), node)
            case ast.Attribute(owner, name):
                return self._attribute(self.value(owner), self.definition.mangle(name), node)
            case ast.Subscript(owner, key) if self.value(owner) is ENTITY:
                return self._present(self._look_up(key))
            case ast.UnaryOp(ast.Not(), operand):
                return self.numbers.of_bool(self.graph.negate(self.condition(operand)))
            case ast.UnaryOp(operator, operand):
                return self.numbers.unary(operator, self.number(operand))
            case ast.BinOp(left, operator, right):
                return self.numbers.binary(operator, self.number(left), self.number(right))
            case ast.BoolOp(operator, operands):
                return self._short_circuit(isinstance(operator, ast.And), operands)
            case ast.Compare(left, operators, rights):
                return self.numbers.of_bool(self._chain(self.value(left), operators, rights, node))
            case ast.IfExp(test, chosen, otherwise):
                mask = self.condition(test)
                first = self.flow.where(mask, partial(self.value, chosen))
                second = self.flow.where(self.graph.negate(mask), partial(self.value, otherwise))
                if first is None and second is None:
                    raise Leave(f"it evaluates {quote(node)}")
                return self.merge(mask, first, second)
            case ast.Call():
                return self._call(node)
        raise Leave(f"it evaluates {quote(node)}")

    def number(self, node: ast.expr) -> Number:
        return self.as_number(self.value(node), node)

    def as_number(self, value: Value, node: ast.AST) -> Number:
        if not isinstance(value, Number):
            raise Leave(f"{quote(node)} is not a float, a 64-bit int or a bool")
        return value

    def condition(self, node: ast.expr) -> Node:
        """The mask of the entities for which it is true."""
        if not isinstance(node, ast.BoolOp):
            return self._truth(self.value(node), node)
        # Only the truth matters here, so the operands may be of any mix of types.
        graph, mask = self.graph, self.condition(node.values[0])
        for operand in node.values[1:]:
            if isinstance(node.op, ast.And):
                mask = graph.both(
                    mask, self.flow.where(mask, partial(self.condition, operand)) or graph.false
                )
            else:
                later = self.flow.where(graph.negate(mask), partial(self.condition, operand))
                mask = graph.either(mask, later or graph.true)
        return mask

    def merge(self, mask: Node, first: Value | None, second: Value | None) -> Value:
        """`first` where the mask holds and `second` elsewhere. None is a side that no entity takes."""
        if first is None or second is None or first == second:
            return first or second or MIXED
        if isinstance(first, Number) and isinstance(second, Number):
            return self.numbers.select(mask, first, second)
        return MIXED

    def field_of(self, owner: Value, name: str, node: ast.AST) -> tuple[Column, Storage]:
        """The column that an assignment to this attribute writes."""
        if isinstance(owner, Part):
            self.surroundings.check_plain(self._present(owner).cls, "__setattr__")
            member = self.surroundings.member(owner.cls, name)
            if isinstance(member, Field) and member.storage in _COLUMN_TYPES:
                return (owner.cls, layout_of(owner.cls).columns.index(member)), member.storage
        raise Leave(f"it assigns {quote(node)}, which is not a numeric field of the entity")

    def current(self, state: State, column: Column) -> Node:
        return state.fields.get(column) or self.surroundings.load(*column)

    def is_local(self, name: str) -> bool:
        return name in self.definition.code.co_varnames or name in self.definition.code.co_cellvars

    def _constant(self, constant: object) -> Value:
        if isinstance(constant, float) or (isinstance(constant, int) and abs(constant) < 2**63):
            return self.numbers.of_type(type(constant), self.graph.constant(constant))
        return NONE if constant is None else CONSTANT

    def _name(self, name: str, node: ast.expr) -> Value:
        free = self.definition.code.co_freevars
        if name in free:
            return self._outside(Outside(Origin.CLOSURE, free.index(name), name), node)
        if not self.is_local(name):
            return self._outside(Outside(Origin.GLOBAL, None, name), node)
        bound, value = self.state.variables.get(name, (self.graph.false, MIXED))
        self.flow.leave_if(self.graph.negate(bound), f"{name} has no value yet")
        return value

    def _outside(self, outside: Outside, node: ast.expr) -> Value:
        found = self.surroundings.read(outside)
        if isinstance(found, tuple):
            return self.numbers.of_type(*found)
        if found is Expectation.UNREADABLE:
            raise Leave(f"only Python can read {quote(node)}")
        return NONE if found is Expectation.THE_SAME else outside

    def _attribute(self, owner: Value, name: str, node: ast.expr) -> Value:
        if isinstance(owner, Part):
            member = self.surroundings.member(self._present(owner).cls, name)
            return (
                self._outside(member, node) if isinstance(member, Outside) else self._field(owner.cls, member)
            )
        if isinstance(owner, Outside):
            return self._outside(replace(owner, attributes=(*owner.attributes, name)), node)
        if owner is MANAGER:
            return self._outside(Outside(Origin.MANAGER, None, name), node)
        if owner is ENTITY and name == "transform":
            return self._part(Transform, required=True)
        raise Leave(f"only Python can read {quote(node)}")

    def _field(self, cls: type, member: Field) -> Value:
        if member.storage is Storage.ENTITY:
            return ENTITY
        if member.storage is Storage.TRANSFORM:
            return self._part(Transform, required=True)
        if member.storage is Storage.SIBLING and member.link is not None:
            sibling, optional = member.link()
            return self._part(sibling, required=not optional)
        column = (cls, layout_of(cls).columns.index(member))
        return self.numbers.of_type(_COLUMN_TYPES[member.storage], self.current(self.state, column))

    def _part(self, cls: type, *, required: bool) -> Part:
        return Part(cls, self.surroundings.presence(cls, required=required))

    def _look_up(self, key: ast.expr) -> Part:
        named = self.value(key)
        if not isinstance(named, Outside) or not isinstance(self.surroundings.peek(named), type):
            raise Leave(f"it looks up {quote(key)}, which is not a class")
        return self._part(self.surroundings.pin(named), required=False)

    def _present(self, part: Part) -> Part:
        self.flow.leave_if(self.graph.negate(part.present), f"the entity has no {part.cls.__name__}")
        return Part(part.cls, self.graph.true)

    def _truth(self, value: Value, node: ast.expr) -> Node:
        if isinstance(value, Part):
            self.surroundings.check_plain(value.cls, "__bool__")
            self.surroundings.check_plain(value.cls, "__len__")
            return value.present
        return self.graph.false if value is NONE else self.numbers.truth(self.as_number(value, node))

    def _short_circuit(self, is_and: bool, operands: Sequence[ast.expr]) -> Value:
        first = self.value(operands[0])
        if len(operands) == 1:
            return first
        truth = self._truth(first, operands[0])
        goes_on = truth if is_and else self.graph.negate(truth)
        rest = self.flow.where(goes_on, partial(self._short_circuit, is_and, operands[1:]))
        return self.merge(goes_on, rest, first)

    def _chain(
        self, left: Value, operators: Sequence[ast.cmpop], rights: Sequence[ast.expr], node: ast.Compare
    ) -> Node:
        right = self.value(rights[0])
        if isinstance(operators[0], ast.In | ast.NotIn):
            if right is not ENTITY or len(node.ops) > 1:
                raise Leave(f"it evaluates {quote(node)}")
            mask = self._look_up(node.left).present
        elif isinstance(operators[0], ast.Is | ast.IsNot):
            mask = self._is_none(left if right is NONE else right if left is NONE else MIXED, node)
        elif isinstance(left, Number) and isinstance(right, Number):
            mask = self.numbers.compare(operators[0], left, right)
        else:
            raise Leave(f"{quote(node)} compares more than numbers")
        if isinstance(operators[0], ast.NotIn | ast.IsNot):
            mask = self.graph.negate(mask)
        if len(operators) == 1:
            return mask
        rest = self.flow.where(mask, partial(self._chain, right, operators[1:], rights[1:], node))
        return self.graph.both(mask, rest or self.graph.false)

    def _is_none(self, value: Value, node: ast.expr) -> Node:
        if value is MIXED:
            raise Leave(f"it evaluates {quote(node)}")
        if isinstance(value, Part):
            return self.graph.negate(value.present)
        return self.graph.true if value is NONE else self.graph.false

    def _call(self, node: ast.Call) -> Value:
        calls = Leave(f"it calls {quote(node.func)}()")
        try:
            match node:
                case ast.Call(ast.Attribute(owner, "get"), [key], []) if self.value(owner) is ENTITY:
                    return self._look_up(key)
            callee = self.value(node.func)
        except Leave:
            raise calls from None
        name = functions.known_name(self.surroundings.peek(callee)) if isinstance(callee, Outside) else None
        if name is None or node.keywords or not isinstance(callee, Outside):
            raise calls
        function = self.surroundings.pin(callee)
        return functions.call(self.numbers, name, function, [self.number(item) for item in node.args])

"""Vec3 and Quat in blocks: a few numbers each, whose methods are the models of `ir/models`, inlined.

A vector that the method makes can be changed; its numbers are kept in `State.fields`, so that branches merge
them as they do columns. One from a field or a global can only be read, since other entities may share it.
A game that has not imported Vec3 does not import this.
"""

import ast
from collections.abc import Mapping, Sequence
from typing import Any

from pyengine._core.ecs.linked3d import LinkedQuat, LinkedVec3
from pyengine._core.storage.layout import Field
from pyengine._core.values.quat import Quat
from pyengine._core.values.vec3 import Vec3
from pyengine.compiler.blocks import members
from pyengine.compiler.blocks.context import Context, quote
from pyengine.compiler.blocks.graph import Node
from pyengine.compiler.blocks.values import (
    NONE,
    Items,
    Leave,
    Method,
    Number,
    Outside,
    Part,
    Symbol,
    Value,
    Vector,
    VectorMethod,
)
from pyengine.compiler.ir.models import quaternions, vectors3d
from pyengine.compiler.ir.models.registry import MODELS, Kind

REGISTERED = quaternions, vectors3d  # imported for their models
_LINKED: dict[type, type] = {Vec3: LinkedVec3, Quat: LinkedQuat}
_OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv"}
_UNARY = {ast.USub: "__neg__", ast.UAdd: "__pos__"}
# What is called with no vector before the dot: its class and name, and the defaults of its last parameters.
_FUNCTIONS: tuple[tuple[object, type, str, dict[str, Any]], ...] = (
    (Vec3, Vec3, "__new__", {"x": 0.0, "y": 0.0, "z": 0.0}),
    (Quat, Quat, "__new__", {}),
    (LinkedVec3, Vec3, "link", {}),
    (LinkedQuat, Quat, "link", {}),
    (Quat.from_axis_angle, Quat, "from_axis_angle", {}),
    (Quat.between, Quat, "between", {}),
    (Quat.from_euler, Quat, "from_euler", {"yaw": 0.0, "pitch": 0.0, "roll": 0.0}),
    (Quat.look_rotation, Quat, "look_rotation", {"forward": None, "up": (0.0, 1.0, 0.0)}),
)


def _names(cls: Any) -> str:
    return str(cls.__floats_3d__)


class Vectors:
    """All that one translation does with 3D values. Each method raises `Leave` for what blocks cannot do."""

    def __init__(self, context: Context) -> None:
        self._context = context

    # Where they come from

    def of_field(self, part: Part, member: Field, name: str) -> Vector:
        """A field of the entity being updated, which is expected to hold the class of that name."""
        context, cls = self._context, Vec3 if name == "Vec3" else Quat
        if part.entity is not None:
            raise Leave(
                f"it reads {part.cls.__name__}.{member.name} of another entity, and that is not a number"
            )
        columns = context.assumptions.vector_columns(
            part.cls, member.name, (cls, _LINKED[cls]), len(_names(cls))
        )
        numbers = tuple(context.assumptions.load(part.cls, column) for column in columns)
        where = f"{part.cls.__name__}.{member.name}"
        context.flow.leave_if(context.graph.apply("fne", numbers[0], numbers[0]), f"{where} is not a {name}")
        return Vector(cls, numbers, shared_as=where)

    def of_outside(self, outside: Outside, node: ast.AST) -> Value:
        """A global or the like as a vector, if it is one."""
        assumptions = self._context.assumptions
        kind = type(assumptions.peek(outside))
        for cls, linked in _LINKED.items():
            if kind is cls or kind is linked:
                assumptions.pin(outside.then("__floats_3d__"))
                parts = [
                    members.read_outside(self._context, outside.then(name), node) for name in _names(cls)
                ]
                return Vector(cls, self._floats(parts, node), shared_as=quote(node))
        return outside

    def function(self, callee: object) -> bool:
        """Whether `call_function` knows it."""
        return callee is isinstance or any(callee is entry[0] for entry in _FUNCTIONS)

    def call_function(
        self, callee: object, arguments: list[Value], keywords: Mapping[str, Value], node: ast.AST
    ) -> Value:
        if callee is isinstance and len(arguments) == 2 and not keywords:
            return self._context.constant(self._is_instance(arguments[0], arguments[1], node))
        for function, cls, name, defaults in _FUNCTIONS:
            if callee is not function:
                continue
            if keywords or name != "__new__":
                arguments = self._filled(arguments, keywords, defaults, node)
            count = len(_names(cls))
            if name == "__new__" and len(arguments) == count:
                return Vector(cls, self._floats(arguments, node))
            match arguments:
                case [*numbers, Part() as owner, Symbol(known=str() as linked)] if name == "link":
                    if len(numbers) == count:
                        return Vector(cls, self._floats(numbers, node), link=(owner, linked))
            return self._modelled(cls, name, arguments, node)
        raise Leave(f"it evaluates {quote(node)}")

    # Reading and changing them

    def items(self, vector: Vector) -> tuple[Number, ...]:
        return tuple(map(self._context.numbers.of_float, self._context.contents(vector)))

    def get(self, vector: Vector, name: str, node: ast.AST) -> Value:
        if name in tuple(_names(vector.cls)):
            return self.items(vector)[_names(vector.cls).index(name)]
        if ((vector.cls, name) in MODELS and not name.startswith("_")) or name == "update":
            return VectorMethod(vector, name)
        return self._modelled(vector.cls, f"get {name}", [vector], node)

    def set(self, vector: Vector, name: str, value: Value, node: ast.AST) -> None:
        if name == "xyz" and vector.cls is Vec3:
            return self._write(vector, dict(enumerate(self._spread(Kind.TRIPLE, value, node))), node)
        if name not in tuple(_names(vector.cls)):
            raise Leave(f"it assigns {quote(node)}")
        if vector.cls is Quat and vector.link is not None:  # which is checked, and seldom meant
            raise Leave(f"it assigns {quote(node)}")
        return self._write(vector, {_names(vector.cls).index(name): self._floats([value], node)[0]}, node)

    def call_method(self, method: VectorMethod, arguments: list[Value], node: ast.AST) -> Value:
        vector, name = method.vector, method.name
        if vector.cls is Quat and name == "update" and len(arguments) == 1:
            self._write(vector, dict(enumerate(self._spread(Kind.QUAT, arguments[0], node))), node)
            return NONE
        return self._modelled(vector.cls, name, [vector, *arguments], node)

    def special(self, name: str, operands: list[Value], node: ast.AST) -> Value:
        """A special method of the first operand, which is a vector."""
        assert isinstance(operands[0], Vector)
        return self._modelled(operands[0].cls, name, operands, node)

    def unary(self, operator: ast.unaryop, vector: Vector, node: ast.AST) -> Value:
        return self.special(_UNARY.get(type(operator), ""), [vector], node)

    def binary(
        self, operator: ast.operator, left: Value, right: Value, in_place: bool, node: ast.AST
    ) -> Value:
        name = _OPERATORS.get(type(operator), "")
        if isinstance(left, Vector):
            return self.special(f"__{'i' * in_place}{name}__", [left, right], node)
        if not isinstance(left, Number | Items):  # whose own method might answer
            raise Leave(f"it evaluates {quote(node)}")
        return self.special(f"__r{name}__", [right, left], node)

    def _write(self, vector: Vector, changes: dict[int, Node], node: ast.AST) -> None:
        context = self._context
        if vector.shared_as is not None:
            raise Leave(f"it changes {vector.shared_as} in place")
        if vector in context.merged:
            raise Leave("it changes a vector that is one object or another, by the path taken")
        held = context.contents(vector)
        numbers = tuple(changes.get(place, old) for place, old in enumerate(held))
        if vector.link is not None:
            numbers = self._write_through(vector, held, changes, node)
        for place, number in enumerate(numbers):
            context.state.fields[vector, place] = number

    def _write_through(
        self, vector: Vector, held: Sequence[Node], changes: dict[int, Node], node: ast.AST
    ) -> tuple[Node, ...]:
        """As ecs/linked3d.pyx, for a value that is up to date. Returns what the value then holds."""
        context, kind = self._context, Kind.TRIPLE if vector.cls is Vec3 else Kind.QUAT
        assert vector.link is not None
        present = self._spread(kind, members.get_attribute(context, *vector.link, node), node)
        differences = [
            context.graph.apply("fne", a, b) for a, b in zip(held, present, strict=True) if a is not b
        ]
        context.flow.leave_if(context.graph.any(differences), f"its {vector.link[1]} has changed meanwhile")
        kept = present if vector.cls is Vec3 else held
        numbers = tuple(changes.get(place, old) for place, old in enumerate(kept))
        members.set_attribute(context, *vector.link, Vector(vector.cls, numbers), node)
        if vector.cls is Quat:
            return numbers
        return self._spread(kind, members.get_attribute(context, *vector.link, node), node)

    # Arguments

    def _modelled(self, cls: type, name: str, arguments: Sequence[Value], node: ast.AST) -> Value:
        """Inline the first model that fits. One that calls its own method is on a rare path, which exits."""
        context = self._context
        for kinds, function in MODELS.get((cls, name), ()):
            fits = len(kinds) == len(arguments) and all(map(self._fits, kinds, arguments))
            if fits and function not in context.flow.calls:
                given: list[Value] = []
                for kind, value in zip(kinds, arguments, strict=True):
                    if kind is Kind.OBJECT:
                        given.append(value)
                    else:
                        given += map(context.numbers.of_float, self._spread(kind, value, node))
                return context.call(Method(function, ()), given, {})  # type: ignore[arg-type]
        raise Leave(f"it evaluates {quote(node)}")

    def _fits(self, kind: Kind, value: Value) -> bool:
        if kind is Kind.OBJECT or kind is Kind.NUMBER:
            return kind is Kind.OBJECT or isinstance(value, Number)
        if isinstance(value, Vector):
            return value.cls is (Vec3 if kind is Kind.TRIPLE else Quat)
        if isinstance(value, Outside):
            return kind is Kind.TRIPLE and self._context.assumptions.peek(value.then(None)) == 3
        return kind is Kind.TRIPLE and isinstance(value, Items) and len(value.values) == 3

    def _spread(self, kind: Kind, value: Value, node: ast.AST) -> tuple[Node, ...]:
        if not self._fits(kind, value):
            raise Leave(f"it evaluates {quote(node)}")
        return self._floats(
            [value] if kind is Kind.NUMBER else members.items_of(self._context, value, node), node
        )

    def _floats(self, values: Sequence[Value], node: ast.AST) -> tuple[Node, ...]:
        return tuple(self._context.number(value, node).as_float for value in values)

    def _filled(
        self, arguments: list[Value], keywords: Mapping[str, Value], defaults: dict[str, Any], node: ast.AST
    ) -> list[Value]:
        """The arguments, all by position."""
        rest, constant = list(defaults.items())[len(arguments) :], self._context.constant
        if not keywords.keys() <= dict(rest).keys():
            raise Leave(f"it evaluates {quote(node)}")
        values = {
            name: Items(tuple(map(constant, value))) if type(value) is tuple else constant(value)
            for name, value in rest
        }
        return [*arguments, *(values | dict(keywords)).values()]

    def _is_instance(self, value: Value, wanted: Value, node: ast.AST) -> bool:
        """For the classes that Transform3D asks about, where the answer is the same for every entity."""
        classes = [
            self._context.assumptions.pin(one).seen if isinstance(one, Outside) else None
            for one in (wanted.values if isinstance(wanted, Items) else (wanted,))
        ]
        possible: tuple[type, ...] = (float, int) if isinstance(value, Number) else ()
        if isinstance(value, Vector | Items):
            possible = (value.cls if isinstance(value, Vector) else tuple,)
        elif isinstance(value, Outside) and self._fits(Kind.TRIPLE, value):
            self._spread(Kind.TRIPLE, value, node)  # which guards that it stays a tuple or a list
            possible = tuple, list
        if all(any(cls is known for known in (Vec3, Quat, tuple, list, float, int)) for cls in classes):
            answers = {cls in classes for cls in possible}
            if len(answers) == 1:
                return answers.pop()
        raise Leave(f"it evaluates {quote(node)}")


Context.make_vectors = Vectors

"""Attributes and items: of components, of entities, and of objects outside."""

import ast
from types import FunctionType

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.storage.layout import Field, Storage
from pyengine._core.vm.blocks.uniforms import Expectation, InDict
from pyengine.compiler.blocks.assumptions import PRESENCE
from pyengine.compiler.blocks.context import Context, quote
from pyengine.compiler.blocks.graph import Node
from pyengine.compiler.blocks.values import (
    ENTITY,
    NONE,
    WORLD,
    Choice,
    Items,
    Leave,
    Method,
    Number,
    Outside,
    Part,
    Symbol,
    Value,
    Vector,
)
from pyengine.ecs.component import Transform

MOST_ITEMS = 64
MOST_KEYS = 32  # each is read with its value, and by counting from the first
_COLUMN_TYPES = {Storage.FLOAT: float, Storage.INT: int, Storage.BOOL: bool}
_NUMBER_TYPES = {Expectation.A_FLOAT: float, Expectation.AN_INT: int, Expectation.A_BOOL: bool}


def read_outside(context: Context, outside: Outside, node: ast.AST) -> Value:
    expectation, value = context.assumptions.read(outside)
    if expectation in _NUMBER_TYPES:
        return context.numbers.of_type(_NUMBER_TYPES[expectation], value)
    if expectation is Expectation.A_SYMBOL:
        return Symbol(value, outside)
    if expectation is Expectation.UNREADABLE or (
        outside.arguments is not None and expectation is not Expectation.THE_SAME
    ):
        raise Leave(f"it reads {quote(node)}")
    if expectation is Expectation.THE_SAME:
        return NONE
    return outside if context.vectors is None else context.vectors.of_outside(outside, node)


def items_of(context: Context, value: Value, node: ast.AST) -> tuple[Value, ...]:
    """The items that iterating would give, for a tuple, or a short outside tuple, list or dict."""
    if isinstance(value, Choice):
        value = context.apply(value, lambda one: Items(items_of(context, one, node)), node)
    if isinstance(value, Items):
        return value.values
    if isinstance(value, Vector) and context.vectors:
        return context.vectors.items(value)
    if isinstance(value, Outside):
        length = context.assumptions.peek(value.then(None))
        if isinstance(length, int) and length <= MOST_ITEMS:
            context.assumptions.pin(value.then(None))
            return tuple(read_outside(context, value.then(index), node) for index in range(length))
        size = context.assumptions.peek(value.then(InDict()))
        if isinstance(size, int) and size <= MOST_KEYS:
            context.assumptions.pin(value.then(InDict()))
            return tuple(read_outside(context, value.then(InDict(at, True)), node) for at in range(size))
    wanted = f"a tuple or list of at most {MOST_ITEMS} items, or a dict of at most {MOST_KEYS}"
    raise Leave(f"{quote(node)} is not {wanted}")


def is_entity(value: Value) -> bool:
    """Whether the value may be an entity."""
    return value is ENTITY or isinstance(value, Symbol)


def look_up(context: Context, entity: Value, named: Value, node: ast.AST) -> Part:
    """The component that `entity.get(named)` gives."""
    if not isinstance(named, Outside) or not issubclass(type(context.assumptions.peek(named)), type):
        raise Leave(f"it evaluates {quote(node)}")
    return _part(context, _entity_code(context, entity), context.assumptions.pin(named).seen)


def present(context: Context, part: Part) -> Part:
    context.flow.leave_if(context.graph.negate(part.present), f"the entity has no {part.cls.__name__}")
    return Part(part.cls, context.graph.true, part.entity)


def get_attribute(context: Context, owner: Value, name: str, node: ast.AST) -> Value:
    if isinstance(owner, Part):
        return _member(context, present(context, owner), name)
    if isinstance(owner, Outside):
        return read_outside(context, owner.then(name), node)
    if isinstance(owner, Vector) and context.vectors:
        return context.vectors.get(owner, name, node)
    if isinstance(owner, Choice):
        return context.apply(owner, lambda one: get_attribute(context, one, name, node), node)
    if is_entity(owner) and name in ("transform", "alive", "world"):
        code = _entity_code(context, owner)
        if name == "transform":
            return _part(context, code, Transform, required=True)
        if name == "world":
            return WORLD
        column = (context.assumptions.use(Transform), PRESENCE)
        alive = context.graph.true if code is None else context.graph.probe("alive", code, column)
        return context.numbers.of_bool(alive)
    raise Leave(f"it reads {quote(node)}")


def set_attribute(context: Context, owner: Value, name: str, value: Value, node: ast.AST) -> None:
    assumptions = context.assumptions
    if isinstance(owner, Vector) and context.vectors:
        context.vectors.set(owner, name, value, node)
        return
    if not isinstance(owner, Part) or owner.entity is not None:
        raise Leave(f"it assigns {quote(node)}, which is not a field of its own entity")
    owner = present(context, owner)
    assumptions.check_plain(owner.cls, "__setattr__")
    member = assumptions.member(owner.cls, name)
    if type(member) is property and type(member.fset) is FunctionType:
        context.call(Method(member.fset, (owner,)), [value], {})
        return
    if member is vars(ComponentCore)["enabled"]:
        raise Leave(f"it assigns {quote(node)}")
    if type(member) is not Field or member.storage not in (*_COLUMN_TYPES, Storage.OBJECT):
        raise Leave(f"it assigns {quote(node)}, which is not a declared field")
    if assumptions.vector_in(owner.cls, member):
        raise Leave(f"it assigns {quote(node)}, which is not a number, enum, string or entity field")
    column = (owner.cls, assumptions.column(owner.cls, member))
    if member.storage is Storage.OBJECT:
        stored = context.identities.check_store(context.field(column), value, quote(node))
    elif not isinstance(value, Number):
        raise Leave(f"{quote(node)} is given what may not be a float, a 64-bit int or a bool")
    elif member.storage is Storage.FLOAT:
        stored = value.as_float
    else:
        wrong = value.is_float if member.storage is Storage.INT else context.graph.negate(value.is_bool)
        context.flow.leave_if(wrong, f"{quote(node)} is given a number of the wrong type")
        stored = value.as_int
    context.state.fields[column] = stored


def _entity_code(context: Context, entity: Value) -> Node | None:
    """An entity's symbol code, or None for the entity being updated."""
    if not isinstance(entity, Symbol):
        return None
    other = context.graph.negate(context.identities.is_entity(entity.code))
    context.flow.leave_if(other, "what it uses as an entity is not one")
    context.assumptions.use(Transform)  # the executor learns of an entity's death from this pool
    return entity.code


def _part(context: Context, entity: Node | None, named: object, *, required: bool = False) -> Part:
    graph, cls = context.graph, context.assumptions.use(named)
    if entity is None:
        return Part(cls, context.assumptions.presence(cls, required=required))
    status = graph.probe("reach", entity, (cls, PRESENCE))
    context.flow.leave_if(
        graph.apply("ilt", status, graph.false),
        f"the other entity is gone, or this very pass writes its {cls.__name__}",
    )
    part = Part(cls, graph.apply("ieq", status, graph.true), entity)
    if cls is Transform:
        return Part(cls, graph.true, entity)
    return present(context, part) if required else part


def _member(context: Context, part: Part, name: str) -> Value:
    member = context.assumptions.member(part.cls, name)
    if type(member) is Field:
        return _field(context, part, member)
    if type(member) is Outside:
        return read_outside(context, member, ast.Name(f"{part.cls.__name__}.{name}"))
    if type(member) is FunctionType:
        return Method(member, (part,))
    if type(member) is property and type(member.fget) is FunctionType:
        return context.call(Method(member.fget, (part,)), [], {})
    if member is vars(ComponentCore)["world"]:
        return WORLD
    raise Leave(f"it reads {part.cls.__name__}.{name}")


def _field(context: Context, part: Part, member: Field) -> Value:
    if member.storage is Storage.ENTITY:
        return ENTITY if part.entity is None else Symbol(part.entity)
    if member.storage is Storage.TRANSFORM:
        return _part(context, part.entity, Transform, required=True)
    if member.link is not None:
        sibling, optional = member.link()
        return _part(context, part.entity, sibling, required=not optional)
    where = f"{part.cls.__name__}.{member.name}"
    if name := context.assumptions.vector_in(part.cls, member):
        if context.vectors is None:
            raise Leave(f"it uses {where}, which is not a number, enum, string or entity field")
        return context.vectors.of_field(part, member, name)
    if member.storage is Storage.OBJECT and part.entity is not None:
        raise Leave(f"it reads {where} of another entity, and that is not a number")
    column = (part.cls, context.assumptions.column(part.cls, member))
    node = context.field(column) if part.entity is None else context.graph.probe("fetch", part.entity, column)
    if member.storage is Storage.OBJECT:
        return context.identities.loaded(node, where)
    return context.numbers.of_type(_COLUMN_TYPES[member.storage], node)

"""The engine's own objects: columns, relatives, time, queries and random numbers."""

from random import Random
from typing import Any

from pyengine._core.collision.space import SpaceCore
from pyengine._core.ecs.access import FieldDescriptor, WatchedField
from pyengine._core.ecs.component import ComponentCore
from pyengine._core.ecs.converting import ConvertingField
from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.query import Query, loop_at
from pyengine._core.ecs.world import WorldCore
from pyengine._core.intrinsics import engine, primitives
from pyengine._core.storage.layout import Storage
from pyengine._core.storage.selection import Selection
from pyengine._core.vm.ir.frames import ABSENT, UNBOUND
from pyengine.compiler.ir import makers, prelude
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.bytecode import APPLY, COPY
from pyengine.compiler.ir.emitter import extends
from pyengine.compiler.ir.rules import arithmetic, attributes, bare_rows, iteration, variables
from pyengine.compiler.ir.rules.bare_rows import COLUMN_TYPES
from pyengine.compiler.ir.rules.registry import Outcome, Tail, direct, getter, rule, setter
from pyengine.compiler.ir.state import ATTRIBUTE, LINK, SIZE, Value
from pyengine.ecs.component import Transform

direct(WorldCore.spawn, WorldCore.query, Entity.destroy, Entity.add, Entity.remove, Entity.get)
direct(
    SpaceCore._in_area, SpaceCore._in_radius, SpaceCore._nearest, SpaceCore._cast_ray, SpaceCore._cast_shape
)


def _field(builder: Builder, owner: Value, name: str) -> tuple[object, Storage, int] | None:
    """A component's layout, with the storage and the index of one of its fields."""
    cls = builder.cls(owner)
    if cls is None or not extends(cls, ComponentCore):
        return None
    builder.revalidate()
    return engine.find_field(builder.assumptions.class_attribute(cls, "__layout__"), name)


def _identity(builder: Builder, owner: Value) -> Value:
    """The only virtual component is a transform, which is a new value each time but has the same row."""
    return builder.parts(owner)[1] if builder.maker(owner) else owner


@getter(FieldDescriptor)
def _get_field(builder: Builder, owner: Value, name: str, descriptor: object) -> Outcome:
    field = _field(builder, owner, name)
    if field is None:
        return None
    layout, storage, index = field
    if storage not in COLUMN_TYPES:
        return (
            _linked(builder, "sibling", owner, name, builder.constant(layout), index)
            if storage == Storage.SIBLING
            else None
        )
    key = ATTRIBUTE, _identity(builder, owner), name
    result = builder.state.known.get(key)
    if result is None:
        exit = builder.give_up()
        result = builder.state.known[key] = builder.new(COLUMN_TYPES[storage])
        if builder.maker(owner):
            component, row = builder.parts(owner)
            builder.emit("GET_POSE", result, component, row, d=index, exit=exit)
        else:
            builder.emit("GET_COLUMN", result, owner, d=index, pointer=layout, exit=exit)
    return result


@setter(FieldDescriptor)
def _set_field(builder: Builder, owner: Value, name: str, descriptor: object, value: Value) -> Outcome:
    field = _field(builder, owner, name)
    cls = None if field is None else COLUMN_TYPES.get(field[1])
    if cls is float and builder.cls(value) is int:
        value = arithmetic.as_float(builder, value)
    if field is None or cls is None or builder.cls(value) is not cls:
        return None
    if builder.maker(owner):
        component, row = builder.parts(owner)
        builder.emit("SET_POSE", value, component, row, d=field[2], exit=builder.give_up())
    elif builder.state.known.get((ATTRIBUTE, owner, name)) == value:  # as after `position += step`
        return builder.none
    else:
        builder.emit("SET_COLUMN", value, owner, d=field[2], pointer=field[0], exit=builder.give_up())
    return variables.stored(builder, _identity(builder, owner), name, value)


@getter(WatchedField)
def _get_watched(builder: Builder, owner: Value, name: str, descriptor: object) -> Outcome:
    return attributes.own(builder, owner, name)


@setter(WatchedField)
def _set_watched(builder: Builder, owner: Value, name: str, descriptor: object, value: Value) -> Outcome:
    if not extends(builder.cls(owner), ComponentCore):
        return None
    register, form = builder.operand(value)
    builder.intrinsic("before_watched", 0, owner, builder.none if form else register, exit=builder.give_up())
    return attributes.set_own(builder, owner, name, value)


@getter(vars(ConvertingField)["__get__"])
def _get_converted(builder: Builder, owner: Value, name: str, field: Any) -> Outcome:
    arguments = [owner, builder.constant(field._kept), builder.constant(field._show)]
    return Tail(builder.constant(prelude.shown), arguments)


@setter(vars(ConvertingField)["__set__"])
def _set_converted(builder: Builder, owner: Value, name: str, field: Any, value: Value) -> Outcome:
    if builder.operand(value)[1] or not engine.takes_as_is(field, builder.cls(value)):
        return None
    builder.intrinsic(
        "assign_converted", 0, owner, value, builder.constant(field), exit=builder.give_up(), kind="_EFFECT"
    )
    builder.state.forget(ATTRIBUTE, field._kept)
    builder.state.forget(ATTRIBUTE, "_revision")
    return builder.none


def _linked(
    builder: Builder, intrinsic: str, owner: Value, name: str, c: Value = 0, d: int = 0
) -> Value | None:
    """Load a related object, such as a sibling. Only Python can replace it, so the load is cached."""
    key = LINK, owner, name
    if key not in builder.state.known:
        sample = engine.peek_link(intrinsic, builder.sample(owner), builder.value(c), d)
        if sample is UNBOUND or not builder.may_guess():
            return None
        exit, result = builder.retry(), builder.new(type(sample), sample)
        # A retry uses the intrinsic, which handles detached components.
        if intrinsic == "world" and not builder.state.attempt:
            builder.emit("GET_WORLD", result, owner, pointer=type(sample), exit=exit)
        else:
            builder.intrinsic(intrinsic, result, owner, c, builder.constant(type(sample)), d, exit=exit)
        builder.state.borrowed.add(result)
        builder.state.known[key] = builder.none if sample is None else result
    return builder.state.known[key]


def _register_link(cls: type, name: str, intrinsic: str) -> None:
    @getter(vars(cls)[name])
    def read(builder: Builder, owner: Value, *_: object) -> Outcome:
        return _linked(builder, intrinsic, owner, name) if extends(builder.cls(owner), cls) else None


_register_link(ComponentCore, "entity", "entity")
_register_link(ComponentCore, "world", "world")
_register_link(Entity, "transform", "entity_transform")
_register_link(Entity, "world", "entity_world")
_register_link(Entity, "parent", "parent")


@getter(vars(ComponentCore)["transform"])
def _transform(builder: Builder, owner: Value, *_: object) -> Outcome:
    if not extends(builder.cls(owner), ComponentCore):
        return None
    result = builder.state.known.get((LINK, owner, "transform"))
    if result is None and _is_for_a_field(builder):
        row = builder.state.known.get((LINK, owner, "row"))
        if row is None:
            exit = builder.give_up()
            row = builder.state.known[LINK, owner, "row"] = builder.new(int)
            builder.emit("POSE_ROW", row, owner, exit=exit)
        return builder.virtual(Transform, makers.transform, (owner, row))
    if result is None:
        exit = builder.give_up()
        result = builder.state.known[LINK, owner, "transform"] = builder.new(Transform)
        builder.emit("GET_TRANSFORM", result, owner, exit=exit)
        builder.state.borrowed.add(result)
    return result


def _is_for_a_field(builder: Builder) -> bool:
    """Whether the attribute that is being read is followed by a field of a pose, as in `transform.x += 1`."""
    instructions, position = builder.state.body.instructions, builder.state.position + 1
    operation, function, _, constants = instructions[position + (instructions[position][0] is COPY)]
    is_access = operation is APPLY and (function is getattr or function is primitives.store_attribute)
    return is_access and constants[0] in attributes.POSE


def _register_number(cls: type, name: str, result: type) -> None:
    @getter(vars(cls)[name])
    def read(builder: Builder, owner: Value, *_: object) -> Outcome:
        key = LINK, owner, name
        if key not in builder.state.known and extends(builder.cls(owner), cls):
            builder.state.known[key] = builder.compute(name, result, owner)
        return builder.state.known.get(key)


_register_number(WorldCore, "time", float)
_register_number(WorldCore, "tick", int)
_register_number(Entity, "alive", bool)
_register_number(Entity, "id", int)
_register_number(ComponentCore, "enabled", bool)


def _component_class(builder: Builder, value: Value) -> Value | None:
    pinned = builder.pin(value) if extends(builder.cls(value), type) else None
    return pinned if pinned is not None and extends(builder.value(pinned), ComponentCore) else None


def _component(builder: Builder, entity: Value, cls: Value) -> Value | None:
    pinned = _component_class(builder, cls)
    return pinned and _linked(builder, "component", entity, f"component {pinned}", pinned)


rule(Entity.get)(_component)


@rule(vars(Entity)["__getitem__"])
def _must_have(builder: Builder, entity: Value, cls: Value) -> Outcome:
    result = _component(builder, entity, cls)
    return None if result == builder.none else result


@rule(vars(Entity)["__contains__"])
def _has(builder: Builder, entity: Value, cls: Value) -> Outcome:
    result = _component(builder, entity, cls)
    return result and builder.constant(result != builder.none)


# Queries


@rule(WorldCore.query)
def _query(builder: Builder, world: Value, *classes: Value) -> Outcome:
    pinned = [_component_class(builder, cls) for cls in classes]
    if not classes or None in pinned:
        return None
    wanted = tuple(builder.value(cls or 0) for cls in pinned)
    key = LINK, world, wanted
    if key not in builder.state.known:
        cached = wanted[0] if len(wanted) == 1 else wanted
        if any(builder.special(type(cls), "__hash__") is not object.__hash__ for cls in wanted):
            return None
        # Create the query now, or the first path compiled would be the slow call into Python.
        WorldCore.query(builder.sample(world), *wanted)
        exit, result = builder.give_up(), builder.new(Query)
        builder.intrinsic(
            "query", result, world, builder.constant(cached), builder.constant(hash(cached)), exit=exit
        )
        builder.state.borrowed.add(result)
        builder.state.known[key] = result
    return builder.state.known[key]


@rule(engine.selection_of)
def _selection(builder: Builder, query: Value) -> Outcome:
    if builder.cls(query) is not Query:
        return None
    exit, result = builder.give_up(), builder.new(Selection)
    builder.intrinsic("selection", result, query, exit=exit)
    builder.state.borrowed.add(result)
    return result


rule(vars(Query)["__iter__"])(lambda builder, query: Tail(builder.constant(prelude.loop_over), [query]))


@rule(vars(Query)["__len__"])
def _query_size(builder: Builder, query: Value) -> Outcome:
    key = SIZE, query, None
    if key not in builder.state.known:
        builder.state.known[key] = builder.compute("query_size", int, query)
    return builder.state.known[key]


rule(WorldCore.one)(
    lambda builder, world, cls: (
        Tail(builder.constant(prelude.one), [world, cls])
        if builder.state.body.code is not prelude.one.__code__
        else None
    )
)


@rule(loop_at)
def _loop(builder: Builder, selection: Value, position: Value) -> Outcome:
    if builder.cls(selection) is not Selection:
        return None
    return builder.virtual(None, loop_at, (selection, builder.copy(position)))


@iteration.steps(loop_at)
def _next_in_query(builder: Builder, iterator: Value) -> Outcome:
    selection, position = builder.parts(iterator)
    samples = builder.sample(selection), builder.sample(position)
    # Objects come first, so that a world which has them all pays nothing for the bare rows of others.
    is_first = builder.state.attempt == 0
    layouts = None if is_first or not builder.may_guess() else engine.bare_layouts(*samples)
    if layouts is not None:
        records = bare_rows.next_rows(builder, selection, position, layouts)
        return records[0] if len(records) == 1 else builder.virtual_tuple(records)
    row = engine.peek_row(*samples)
    if row is UNBOUND:
        return None
    exit = builder.retry()
    if row is ABSENT:
        builder.intrinsic("query_ended", 0, selection, position, exit=exit)
        return iteration.ended(builder, iterator)
    classes = tuple(builder.guess(record) for record in row)
    records = [builder.new(cls, record) for cls, record in zip(classes, row, strict=True)]
    if len(row) == 1 and builder.state.attempt < 3 and engine.is_at_hand(*samples):
        builder.emit("NEXT_MATCH", records[0], selection, position, pointer=classes[0], exit=exit)
    else:
        wanted = builder.constant(classes)
        builder.intrinsic("query_next", records[0], selection, position, wanted, is_first, exit=exit)
    builder.will_write(position)
    builder.state.borrowed.update(records)
    for record in records if None in classes else ():
        builder.retain(record)
    return records[0] if len(records) == 1 else builder.virtual_tuple(records)


# Random numbers. The other methods of `Random` are Python, which is inlined.


@rule(Random.random)
def _random(builder: Builder, generator: Value) -> Outcome:
    return _drawn(builder, "random", float, generator)


@rule(Random.getrandbits)
def _random_bits(builder: Builder, generator: Value, count: Value) -> Outcome:
    return _drawn(builder, "random_bits", int, generator, count) if builder.cls(count) is int else None


def _drawn(builder: Builder, name: str, cls: type, generator: Value, count: Value = 0) -> Value:
    had_pending_stores = builder.has_pending_stores
    result = builder.compute(name, cls, generator, count, kind="_EFFECT")
    builder.has_pending_stores = had_pending_stores
    return result

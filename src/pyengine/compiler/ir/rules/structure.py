"""Spawning and destroying, and adding and removing components.

A new component whose fields are all numbers stays virtual, with a part for each column. Any use of it makes
the object, except as an argument of `world.spawn` or `entity.add`, which can put the numbers straight into
the pools (src/core/intrinsics/spawning.pyx). A change that would run a hook is a generic call.
"""

from array import array
from collections.abc import Sequence
from typing import Any

from pyengine._core.ecs.access import FieldDescriptor
from pyengine._core.ecs.component import ComponentCore
from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.world import WorldCore
from pyengine._core.intrinsics import destroying, spawning
from pyengine._core.vm.ir.frames import UNBOUND
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.bytecode import POP
from pyengine.compiler.ir.emitter import extends
from pyengine.compiler.ir.rules import arithmetic
from pyengine.compiler.ir.rules.bare_rows import COLUMN_TYPES
from pyengine.compiler.ir.rules.registry import Outcome, direct, rule
from pyengine.compiler.ir.state import Value

# What a class must have under each name for its constructor to do no more than fill in its columns.
_PLAIN = {
    **{name: vars(ComponentCore)[name] for name in ("__new__", "__init__", "__setattr__")},
    "__post_init__": UNBOUND,
    "__del__": UNBOUND,
}
direct(spawning.spawn, spawning.spawn_unseen)


def construct(
    builder: Builder, cls: type, arguments: Sequence[Value], names: tuple[str, ...]
) -> Value | None:
    """A virtual component; None if its constructor must run, if only to say what is wrong."""
    found = spawning.constructor_of(cls)
    if found is None or any(builder.special(cls, name) is not plain for name, plain in _PLAIN.items()):
        return None
    layout, positional, keywords, defaults = found
    fields = [*positional[: len(arguments) - len(names)], *map(keywords.get, names)]
    given: dict[Any, Value] = dict(zip(fields, arguments, strict=False))
    if len(given) != len(arguments) or not all(field in layout.columns for field in given):
        return None
    if any(field.required and field not in given for field in layout.columns):
        return None
    if any(type(builder.special(cls, field.name)) is not FieldDescriptor for field in given):
        return None
    builder.revalidate()
    if builder.assumptions.class_attribute(cls, "__layout__") is not layout:
        return None
    typed: dict[Value, Value] = {}
    for value in arguments:  # once each, since a guard replaces the register
        if value not in typed:
            typed[value] = builder.typed(value)
    parts = []
    for field, default in zip(layout.columns, defaults, strict=True):
        wanted = COLUMN_TYPES[field.storage]
        value = typed[given[field]] if field in given else builder.constant(default)
        if wanted is float and builder.cls(value) is int:
            value = arithmetic.as_float(builder, value)
        if builder.cls(value) is not wanted:
            return None
        parts.append(value)
    return builder.virtual(None, spawning.component, parts, (layout,))


def without_objects(
    builder: Builder, function: Value, arguments: list[Value], consumed: int
) -> tuple[Value | None, Value, list[Value]]:
    """For a call with no keywords: its result, if an intrinsic made it; else None, and the call to make.

    This is no rule, because it must know that nothing but the `consumed` stack items holds a component.
    """
    state, callee = builder.state, builder.value(function)
    owner = WorldCore if callee is WorldCore.spawn else Entity if callee is Entity.add else None
    if owner is None or not 1 < len(arguments) <= 1 + spawning.MOST_PARTS:
        return None, function, arguments
    target, *components = arguments
    others = [value for value in arguments if builder.maker(value) is not spawning.component]
    kept = state.reachable(state.slots[: len(state.slots) - consumed] + others)
    plan = []
    values: list[Value] = []
    for value in components:
        is_bare = value not in kept and components.count(value) == 1
        plan.append(state.virtuals[value].detail[0] if is_bare else None)
        values += builder.parts(value) if is_bare else [value]
    if not any(plan) or len(values) > spawning.MOST_NUMBERS:
        return None, function, arguments
    is_dropped = state.body.instructions[state.position + 1][0] is POP
    layouts = builder.constant(tuple(plan))
    is_plain = not state.careful and all(layout and spawning.runs_no_start(layout) for layout in plan)
    if is_plain:
        target = builder.typed(target)
    if is_plain and extends(builder.cls(target), owner):
        name, cls = ("add", None) if owner is Entity else ("spawn", None if is_dropped else Entity)
        registers = builder.constant(array("h", values).tobytes())
        return builder.restructure(name, cls, target, layouts, registers), function, arguments
    if owner is Entity:
        return None, function, [target, *components]
    return (
        None,
        builder.constant(spawning.spawn_unseen if is_dropped else spawning.spawn),
        [target, layouts, *values],
    )


@rule(Entity.destroy)
def _destroy(builder: Builder, entity: Value) -> Outcome:
    if not destroying.runs_no_stop(builder.sample(entity), None):
        return None
    return builder.restructure("destroy", None, entity)


@rule(Entity.remove)
def _remove(builder: Builder, entity: Value, cls: Value) -> Outcome:
    pinned = builder.pin(cls) if extends(builder.cls(cls), type) else None
    if pinned is None or not extends(builder.value(pinned), ComponentCore):
        return None
    if not destroying.runs_no_stop(builder.sample(entity), builder.value(pinned)):
        return None
    return builder.restructure("remove", None, entity, pinned)

"""Rules for reading and assigning globals and closure cells.

A global is treated as an attribute of its namespace, so `attributes` shares the dict stores that are here.
"""

from types import CellType
from typing import Any

from pyengine._core.intrinsics import primitives
from pyengine._core.vm.ir.frames import UNBOUND
from pyengine.compiler.ir.builder import HEADER, Builder
from pyengine.compiler.ir.emitter import LAZY_IMPORT, is_data, is_definition, is_number
from pyengine.compiler.ir.rules.registry import Outcome, rule
from pyengine.compiler.ir.state import ATTRIBUTE, Value


def peek(descriptor: Any, owner: object) -> object:
    try:
        return descriptor.__get__(owner)
    except (AttributeError, ValueError):
        return UNBOUND


def stored(builder: Builder, owner: Value, name: object, value: Value) -> Value:
    """Cache a stored value, and forget this name on all other objects, which may alias `owner`."""
    builder.state.forget(ATTRIBUTE, name)
    builder.remember((ATTRIBUTE, owner, name), value)
    return builder.none


def set_name(builder: Builder, holder: Value, name: str, value: Value, is_namespace: bool) -> None:
    builder.emit("WRITABLE", 0, holder, d=is_namespace, exit=builder.give_up())
    key, slot = builder.constant(name), builder.scratch()
    builder.emit("FIND_NAME", slot, holder, 0, key, pointer=1, exit=builder.give_up())
    if is_number(builder.cls(value)):
        builder.store("SET_FIELD", value, slot)
    else:
        builder.emit("SET_KEY", builder.materialise(value), holder, key, key, exit=builder.give_up())
        builder.has_pending_stores = True


def load_name(builder: Builder, namespace: dict[str, Any], name: str) -> Value | None:
    """Load a name from a namespace; `builder.unbound` if it is assumed to be absent."""
    holder = builder.constant(namespace)
    key = ATTRIBUTE, holder, name
    if key in builder.state.known:
        return builder.state.known[key]
    builder.inspect(holder)
    value, is_assumed = builder.assume_name(namespace, name)
    if type(value) is LAZY_IMPORT:
        return None  # reading it puts the real value in its place, which breaks the assumption
    if is_assumed:
        return builder.constant(value)
    if value is UNBOUND:
        return None
    return builder.remember(key, builder.load("KEY", value, holder, 0, builder.constant(name)))


@rule(primitives.load_global)
def _load_global(builder: Builder, namespace: Value, builtins: Value, name: Value) -> Outcome:
    for holder in (namespace, builtins):
        result = (
            load_name(builder, builder.value(holder), builder.value(name))
            if builder.cls(holder) is dict
            else None
        )
        if result != builder.unbound:
            return result
    return None


@rule(primitives.store_global)
def store_global(builder: Builder, value: Value, namespace: Value, name: Value) -> Outcome:
    builder.will_change(builder.value(namespace), builder.value(name))
    if builder.assumptions.broken:
        return None
    set_name(builder, namespace, builder.value(name), builder.materialise(value), True)
    return stored(builder, namespace, builder.value(name), value)


@rule(primitives.make_cell, wants_types=False)
def _make_cell(builder: Builder, value: Value) -> Outcome:
    return builder.virtual(CellType, primitives.make_cell, [builder.settled(value)])


@rule(primitives.load_cell)
def _load_cell(builder: Builder, cell: Value, name: Value, is_free: Value) -> Outcome:
    if builder.maker(cell):
        return None if builder.parts(cell)[0] == builder.unbound else builder.parts(cell)[0]
    if builder.cls(cell) is not CellType:
        return None
    content = peek(vars(CellType)["cell_contents"], builder.inspect(cell))
    if content is UNBOUND:
        return None
    is_fixed = cell < 0 and (is_data(content) or is_definition(content))
    if is_fixed and builder.assume_member(builder.value(cell), "cell_contents"):
        return builder.constant(content)
    return builder.load("FIELD", content, cell, d=HEADER)


@rule(primitives.store_cell, wants_types=False)
def _store_cell(builder: Builder, value: Value, cell: Value) -> Outcome:
    if cell < 0:
        builder.will_change(builder.value(cell), "cell_contents")
    return builder.none if builder.maker(cell) and builder.set_part(cell, 0, value) else None

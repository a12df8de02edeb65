"""Rules for reading and assigning attributes, in Python's own lookup order.

A lookup on the class is done at compile time and kept true by an assumption. Only the instance's own dict or
slot is read at run time. Descriptors are dispatched through `GETTERS` and `SETTERS`.
"""

import enum
import gc
from collections import namedtuple
from types import (
    FunctionType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    NoneType,
    WrapperDescriptorType,
)
from typing import Any

from pyengine._core.intrinsics import primitives, reflection
from pyengine._core.intrinsics.reflection import class_lookup
from pyengine._core.vm.ir.frames import UNBOUND
from pyengine.compiler.ir import makers, prelude
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.emitter import built_in_base, extends, is_mutable, is_number
from pyengine.compiler.ir.rules import bare_rows, sequences, variables
from pyengine.compiler.ir.rules.registry import GETTERS, SETTERS, Outcome, Tail, getter, rule, setter
from pyengine.compiler.ir.state import ATTRIBUTE, HAS, UNSHADOWED, Value

_TupleField = type(vars(namedtuple("Pair", "first"))["first"])
POSE = "x", "y", "rotation", "scale_x", "scale_y"
_CLASS = vars(object)["__class__"]


def constant_name(builder: Builder, name: Value) -> str | None:
    pinned = builder.pin(name) if builder.cls(name) is str else None
    return None if pinned is None else builder.value(pinned)


def forget_absences(builder: Builder) -> None:
    builder.state.forget(UNSHADOWED)


# An instance's own attributes


def _virtual_index(builder: Builder, owner: Value, place: object) -> int:
    places = builder.state.virtuals[owner].detail[1]
    return places.index(place) if place in places else -1


def _place(builder: Builder, owner: Value, name: str) -> tuple[str, Value, Value, Value, int]:
    """The operands of a load or a store."""
    index = reflection.shared_index(builder.cls(owner), name)
    if index >= 0:
        return "ATTRIBUTE", owner, 0, builder.constant(name), index
    exit, holder = builder.give_up() if builder.state.attempt else builder.retry(), builder.scratch()
    builder.emit("INSTANCE_DICT", holder, owner, exit=exit)
    return "KEY", holder, 0, builder.constant(name), 0


def own(builder: Builder, owner: Value, name: str) -> Value | None:
    """What is in the `__dict__` of an instance that is expected to have it."""
    if builder.maker(owner):
        index = _virtual_index(builder, owner, name) if builder.maker(owner) is makers.new_instance else -1
        return builder.parts(owner)[index] if index >= 0 else None
    key = ATTRIBUTE, owner, name
    if key in builder.state.known:
        return builder.state.known[key]
    sample = reflection.own_attribute(builder.inspect(owner), name)
    if sample is UNBOUND and builder.state.attempt:
        return None
    place, *operands = _place(builder, owner, name)
    return builder.remember(key, builder.load(place, sample, *operands))


def _lacks(builder: Builder, owner: Value, name: str) -> bool:
    """Whether the instance has no such attribute of its own; if so, that is guarded."""
    cls, known = builder.cls(owner), builder.state.known
    if cls is None or not cls.__dictoffset__ or (UNSHADOWED, owner, name) in known:
        return True
    if builder.maker(owner) is makers.new_instance:
        return _virtual_index(builder, owner, name) < 0
    if (ATTRIBUTE, owner, name) in known:
        return False
    if reflection.own_attribute(builder.inspect(builder.materialise(owner)), name) is not UNBOUND:
        return False
    shares = reflection.shares_names(cls)
    builder.emit("UNSHADOWED", 0, owner, shares, builder.constant(name), -1, exit=builder.retry())
    known[UNSHADOWED, owner, name] = builder.true
    return True


def _set_virtual(builder: Builder, owner: Value, place: object, value: Value) -> bool:
    if builder.maker(owner) is not makers.new_instance:
        return False
    cls, places = builder.state.virtuals[owner].detail
    index = _virtual_index(builder, owner, place)
    if index < 0:
        return builder.set_part(owner, len(places), value, (cls, (*places, place)))
    return builder.set_part(owner, index, value)


def set_own(builder: Builder, owner: Value, name: str, value: Value) -> Outcome:
    cls = builder.cls(owner)
    if cls is None or not cls.__dictoffset__:
        return None
    if _set_virtual(builder, owner, name, value):
        return builder.none
    builder.materialise(owner)
    builder.materialise(value)
    # Add the name to the class's shared keys, unless it is a stock class, which refuses new attributes.
    index = (reflection.shared_index if class_lookup(cls, "__stock__") is cls else reflection.share_name)(
        cls, name
    )
    if index >= 0:
        builder.store("SET_ATTRIBUTE", value, owner, 0, builder.constant(name), index)
    else:
        holder = _place(builder, owner, name)[1]
        variables.set_name(builder, holder, name, value, False)
    return variables.stored(builder, owner, name, value)


# Reading


def _has(builder: Builder, found: object, name: str) -> bool | None:
    """Whether a class attribute's type has this special method; None if that may change."""
    method = UNBOUND if found is UNBOUND else builder.special(type(found), name)
    return None if method is None else method is not UNBOUND


def _is_data_descriptor(builder: Builder, found: object) -> bool | None:
    sets = _has(builder, found, "__set__")
    return _has(builder, found, "__delete__") if sets is False else sets


def _class_value(builder: Builder, cls: type, name: str, found: object, is_assumed: bool) -> Value | None:
    """Load a class attribute that is not a descriptor."""
    if is_assumed:
        return builder.constant(found)
    if (
        found is UNBOUND
        or _has(builder, found, "__get__") is not False
        or _has(builder, found, "__set__") is not False
    ):
        return None
    key = HAS, builder.constant(cls), name
    if key in builder.state.known:
        return builder.state.known[key]
    holder, text, kind = builder.constant(cls), builder.constant(name), builder.guess(found)
    if kind is not None and kind is not NoneType and not is_number(kind):
        exit, result = builder.retry(), builder.new(kind, found)
        builder.emit("CLASS_ATTRIBUTE", result, holder, builder.constant(kind), text, exit=exit)
        builder.state.borrowed.add(result)
        return builder.remember(key, result)
    exit, raw = builder.give_up(), builder.scratch()
    builder.emit("CLASS_ATTRIBUTE", raw, holder, 0, text, exit=exit)
    return builder.remember(key, builder.load("REGISTER", found, raw))


def get_attribute(builder: Builder, owner: Value, name: str, default: Value | None = None) -> Outcome:
    """Read an attribute. With a default, a descriptor's code is left to CPython, since it may raise."""
    cls = builder.cls(owner)
    if cls is None:
        return None
    if cls is ModuleType or extends(cls, type):
        return _of_definition(builder, owner, name)
    if cls is super:
        return _of_super(builder, owner, name)
    if not reflection.is_generic_accessor(builder.special(cls, "__getattribute__")):
        return None
    found, is_assumed = builder.assume_class_attribute(cls, name)
    if not is_assumed:
        shared = _class_value(builder, cls, name, found, False)
        return shared if shared is None or _lacks(builder, owner, name) else own(builder, owner, name)
    binds, comes_first = _has(builder, found, "__get__"), _is_data_descriptor(builder, found)
    if binds is None or comes_first is None:
        return None
    if not (binds and comes_first):
        if (found is UNBOUND and default is None) or not _lacks(builder, owner, name):
            return own(builder, owner, name) if cls.__dictoffset__ else None
        if not binds and found is not UNBOUND:
            return builder.constant(found)
    has_fallback = builder.special(cls, "__getattr__") is not UNBOUND
    if found is UNBOUND:
        return None if has_fallback else default
    result = through(builder, owner, name, found)
    return None if isinstance(result, Tail) and (has_fallback or default is not None) else result


def through(builder: Builder, owner: Value, name: str, descriptor: Any) -> Outcome:
    read = GETTERS.get(id(descriptor)) or GETTERS.get(id(type(descriptor)))
    if read is None:
        method = builder.special(type(descriptor), "__get__")
        read = GETTERS.get(id(method))
        if read is None and type(method) is FunctionType:
            arguments = [builder.constant(descriptor), owner, builder.constant(builder.cls(owner))]
            return Tail(builder.constant(method), arguments)
    return None if read is None else read(builder, owner, name, descriptor)


def _of_definition(builder: Builder, owner: Value, name: str) -> Outcome:
    pinned = builder.pin(owner)
    if pinned is None:
        return None
    holder, cls = builder.value(pinned), type(builder.value(pinned))
    inherited = builder.special(cls, name)
    if inherited is None or _is_data_descriptor(builder, inherited) is not False:
        return None
    if cls is ModuleType:
        result = variables.load_name(builder, vars(holder), name)
        return None if result == builder.unbound else result
    if builder.special(cls, "__getattribute__") is not vars(type)["__getattribute__"]:
        return None
    found, is_assumed = builder.assume_class_attribute(holder, name)
    if found is UNBOUND:
        return None
    if not is_assumed or _has(builder, found, "__get__") is False:
        return _class_value(builder, holder, name, found, is_assumed)
    if type(found) is enum.property and extends(holder, enum.Enum) and name in holder._member_map_:
        return builder.constant(holder._member_map_[name])
    if type(found) is classmethod:
        return _bind_class_method(builder, pinned, found)
    if type(found) is staticmethod:
        return builder.constant(found.__func__)
    return (
        builder.constant(found)
        if type(found) in (FunctionType, MethodDescriptorType, WrapperDescriptorType)
        else None
    )


@rule(super)
def _super(builder: Builder, start: Value, instance: Value) -> Outcome:
    cls, pinned = builder.cls(instance), builder.pin(start) if extends(builder.cls(start), type) else None
    if cls is None or pinned is None or extends(cls, type) or not extends(cls, builder.value(pinned)):
        return None
    return builder.virtual(super, super, (pinned, instance))


def _of_super(builder: Builder, owner: Value, name: str) -> Outcome:
    if not builder.maker(owner) or name == "__class__":
        return None
    start, instance = builder.parts(owner)
    cls = builder.cls(builder.typed(instance))
    if cls is None or not builder.assume_member(cls, "__mro__") or not extends(cls, builder.value(start)):
        return None
    for base in cls.__mro__[[id(item) for item in cls.__mro__].index(id(builder.value(start))) + 1 :]:
        found = base.__dict__.get(name, UNBOUND)
        if is_mutable(base) and not builder.assume_name(gc.get_referents(base.__dict__)[0], name)[1]:
            return None
        if found is not UNBOUND:
            binds = _has(builder, found, "__get__")
            return (
                None
                if binds is None
                else through(builder, instance, name, found)
                if binds
                else builder.constant(found)
            )
    return None


def _owner(builder: Builder, owner: Value, name: str) -> Value:
    """The value with its type. A transform need not be fetched for the sake of one of its fields."""
    return owner if builder.maker(owner) is makers.transform and name in POSE else builder.typed(owner)


@rule(getattr, wants_types=False)
def _getattr(builder: Builder, owner: Value, name: Value, default: Value | None = None) -> Outcome:
    text = constant_name(builder, builder.typed(name))
    if text is None:
        return None
    cell = bare_rows.read_column(builder, owner, text)
    return get_attribute(builder, _owner(builder, owner, text), text, default) if cell is None else cell


@rule(hasattr)
def _hasattr(builder: Builder, owner: Value, name: Value) -> Outcome:
    result = _getattr(builder, owner, name, builder.absent)
    return builder.constant(result != builder.absent) if isinstance(result, int) else None


@getter(FunctionType)
def _method(builder: Builder, owner: Value, name: str, function: FunctionType) -> Outcome:
    return builder.virtual(MethodType, MethodType, (builder.constant(function), owner))


@getter(MethodDescriptorType, WrapperDescriptorType)
def _built_in_method(builder: Builder, owner: Value, name: str, descriptor: Any) -> Outcome:
    if not extends(builder.cls(owner), descriptor.__objclass__):
        return None
    cls = type(len if type(descriptor) is MethodDescriptorType else "".__len__)
    return builder.virtual(cls, primitives.bind, (builder.constant(descriptor), owner))


def _bind_class_method(builder: Builder, cls: Value, descriptor: Any) -> Outcome:
    if type(descriptor.__func__) is not FunctionType:
        return None
    return builder.virtual(MethodType, MethodType, (builder.constant(descriptor.__func__), cls))


getter(classmethod)(
    lambda builder, owner, _, found: _bind_class_method(builder, builder.constant(builder.cls(owner)), found)
)
getter(staticmethod)(lambda builder, owner, _, found: builder.constant(found.__func__))
getter(property)(lambda builder, owner, _, found: found.fget and Tail(builder.constant(found.fget), [owner]))
getter(_CLASS)(lambda builder, owner, _, found: builder.constant(builder.cls(owner)))


@getter(vars(enum.Enum)["value"], vars(enum.Enum)["name"])
def _enum_member(builder: Builder, owner: Value, name: str, descriptor: Any) -> Outcome:
    return get_attribute(builder, owner, f"_{descriptor.fget.__name__}_")


@getter(_TupleField)
def _tuple_field(builder: Builder, owner: Value, name: str, descriptor: Any) -> Outcome:
    if not extends(builder.cls(owner), tuple):
        return None
    return sequences.item(builder, owner, builder.constant(descriptor.__reduce__()[1][0]))


@getter(MemberDescriptorType)
def _slot(builder: Builder, owner: Value, name: str, descriptor: Any) -> Outcome:
    offset = reflection.member_offset(descriptor, False)
    if offset < 0 or not extends(builder.cls(owner), descriptor.__objclass__):
        return None
    if builder.maker(owner) is makers.new_instance:
        index = _virtual_index(builder, owner, descriptor)
        return builder.parts(owner)[index] if index >= 0 else None
    key = ATTRIBUTE, owner, descriptor
    if key in builder.state.known:
        return builder.state.known[key]
    sample = variables.peek(descriptor, builder.inspect(builder.materialise(owner)))
    if sample is UNBOUND and builder.state.attempt:
        return None
    return builder.remember(key, builder.load("FIELD", sample, owner, d=offset))


# Assigning


@rule(primitives.store_attribute, wants_types=False)
def _store_attribute(builder: Builder, value: Value, owner: Value, name: Value) -> Outcome:
    value, text = builder.typed(value), constant_name(builder, name)
    owner = _owner(builder, owner, text or "")
    cls = builder.cls(owner)
    if cls is None or text is None:
        return None
    if cls is ModuleType and owner < 0 and class_lookup(cls, text) is UNBOUND:
        return variables.store_global(
            builder, value, builder.constant(vars(builder.value(owner))), builder.constant(text)
        )
    if extends(cls, type) and owner < 0:
        builder.will_change(builder.value(owner), text)
        if _counts_in_class(builder, builder.value(owner), text, value):
            builder.quiet(setattr, [owner, builder.constant(text), value], effect=True)
            builder.state.forget(HAS, text)
            return builder.none
    method = builder.special(cls, "__setattr__")
    if type(method) is FunctionType:
        return Tail(builder.constant(method), [owner, name, value], then=(prelude.after_setter, ()))
    return _assign(builder, owner, text, value) if reflection.is_generic_accessor(method) else None


def _counts_in_class(builder: Builder, cls: type, name: str, value: Value) -> bool:
    """Whether one number is taking another's place, as in `Enemy.count += 1`. That runs no Python."""
    if type(cls) is not type or not is_mutable(cls) or name.startswith("__") or builder.assumptions.broken:
        return False
    found = vars(cls).get(name)
    if not is_number(builder.cls(value)) or not is_number(type(found)):
        return False
    old = _class_value(builder, cls, name, found, False)
    return old is not None and is_number(builder.cls(old))


rule(setattr)(lambda builder, owner, name, value: _store_attribute(builder, value, owner, name))


@rule(object.__setattr__)
def _object_setattr(builder: Builder, owner: Value, name: Value, value: Value) -> Outcome:
    cls, text = builder.cls(owner), constant_name(builder, name)
    if cls is None or text is None:
        return None
    base = built_in_base(cls)
    return (
        _assign(builder, owner, text, value)
        if reflection.is_generic_accessor(class_lookup(base, "__setattr__"))
        else None
    )


def _assign(builder: Builder, owner: Value, name: str, value: Value) -> Outcome:
    cls = builder.cls(owner)
    assert cls is not None
    found, is_assumed = builder.assume_class_attribute(cls, name)
    if not is_assumed:
        is_plain = _class_value(builder, cls, name, found, False) is not None
        return set_own(builder, owner, name, value) if is_plain else None
    comes_first = _is_data_descriptor(builder, found)
    if not comes_first:
        return None if comes_first is None else set_own(builder, owner, name, value)
    write = SETTERS.get(id(found)) or SETTERS.get(id(type(found)))
    if write is None:
        method = builder.special(type(found), "__set__")
        write = SETTERS.get(id(method))
        if write is None and type(method) is FunctionType:
            return Tail(
                builder.constant(method),
                [builder.constant(found), owner, value],
                then=(prelude.after_setter, ()),
            )
    return None if write is None else write(builder, owner, name, found, value)


@setter(property)
def _set_property(builder: Builder, owner: Value, name: str, found: property, value: Value) -> Outcome:
    if found.fset is None:
        return None
    return Tail(builder.constant(found.fset), [owner, value], then=(prelude.after_setter, ()))


@setter(MemberDescriptorType)
def _set_slot(builder: Builder, owner: Value, name: str, descriptor: Any, value: Value) -> Outcome:
    offset = reflection.member_offset(descriptor, True)
    if offset < 0 or not extends(builder.cls(owner), descriptor.__objclass__):
        return None
    if _set_virtual(builder, owner, descriptor, value):
        return builder.none
    builder.store("SET_FIELD", value, builder.materialise(owner), d=offset)
    return variables.stored(builder, owner, descriptor, value)

"""Classes: making instances, asking about types, matching patterns and handling exceptions."""

import inspect
from abc import ABCMeta
from collections.abc import Sequence
from types import FunctionType, MethodType, UnionType
from typing import Any

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.intrinsics import primitives, reflection
from pyengine._core.vm.ir.frames import UNBOUND
from pyengine.compiler.ir import makers, prelude, runtime
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.emitter import extends, is_mutable
from pyengine.compiler.ir.rules import sequences, structure
from pyengine.compiler.ir.rules.registry import Outcome, Tail, getter, rule
from pyengine.compiler.ir.state import Value

_TRUE_CLASSES = vars(object)["__class__"], vars(ComponentCore)["__class__"]
getter(_TRUE_CLASSES[1])(lambda builder, owner, *_: builder.constant(builder.cls(owner)))


def construct(
    builder: Builder, constant: Value, arguments: Sequence[Value], names: tuple[str, ...]
) -> Outcome:
    """Call a class that is written in Python. The instance stays virtual for as long as nothing keeps it."""
    cls = builder.value(constant)
    call = builder.special(type(cls), "__call__") if is_mutable(cls) else None
    if call is not type.__call__:  # an enum's metaclass looks a member up
        return (
            Tail(builder.constant(call), [constant, *arguments], names)
            if type(call) is FunctionType
            else None
        )
    if extends(cls, ComponentCore) and not cls.__flags__ & inspect.TPFLAGS_IS_ABSTRACT:
        return structure.construct(builder, cls, arguments, names)
    new, init = builder.special(cls, "__new__"), builder.special(cls, "__init__")
    if type(new) is staticmethod and init is object.__init__ and _is_named_tuples(new.__func__):
        return Tail(builder.constant(new.__func__), [constant, *arguments], names)
    if new is not object.__new__ or cls.__flags__ & inspect.TPFLAGS_IS_ABSTRACT:
        return None
    if builder.special(cls, "__del__") is not UNBOUND:
        return None
    instance = builder.virtual(cls, makers.new_instance, (), (cls, ()))
    if type(init) is FunctionType:
        return Tail(builder.constant(init), [instance, *arguments], names, (prelude.after_init, [instance]))
    return instance if init is object.__init__ and not arguments else None


def _is_named_tuples(new: object) -> bool:
    return type(new) is FunctionType and new.__globals__.get("_tuple_new") is tuple.__new__


@rule(object.__init__)
def _object_init(builder: Builder, instance: Value) -> Outcome:
    return builder.none


@rule(type)
def _type(builder: Builder, value: Value) -> Outcome:
    return None if builder.cls(value) is None else builder.constant(builder.cls(value))


@rule(callable)
def _callable(builder: Builder, value: Value) -> Outcome:
    cls = builder.cls(value)
    method = None if cls is None else builder.special(cls, "__call__")
    return None if method is None else builder.constant(method is not UNBOUND)


def _classes(builder: Builder, value: Value) -> list[Any] | None:
    """What a class, a union or a tuple of classes names, as constants."""
    if type(builder.value(value)) is UnionType:
        items = [builder.constant(item) for item in builder.value(value).__args__]
    else:
        known = sequences.known_items(builder, value) if builder.cls(value) is tuple else None
        items = [value] if known is None else list(known)
    pinned = [
        builder.pin(item) if extends(builder.cls(builder.typed(item)), type) else None for item in items
    ]
    return None if None in pinned else [builder.value(item or 0) for item in pinned]


def _is_instance(builder: Builder, value: Value, wanted: Any) -> bool | None:
    cls = builder.cls(value)
    if cls is None or cls is wanted:
        return cls and True
    if is_mutable(cls) and not builder.assume_member(cls, "__mro__"):
        return None
    check = builder.special(type(wanted), "__instancecheck__")
    if check is vars(type)["__instancecheck__"]:
        is_honest = any(builder.special(cls, "__class__") is item for item in _TRUE_CLASSES)
        is_honest &= extends(cls, type) or reflection.is_generic_accessor(
            builder.special(cls, "__getattribute__")
        )
        return extends(cls, wanted) or (False if is_honest else None)
    if (
        type(wanted) is ABCMeta
        and not is_mutable(cls)
        and wanted.__module__ in ("numbers", "collections.abc")
    ):
        return issubclass(cls, wanted) or None  # a class can be registered later, but never struck off
    return None


@rule(isinstance)
def _isinstance(builder: Builder, value: Value, wanted: Value) -> Outcome:
    classes = _classes(builder, wanted)
    for cls in classes or ():
        answer = _is_instance(builder, value, cls)
        if answer is not False:
            return answer and builder.true
    return None if classes is None else builder.false


@rule(runtime.has_type_flag)
def _has_type_flag(builder: Builder, value: Value, flag: Value) -> Outcome:
    cls = builder.cls(value)
    if cls is None or (
        is_mutable(cls) and not cls.__flags__ & builder.value(flag)
    ):  # the class may yet be registered with an ABC
        return None
    return builder.constant(cls.__flags__ & builder.value(flag) != 0)


@rule(runtime.match_class)
def _match_class(builder: Builder, subject: Value, wanted: Value, names: Value, positional: Value) -> Outcome:
    classes = _classes(builder, wanted) if extends(builder.cls(wanted), type) else None
    answer = _is_instance(builder, subject, classes[0]) if classes else None
    if not classes or not answer:
        return None if answer is None else builder.none
    count = builder.value(positional)
    leading = builder.special(classes[0], "__match_args__") if count else ()
    if type(leading) is not tuple or len(leading) < count:
        return None
    fields = (*leading[:count], *builder.value(names))
    if not all(type(name) is str for name in fields) or len(set(fields)) != len(fields):
        return None
    reads = "".join(f"getattr(subject, names[{index}])," for index in range(len(fields)))
    text = f"try: return ({reads})\n except AttributeError: return None"
    return Tail(
        builder.constant(runtime.generated("subject, names", text, prelude.FILE)),
        [subject, builder.constant(fields)],
    )


@rule(primitives.exception_matches)
def _exception_matches(builder: Builder, error: Value, wanted: Value) -> Outcome:
    cls = builder.cls(error)
    classes = None if builder.cls(wanted) is UnionType else _classes(builder, wanted)
    if cls is None or classes is None or not all(extends(item, BaseException) for item in classes):
        return None
    if is_mutable(cls) and not builder.assume_member(cls, "__mro__"):
        return None
    return builder.constant(any(extends(cls, item) for item in classes))


@rule(primitives.begin_handling, wants_types=False)
def _begin_handling(builder: Builder, error: Value) -> Outcome:
    """Only Python can see which exception is being handled, so that need not be set until some runs."""
    return builder.virtual(None, primitives.begin_handling, [error])


@rule(primitives.end_handling, wants_types=False)
def _end_handling(builder: Builder, earlier: Value) -> Outcome:
    if builder.maker(earlier) is not primitives.begin_handling:
        builder.quiet(primitives.end_handling, [earlier], effect=True)
    else:  # a copy may stay on the stack until the error is raised again, and must never be made
        builder.state.substitute(earlier, builder.none)
    return builder.none


@rule(primitives.bind_special)
def _bind_special(builder: Builder, owner: Value, name: Value, refuse: Value) -> Outcome:
    cls = builder.cls(owner)
    method = None if cls is None else builder.special(cls, builder.value(name))
    if type(method) is not FunctionType:
        return None
    return builder.virtual(MethodType, MethodType, (builder.constant(method), owner))

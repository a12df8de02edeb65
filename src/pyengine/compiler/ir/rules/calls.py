"""Deciding what becomes of a call: a rule's instructions, an inlined function, or CPython's work.

The specialiser calls `resolve`, which follows bound methods, `__call__` and the rules' tail calls until it
reaches a value, a function to inline, or a call that only CPython can make.
"""

import keyword
from collections.abc import Sequence
from types import (
    BuiltinFunctionType,
    FunctionType,
    GeneratorType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.ecs.entity import Entity
from pyengine._core.intrinsics import primitives
from pyengine._core.intrinsics.reflection import class_lookup
from pyengine.compiler.ir import makers
from pyengine.compiler.ir.body import Body
from pyengine.compiler.ir.builder import HEADER, WORD, Builder
from pyengine.compiler.ir.emitter import extends, is_definition, is_mutable
from pyengine.compiler.ir.rules import (
    classes,
    engine,
    functions,
    geometry,
    iteration,
    operators,
    sequences,
    text,
)
from pyengine.compiler.ir.rules.registry import DIRECT, RULES, Inline, Outcome, Raise, Resume, Tail
from pyengine.compiler.ir.state import LINK, Value

REGISTERED = engine, geometry, text  # imported for their rules
_PLAIN_MODULES = (
    "builtins",
    "math",
    "_operator",
    "collections",
    "_collections",
    "_bisect",
    "_heapq",
    "itertools",
)
_CALLABLES = (
    FunctionType,
    MethodType,
    BuiltinFunctionType,
    MethodDescriptorType,
    WrapperDescriptorType,
    MethodWrapperType,
    type,
)
_READ_GLOBALS = globals, type, __import__, compile, __build_class__


def resolve(
    builder: Builder, function: Value, arguments: Sequence[Value], names: tuple[str, ...]
) -> tuple[Value | Inline | Resume | Raise | None, list[tuple[Body, Sequence[Value]]]]:
    """What to do, and the continuations that its result goes through, the outermost first."""
    continuations: list[tuple[Body, Sequence[Value]]] = []
    outcome: Outcome = Tail(function, arguments, names)
    for _ in range(20):  # a `__call__` can lead to itself
        if not isinstance(outcome, Tail):
            return outcome, continuations
        if outcome.then is not None:
            then: Any = outcome.then[0]
            continuations.append((builder.body(then.__code__, then.__globals__), outcome.then[1]))
        outcome = _step(builder, outcome.function, list(outcome.arguments), outcome.names)
    return None, []


def _step(builder: Builder, function: Value, arguments: list[Value], names: tuple[str, ...]) -> Outcome:
    if function < 0 and id(builder.value(function)) in RULES:
        return _by_rule(builder, builder.value(function), arguments, names)
    function = builder.typed(function)
    if builder.maker(function) in (MethodType, primitives.bind):
        return Tail(*unbind(builder, function, arguments), names)
    cls = builder.cls(function)
    if cls is FunctionType:
        call = functions.opened(builder, function, arguments, names)
        if call is None or not call.body.is_generator:
            return call
        return None if names else iteration.deferred(builder, function, call.body.code, arguments)
    if cls is MethodType:
        parts = _method_parts(builder, function)
        return Tail(parts[0], [parts[1], *arguments], names)
    if cls is None or builder.maker(function) not in (None, makers.new_instance):
        return None
    if cls in (BuiltinFunctionType, MethodDescriptorType, WrapperDescriptorType) or extends(cls, type):
        return _of_definition(builder, function, arguments, names)
    method = operators.method_of(builder, function, "__call__")
    return (
        Tail(builder.constant(method), [function, *arguments], names)
        if type(method) is FunctionType
        else None
    )


def _of_definition(
    builder: Builder, function: Value, arguments: list[Value], names: tuple[str, ...]
) -> Outcome:
    if function > 0:
        pinned = builder.pin(function) if is_definition(builder.sample(function)) else None
        return pinned and Tail(pinned, arguments, names)
    callee = builder.value(function)
    if extends(type(callee), type):
        return classes.construct(builder, function, arguments, names)
    if type(callee) is BuiltinFunctionType and type(callee.__self__) is not ModuleType:
        descriptor = class_lookup(type(callee.__self__), callee.__name__)
        if type(descriptor) is MethodDescriptorType and descriptor.__get__(callee.__self__) == callee:
            return Tail(builder.constant(descriptor), [builder.constant(callee.__self__), *arguments], names)
    return None


def _method_parts(builder: Builder, method: Value) -> list[Value]:
    """The function and the instance of a bound method that was made earlier."""
    if method < 0:
        return [
            builder.constant(builder.value(method).__func__),
            builder.constant(builder.value(method).__self__),
        ]
    parts = []
    for index, name in enumerate(("__func__", "__self__")):
        part = builder.state.known.get((LINK, method, name))
        if part is None:
            part = builder.load(
                "FIELD", getattr(builder.sample(method), name), method, d=HEADER + index * WORD
            )
        parts.append(builder.remember((LINK, method, name), part))
    return parts


def _by_rule(builder: Builder, callee: Any, arguments: list[Value], names: tuple[str, ...]) -> Outcome:
    rule, count = RULES[id(callee)], len(arguments) - len(names)
    if count not in rule.counts or not rule.keywords.issuperset(names):
        return None
    if rule.wants_types:
        arguments = [builder.typed(value) for value in arguments]
    is_method = type(callee) is MethodDescriptorType or type(callee) is WrapperDescriptorType
    if is_method and not (count and extends(builder.cls(builder.typed(arguments[0])), callee.__objclass__)):
        return None
    return rule.function(builder, *arguments[:count], **dict(zip(names, arguments[count:], strict=True)))


def unbind(builder: Builder, function: Value, arguments: list[Value]) -> tuple[Value, list[Value]]:
    """The same call, without making a virtual bound method."""
    if builder.maker(function) in (MethodType, primitives.bind):
        return builder.parts(function)[0], [builder.parts(function)[1], *arguments]
    return function, arguments


def spread(
    builder: Builder, function: Value, items: Value, keywords: Value | None = None
) -> tuple[list[Value], tuple[str, ...]] | None:
    """The arguments and names of `function(*items, **keywords)`, if it is known how many there are."""
    cls = builder.cls(builder.typed(function))
    if cls is not None and not is_mutable(cls) and not any(cls is kind for kind in _CALLABLES):
        return None  # nothing to inline, and the callee may be given the tuple itself
    if keywords is not None and builder.maker(keywords) is not primitives.named_dict:
        return None
    arguments = sequences.all_items(builder, builder.typed(items))
    if arguments is None or keywords is None:
        return None if arguments is None else (arguments, ())
    _, values, (names,) = builder.state.virtuals[keywords]
    return ([*arguments, *values], names) if all(map(_can_be_written, names)) else None


def _can_be_written(name: str) -> bool:
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name) and name != "__debug__"


def is_engines(builder: Builder, function: Value, arguments: Sequence[Value]) -> bool:
    """Whether the call is engine work, such as a spawn, which would be no quicker from Python."""
    callee = builder.value(function)
    if callee is ComponentCore.send or callee is Entity.send:  # sending a class gives a warning
        return all(cls is not None and not extends(cls, type) for cls in map(builder.cls, arguments))
    return id(callee) in DIRECT or (extends(type(callee), type) and extends(callee, ComponentCore))


def is_direct(builder: Builder, function: Value, arguments: Sequence[Value]) -> bool:
    """Whether the call can do without stand-in caller frames, which a warning or a log record needs."""
    callee = builder.value(function)
    if is_engines(builder, function, arguments):
        return True
    if callee is primitives.next_item or callee is primitives.get_iterator or callee is format:
        return True
    if type(callee) in (MethodDescriptorType, WrapperDescriptorType):
        callee = callee.__objclass__
    elif any(cls is not None and cls.__module__ not in _PLAIN_MODULES for cls in map(builder.cls, arguments)):
        return False  # as in `float(array)`, the argument's own code may warn
    if callee is GeneratorType:  # its methods run the game's code
        return False
    if type(callee) not in (BuiltinFunctionType, type) or any(callee is item for item in _READ_GLOBALS):
        return False
    if callee.__module__ in ("_operator", primitives.__name__):
        kinds = [builder.cls(value) for value in arguments]
        return all(
            cls is not None and not is_mutable(cls) and cls.__module__ in _PLAIN_MODULES for cls in kinds
        )
    return callee.__module__ in _PLAIN_MODULES


def why_not_inlined(builder: Builder, function: Value) -> str:
    body = functions.body_for(builder, function)
    return (
        body.refusal
        if body is not None and body.refusal
        else "it is a generator, or does not take these arguments"
    )

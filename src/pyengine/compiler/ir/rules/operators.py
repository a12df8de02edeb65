"""Operators: on numbers directly, and on anything else through its special methods, as CPython finds them."""

import operator
from collections import deque
from collections.abc import Callable
from types import FunctionType, NoneType
from typing import Any

from pyengine._core.intrinsics import primitives, reflection
from pyengine._core.vm.ir.frames import UNBOUND
from pyengine.compiler.ir import doubles, makers, prelude
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.emitter import extends, is_number
from pyengine.compiler.ir.rules import arithmetic, sequences, text
from pyengine.compiler.ir.rules.registry import RULES, Outcome, Tail, rule
from pyengine.compiler.ir.state import ATTRIBUTE, RESULT, Value

_SYMBOLS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "matmul": "@",
    "lshift": "<<",
    "rshift": ">>",
    "and": "&",
    "or": "|",
    "xor": "^",
}
_COMPARISONS = {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "gt": ">", "ge": ">="}
_MIRRORED = {"lt": "gt", "le": "ge", "eq": "eq", "ne": "ne", "gt": "lt", "ge": "le"}
_SCALARS = NoneType, bool, int, float, str
_COMPARED_IN_PLACE = *_SCALARS, tuple, list


def _is_among(cls: type | None, classes: tuple[type, ...]) -> bool:
    return any(cls is item for item in classes)


def method_of(builder: Builder, value: Value, name: str) -> Any:
    """A special method that is called with the instance first; UNBOUND if there is none; else None."""
    cls = builder.cls(value)
    method = None if cls is None else builder.special(cls, name)
    is_plain = method is UNBOUND or type(method) in (FunctionType, type(int.__add__), type(list.append))
    return method if is_plain else None


def call_special(
    builder: Builder, name: str, *arguments: Value, then: Callable[..., object] | None = None
) -> Outcome:
    """`then` checks or converts what a method that is written in Python returns."""
    method = method_of(builder, arguments[0], name)
    if method is None or method is UNBOUND:
        return None
    return Tail(
        builder.constant(method),
        arguments,
        then=(then, ()) if then and type(method) is FunctionType else None,
    )


def _by_protocol(
    builder: Builder, left: Value, right: Value, steps: list[tuple[str, bool]], symbol: str
) -> Outcome:
    """Call the first method of `steps` that there is. The others follow if it gives NotImplemented."""
    for index, (name, reflected) in enumerate(steps):
        owner, other = (right, left) if reflected else (left, right)
        method = UNBOUND if is_number(builder.cls(owner)) else method_of(builder, owner, name)
        if method is UNBOUND:
            continue
        if type(method) is not FunctionType:
            return (
                Tail(builder.constant(method), [owner, other])
                if doubles.count_of(builder.cls(owner))
                else None
            )
        given = [left, right, builder.constant(tuple(steps[index + 1 :])), builder.constant(symbol)]
        return Tail(builder.constant(method), [owner, other], then=(prelude.after_operator, given))
    return None


def _may_dispatch(builder: Builder, left: Value, right: Value) -> bool:
    """Whether the left operand is asked first, and a number there would decline."""
    first, second = builder.cls(left), builder.cls(right)
    if (
        first is None
        or second is None
        or (second is not first and extends(second, first) and not doubles.count_of(second))
    ):
        return False
    return not any(
        is_number(a) and (extends(b, int) or extends(b, float)) for a, b in ((first, second), (second, first))
    )


def _as_plain_int(builder: Builder, value: Value, *methods: str) -> Value:
    """An int in place of a member of an IntEnum, or the like, if these methods are still those of `int`."""
    cls = builder.cls(value)
    if cls is None or is_number(cls) or not extends(cls, int):
        return value
    if any(builder.special(cls, name) is not vars(int).get(name, UNBOUND) for name in methods):
        return value
    return arithmetic.plain_int(builder, value)


def _as_numbers(builder: Builder, left: Value, right: Value, *methods: str) -> tuple[Value, Value]:
    if not all(is_number(builder.cls(value)) or extends(builder.cls(value), int) for value in (left, right)):
        return left, right
    plain = _as_plain_int(builder, left, *methods), _as_plain_int(builder, right, *methods)
    return plain if arithmetic.are_numbers(builder, *plain) else (left, right)


def _binary(builder: Builder, name: str, in_place: bool, left: Value, right: Value) -> Outcome:
    if name == "add" and builder.cls(builder.guarded(left)) is str:
        return text.concatenate(builder, left, right)
    methods = f"__{name}__", f"__r{name}__", f"__i{name}__"
    left, right = _as_numbers(builder, builder.typed(left), builder.typed(right), *methods)
    first, second = builder.cls(left), builder.cls(right)
    if is_number(first) and is_number(second):
        return arithmetic.binary(builder, name, left, right)
    if first is list and name == "add" and in_place:
        return sequences.extend(builder, left, right) and left
    if (
        _is_among(first, (list, tuple, str))
        and not in_place
        and (name, second) in (("add", first), ("mul", int))
    ):
        return builder.quiet(getattr(operator, name), [left, right], first)
    if (
        name == "mod"
        and first is str
        and text.are_scalars(builder, *(sequences.known_items(builder, right) or [right]))
    ):
        return builder.quiet(operator.mod, [left, right], str)
    if name == "or" and first is second is type and left < 0 and right < 0:
        return builder.constant(builder.value(left) | builder.value(right))
    if not _may_dispatch(builder, left, right) or (
        _is_among(second, (list, str, deque)) and not doubles.count_of(first)
    ):
        return None
    steps = (
        [(f"__i{name}__", False)] * in_place
        + [(f"__{name}__", False)]
        + [(f"__r{name}__", True)] * (first is not second)
    )
    symbol = _SYMBOLS[name] + "=" if in_place else "** or pow()" if name == "pow" else _SYMBOLS[name]
    return _by_protocol(builder, left, right, steps, symbol)


def _register_binary(name: str) -> None:
    rule(getattr(operator, f"__{name}__"), wants_types=False)(
        lambda builder, a, b: _binary(builder, name, False, a, b)
    )
    rule(getattr(operator, f"__i{name}__"), wants_types=False)(
        lambda builder, a, b: _binary(builder, name, True, a, b)
    )


def _register_unary(function: object, name: str) -> None:
    @rule(function)
    def apply(builder: Builder, value: Value) -> Outcome:
        if is_number(builder.cls(value)):
            return arithmetic.unary(builder, name, value)
        return call_special(builder, f"__{name}__", value)


for _name in _SYMBOLS:
    _register_binary(_name)
for _name in ("neg", "pos", "invert"):
    _register_unary(getattr(operator, _name), _name)
_register_unary(abs, "abs")
RULES[id(pow)] = RULES[id(operator.pow)]._replace(subject=pow)


# Comparisons


def _compares_by_identity(builder: Builder, value: Value) -> bool:
    cls = builder.cls(value)
    return cls is NoneType or (
        cls is not None
        and builder.special(cls, "__eq__") is object.__eq__
        and builder.special(cls, "__ne__") is object.__ne__
    )


def _is_plain_tuple(builder: Builder, value: Value) -> bool:
    cls = builder.cls(value)
    return extends(cls, tuple) and all(
        method_of(builder, value, name) is vars(tuple)[name] for name in ("__eq__", "__ne__")
    )


def simply_equal(builder: Builder, left: Value, right: Value) -> Value | None:
    """`==`, for numbers, strings and what compares by identity."""
    first, second = builder.cls(left), builder.cls(right)
    if is_number(first) and is_number(second):
        return arithmetic.compare(builder, "eq", left, right)
    if first is str and second is str:
        return builder.test("SEQ", left, right)
    by_identity = _compares_by_identity(builder, left), _compares_by_identity(builder, right)
    if all(by_identity):
        return identical(builder, left, right)
    are_plain = (
        is_it or _is_among(cls, _COMPARED_IN_PLACE)
        for is_it, cls in zip(by_identity, (first, second), strict=True)
    )
    return builder.false if all(are_plain) and first is not second else None


def _items_equal(builder: Builder, left: Value, right: Value) -> Value | None:
    """As a container compares its items."""
    return builder.true if left == right else simply_equal(builder, builder.typed(left), builder.typed(right))


def _equal(builder: Builder, left: Value, right: Value) -> Value | None:
    result = simply_equal(builder, left, right)
    if result is not None:
        return result
    if _is_plain_tuple(builder, left) and _is_plain_tuple(builder, right):
        known = sequences.known_items(builder, left) or sequences.known_items(builder, right) or ()
        sides = (
            [sequences.exactly(builder, side, len(known)) for side in (left, right)]
            if 0 < len(known) <= 4
            else []
        )
        for first, second in zip(*sides, strict=True) if sides and None not in sides else ():
            same = _items_equal(builder, first, second)
            if same is None:
                break
            if not builder.decide(same):
                return builder.false
        else:
            if sides and None not in sides:
                return builder.true
    elif builder.cls(left) is not list or builder.cls(right) is not list:
        return None
    return builder.compute("equal", bool, builder.materialise(left), builder.materialise(right))


def _compare(builder: Builder, name: str, left: Value, right: Value) -> Outcome:
    left, right = _as_numbers(builder, left, right, f"__{name}__", f"__{_MIRRORED[name]}__")
    if arithmetic.are_numbers(builder, left, right):
        return arithmetic.compare(builder, name, left, right)
    result = _equal(builder, left, right) if name in ("eq", "ne") else None
    if result is not None:
        return result if name == "eq" else builder.negated(result)
    if not _may_dispatch(builder, left, right):
        return None
    steps = [(f"__{name}__", False), (f"__{_MIRRORED[name]}__", True)]
    if name == "ne" and method_of(builder, left, "__ne__") is object.__ne__:
        equal = method_of(builder, left, "__eq__")
        given = [left, right, builder.constant(tuple(steps[1:])), builder.constant("!=")]
        return (
            Tail(builder.constant(equal), [left, right], then=(prelude.after_equal, given))
            if type(equal) is FunctionType
            else None
        )
    return _by_protocol(builder, left, right, steps, _COMPARISONS[name])


def _register_comparison(name: str) -> None:
    rule(getattr(operator, name))(lambda builder, left, right: _compare(builder, name, left, right))


for _name in _COMPARISONS:
    _register_comparison(_name)


@rule(operator.is_, wants_types=False)
def identical(builder: Builder, left: Value, right: Value) -> Value | None:
    left, right = builder.settled(left), builder.settled(right)
    if left == right:
        return builder.true
    if builder.maker(left) or builder.maker(right):
        return builder.false
    if is_number(builder.cls(left)) or is_number(builder.cls(right)):
        left, right = builder.typed(left), builder.typed(right)
    first, second = builder.cls(left), builder.cls(right)
    if first is not None and second is not None and first is not second:
        return builder.false
    if first is second and is_number(first):
        return builder.test("IEQ", left, right) if first is bool else _same_number(builder, left, right)
    return None if is_number(first) or is_number(second) else builder.test("SAME", left, right)


def _same_number(builder: Builder, left: Value, right: Value) -> Value:
    """Registers do not keep the identity of a number, so from here on the function is left to Python.

    This one run takes it from where the two were loaded.
    """
    objects = [_loaded_object(builder, left), _loaded_object(builder, right)]
    first, second = builder.sample(left), builder.sample(right)
    builder.refuse("it compares two numbers with `is`")
    if type(first) is int and -5 <= first <= 256:
        return builder.test("IEQ", left, right)
    if all(found is not UNBOUND for found in objects):
        return builder.constant(objects[0] is objects[1])
    computed = {value for key, value in builder.state.known.items() if key[0] is RESULT}
    return builder.constant(first == second and computed.isdisjoint((left, right)))


def _loaded_object(builder: Builder, value: Value) -> object:
    for key, known in builder.state.known.items():
        if known == value and key[0] is ATTRIBUTE and type(key[2]) is str:
            return reflection.own_attribute(builder.inspect(key[1]), key[2])
    return builder.value(value)


@rule(operator.is_not, wants_types=False)
def _not_identical(builder: Builder, left: Value, right: Value) -> Outcome:
    result = identical(builder, left, right)
    return result and builder.negated(result)


# Truth, size and items


@rule(operator.truth, bool, wants_types=False)
def _truth(builder: Builder, value: Value) -> Outcome:
    if builder.maker(value) is not makers.test:
        value = builder.typed(value)
    cls = builder.cls(value)
    if cls is bool or cls is NoneType or cls is None:
        return value if cls is bool else builder.false if cls else None
    if is_number(cls):
        return arithmetic.compare(builder, "ne", value, builder.constant(0))
    if method_of(builder, value, "__bool__") is not UNBOUND:
        return call_special(builder, "__bool__", value, then=prelude.after_bool)
    length = method_of(builder, value, "__len__")
    if length is UNBOUND:
        return builder.true
    if id(length) in RULES and RULES[id(length)].function is sequences.size:
        return builder.test("IEQ", sequences.size(builder, value), builder.constant(0), True)
    return length and Tail(builder.constant(length), [value], then=(prelude.after_len_as_bool, ()))


@rule(operator.not_, wants_types=False)
def _not(builder: Builder, value: Value) -> Outcome:
    result = _truth(builder, value)
    if isinstance(result, Tail):
        return Tail(builder.constant(operator.truth), [value], then=(prelude.after_truth, ()))
    return builder.negated(result) if isinstance(result, int) else None


@rule(primitives.contains)
def _contains(builder: Builder, value: Value, container: Value) -> Outcome:
    if builder.maker(container) is dict.keys:
        return Tail(builder.constant(dict.__contains__), [builder.typed(builder.parts(container)[0]), value])
    return call_special(builder, "__contains__", container, value, then=prelude.after_contains)


@rule(list.__contains__, tuple.__contains__)
def _in_sequence(builder: Builder, sequence: Value, value: Value) -> Outcome:
    items = sequences.known_items(builder, sequence)
    for item in items if items is not None and len(items) <= 6 else (None,):
        same = None if item is None else _items_equal(builder, item, value)
        if same is None:
            return builder.test("ILE", builder.constant(0), sequences.position(builder, sequence, value))
        if builder.decide(same):
            return builder.true
    return builder.false


rule(len)(lambda builder, value: call_special(builder, "__len__", value, then=prelude.after_len))
rule(operator.getitem)(lambda builder, whole, key: call_special(builder, "__getitem__", whole, key))
rule(operator.delitem)(
    lambda builder, whole, key: call_special(builder, "__delitem__", whole, key, then=prelude.after_setter)
)


@rule(primitives.store_item)
def _store_item(builder: Builder, value: Value, container: Value, key: Value) -> Outcome:
    return call_special(builder, "__setitem__", container, key, value, then=prelude.after_setter)

"""Unboxed numbers: operators, the numeric built-ins, and `math`."""

import math
import operator
import struct
from collections.abc import Callable
from functools import partial
from typing import Any

from pyengine._core.intrinsics import primitives
from pyengine._core.intrinsics.containers import LIBM
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.emitter import can_unbox, is_number
from pyengine.compiler.ir.rules.registry import Outcome, rule
from pyengine.compiler.ir.state import RESULT, Value

_FLOAT_OPERATIONS = {"add": "FADD", "sub": "FSUB", "mul": "FMUL", "floordiv": "FFLOORDIV", "mod": "FMOD"}
_INT_OPERATIONS = {
    **{name: "I" + name.upper() for name in ("add", "sub", "mul", "floordiv", "mod", "and", "or", "xor")},
    "lshift": "ISHL",
    "rshift": "ISHR",
    "pow": "IPOW",
}
_BITWISE = "and", "or", "xor"


def are_numbers(builder: Builder, *values: Value) -> bool:
    return all(is_number(builder.cls(value)) for value in values)


def as_float(builder: Builder, value: Value, *, exactly: bool = False) -> Value:
    """With `exactly`, an int that would be rounded is left to CPython."""
    if builder.cls(value) is float:
        return value
    if value < 0 and (not exactly or abs(builder.value(value)) <= 1 << 53):
        return builder.constant(float(builder.value(value)))
    return builder.pure("TO_EXACT_FLOAT" if exactly else "TO_FLOAT", float, value, may_fail=exactly)


def as_int(builder: Builder, value: Value) -> Value:
    """Convert an int or a bool to an int."""
    if builder.cls(value) is int:
        return value
    if value < 0:
        return builder.constant(int(builder.value(value)))
    return builder.pure("MOVE", int, value, may_fail=False)


def plain_int(builder: Builder, value: Value) -> Value:
    """Convert an instance of a subclass of int to a plain int."""
    if value < 0 and can_unbox(int.__int__(builder.value(value))):
        return builder.constant(int.__int__(builder.value(value)))
    key = RESULT, value, "plain_int", 0
    if key not in builder.state.known:
        builder.state.known[key] = builder.compute("plain_int", int, value)
    return builder.state.known[key]


def folded(builder: Builder, function: Callable[..., Any], *values: Value) -> Value | None:
    """The result for constants, if it is a number that a register holds."""
    if any(value > 0 for value in values):
        return None
    try:
        result = function(*map(builder.value, values))
    except (ArithmeticError, ValueError, TypeError):
        return None
    return builder.constant(result) if is_number(type(result)) and can_unbox(result) else None


def binary(builder: Builder, name: str, left: Value, right: Value) -> Value | None:
    """`name` is that of the special method, less its underscores."""
    exponent = builder.value(right)
    is_huge = name in ("pow", "lshift") and right < 0 and exponent > 64
    result = None if is_huge else folded(builder, getattr(operator, f"__{name}__"), left, right)
    if result is not None:
        return result
    are_ints = builder.cls(left) is not float and builder.cls(right) is not float
    if name == "truediv":
        return divide(
            builder, as_float(builder, left, exactly=are_ints), as_float(builder, right, exactly=are_ints)
        )
    if are_ints and name in _INT_OPERATIONS and not (name == "pow" and right < 0 and exponent < 0):
        if name == "pow" and right < 0 and exponent == 2:
            name, right = "mul", left
        is_bool = name in _BITWISE and builder.cls(left) is bool and builder.cls(right) is bool
        return builder.pure(
            _INT_OPERATIONS[name], bool if is_bool else int, left, right, may_fail=name not in _BITWISE
        )
    if name == "pow":
        return power(builder, left, right)
    if name not in _FLOAT_OPERATIONS:
        return None
    left, right = as_float(builder, left), as_float(builder, right)
    return builder.pure(_FLOAT_OPERATIONS[name], float, left, right, may_fail=name in ("floordiv", "mod"))


def divide(builder: Builder, left: Value, right: Value) -> Value:
    divisor = builder.value(right)
    if right < 0 and 1 <= divisor <= 1 << 30 and math.frexp(divisor)[0] == 0.5:
        return builder.pure("FMUL", float, left, builder.constant(1 / divisor), may_fail=False)
    return builder.pure("FDIV", float, left, right, may_fail=right > 0 or divisor == 0)


def power(builder: Builder, base: Value, exponent: Value) -> Value:
    if exponent < 0 and builder.value(exponent) == 2:
        return builder.pure("FSQUARE", float, as_float(builder, base))
    return builder.pure("FPOW", float, as_float(builder, base), as_float(builder, exponent))


def compare(builder: Builder, name: str, left: Value, right: Value) -> Value:
    kind = "F" if builder.cls(left) is float or builder.cls(right) is float else "I"
    if kind == "F":
        left, right = as_float(builder, left, exactly=True), as_float(builder, right, exactly=True)
    if name in ("gt", "ge"):
        name, left, right = "l" + name[1], right, left
    return builder.test(kind + ("EQ" if name == "ne" else name.upper()), left, right, name == "ne")


def unary(builder: Builder, name: str, value: Value) -> Value | None:
    cls = builder.cls(value)
    if name == "invert":  # ~ on a bool may warn, so that is left to CPython
        return binary(builder, "xor", value, builder.constant(-1)) if cls is int else None
    result = folded(builder, getattr(operator, name), value)
    if result is not None:
        return result
    if name == "pos":
        return value if cls is float else as_int(builder, value)
    if cls is float:
        return builder.pure("FNEG" if name == "neg" else "FABS", float, value, may_fail=False)
    return (
        builder.pure("ISUB", int, builder.constant(0), value)
        if name == "neg"
        else builder.pure("IABS", int, value)
    )


def pick(builder: Builder, values: tuple[Value, ...], is_max: bool) -> Value:
    """`min` or `max` of numbers. The result has the type of the one that is chosen."""
    best = values[0]
    for value in values[1:]:
        cls = builder.cls(value)
        if cls is builder.cls(best) and cls is not None and (best > 0 or value > 0):
            operation = ("F" if cls is float else "I") + ("MAX" if is_max else "MIN")
            best = builder.pure(operation, cls, best, value, may_fail=False)
        elif builder.decide(compare(builder, "gt" if is_max else "lt", value, best)):
            best = value
    return best


def _to_whole(operation: str, function: Callable[[Any], int], builder: Builder, value: Value) -> Value | None:
    if builder.cls(value) is float:
        return folded(builder, function, value) or builder.pure(operation, int, value)
    return as_int(builder, value) if are_numbers(builder, value) else None


def _register_whole(operation: str, function: Callable[[Any], int]) -> None:
    convert = partial(_to_whole, operation, function)
    rule(function)(lambda builder, value: convert(builder, value))


_register_whole("TRUNCATE", int)
_register_whole("TRUNCATE", math.trunc)
_register_whole("FLOOR", math.floor)
_register_whole("CEIL", math.ceil)


@rule(round)
def _round(builder: Builder, value: Value, digits: Value | None = None) -> Outcome:
    if digits is None:
        return _to_whole("ROUND", round, builder, value)
    is_plain = builder.cls(value) is float and builder.cls(digits) is int
    return builder.quiet(float.__round__, [value, digits]) if is_plain else None


@rule(float, int.__float__)
def _float(builder: Builder, value: Value) -> Outcome:
    if builder.cls(value) is str:
        return folded(builder, float, value)
    return as_float(builder, value) if are_numbers(builder, value) else None


@rule(operator.index)
def _index(builder: Builder, value: Value) -> Outcome:
    return value if builder.cls(value) is int else None


@rule(int.bit_length)
def _bit_length(builder: Builder, value: Value) -> Outcome:
    if not are_numbers(builder, value):
        return None
    return folded(builder, int.bit_length, value) or builder.pure("BIT_LENGTH", int, value, may_fail=False)


@rule(primitives.fits_long)
def _fits_long(builder: Builder, value: Value) -> Outcome:
    if builder.cls(value) is int and struct.calcsize("l") == 4:  # on Windows and in browsers
        top, sign = (
            builder.pure("ISHR", int, value, builder.constant(by), may_fail=False) for by in (31, 63)
        )
        return builder.test("IEQ", top, sign)
    return builder.true if builder.cls(value) in (int, bool) else None


@rule(divmod)
def _divmod(builder: Builder, left: Value, right: Value) -> Outcome:
    if not are_numbers(builder, left, right):
        return None
    quotient, rest = binary(builder, "floordiv", left, right), binary(builder, "mod", left, right)
    return None if quotient is None or rest is None else builder.virtual_tuple([quotient, rest])


def _call_quietly(function: object, builder: Builder, *values: Value) -> Outcome:
    return builder.quiet(function, values) if are_numbers(builder, *values) else None


def _register_quiet(function: object) -> None:
    rule(function)(lambda builder, *values: _call_quietly(function, builder, *values))


def _of_floats(function: Callable[..., float | bool], count: int, emit: Callable[..., Value]) -> None:
    """Register a function of `math` that takes its arguments as floats."""

    @rule(function)
    def apply(builder: Builder, *values: Value) -> Outcome:
        if len(values) != count or not are_numbers(builder, *values):
            return _call_quietly(function, builder, *values)
        return folded(builder, function, *values) or emit(
            builder, *[as_float(builder, value) for value in values]
        )


def _from_libm(name: str, count: int) -> None:
    operation = "FCALL_ONE" if count == 1 else "FCALL_TWO"
    _of_floats(
        getattr(math, name),
        count,
        lambda builder, *xs: builder.pure(operation, float, *xs, pointer=LIBM[name]),
    )


def _scaled(factor: float) -> Callable[[Builder, Value], Value]:
    return lambda builder, x: builder.pure("FMUL", float, x, builder.constant(factor), may_fail=False)


def _size(builder: Builder, value: Value) -> Value:
    return builder.pure("FABS", float, value, may_fail=False)


for _name in LIBM:
    _from_libm(_name, 2 if _name in ("atan2", "fmod", "copysign") else 1)
for _name in ("log2", "log10", "log1p", "expm1", "sinh", "cosh", "cbrt", "isqrt", "gcd", "isclose", "modf"):
    _register_quiet(getattr(math, _name))
_of_floats(math.sqrt, 1, lambda builder, x: builder.pure("FSQRT", float, x))
_of_floats(math.hypot, 2, lambda builder, x, y: builder.pure("FHYPOT", float, x, y))
_of_floats(math.pow, 2, power)
_of_floats(math.fabs, 1, _size)
_of_floats(math.radians, 1, _scaled(math.pi / 180))
_of_floats(math.degrees, 1, _scaled(180 / math.pi))
_of_floats(math.isnan, 1, lambda builder, x: builder.test("FEQ", x, x, True))
_of_floats(
    math.isinf, 1, lambda builder, x: builder.test("FEQ", _size(builder, x), builder.constant(math.inf))
)
_of_floats(
    math.isfinite, 1, lambda builder, x: builder.test("FLT", _size(builder, x), builder.constant(math.inf))
)

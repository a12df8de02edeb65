"""The built-in and `math` functions that run in blocks."""

import ast
import math
from types import BuiltinFunctionType

from pyengine.compiler.blocks.arithmetic import Arithmetic
from pyengine.compiler.blocks.values import Items, Leave, Number

# CPython hands these to the C library, as the executor does.
_DIRECT = {"sin", "cos", "tan", "asin", "acos", "atan", "tanh", "exp", "log", "atan2"}
# For these the executor calls CPython's function, which may have an algorithm of its own.
_ONE_FLOAT = {
    "sinh",
    "cosh",
    "asinh",
    "acosh",
    "atanh",
    "log2",
    "log10",
    "log1p",
    "expm1",
    "exp2",
    "cbrt",
    "erf",
}
_TWO_FLOATS = {"pow", "fmod", "remainder", "log"}
_ROUNDINGS = {"int": None, "math.trunc": None, "round": "rint", "math.floor": "floor", "math.ceil": "ceil"}
_FACTORS = {"math.degrees": 180.0 / math.pi, "math.radians": math.pi / 180.0}
_OTHERS = {"abs", "min", "max", "float", "bool", "pow", "divmod"} | {
    f"math.{name}" for name in ("sqrt", "hypot", "dist", "fabs", "copysign", "isnan", "isinf", "isfinite")
}
_KNOWN = {*_OTHERS, *_ROUNDINGS, *_FACTORS, *(f"math.{name}" for name in _DIRECT | _ONE_FLOAT | _TWO_FLOATS)}


def known_name(function: object) -> str | None:
    """Which known function this is, judged by the object, whatever name it was reached by."""
    name = None
    if any(function is kind for kind in (int, float, bool)):
        name = getattr(function, "__name__", None)
    elif type(function) is BuiltinFunctionType and type(function.__self__) is type(math):
        name = f"{getattr(function.__self__, '__name__', '')}.{function.__name__}".removeprefix("builtins.")
    return name if name in _KNOWN else None


def call(numbers: Arithmetic, name: str, function: object, arguments: list[Number]) -> Number | Items:
    """The result of the known function of this name. `math.dist` is given its points' four numbers."""
    result: Number | Items | None = None
    if name in ("min", "max") and len(arguments) > 1:
        result = _extreme(numbers, ast.Lt() if name == "min" else ast.Gt(), arguments)
    elif name == "math.dist":
        x, y, other_x, other_y = (numbers.of_float(argument.as_float) for argument in arguments)
        apart = numbers.binary(ast.Sub(), x, other_x), numbers.binary(ast.Sub(), y, other_y)
        result = _of_two(numbers, "math.hypot", math.hypot, *apart)
    elif name == "divmod" and len(arguments) == 2:
        result = Items((numbers.binary(ast.FloorDiv(), *arguments), numbers.binary(ast.Mod(), *arguments)))
    elif name == "pow" and len(arguments) == 2:
        result = numbers.binary(ast.Pow(), *arguments)
    elif len(arguments) == 1:
        result = _of_one(numbers, name, function, *arguments)
    elif len(arguments) == 2:
        result = _of_two(numbers, name, function, *arguments)
    if result is None:
        raise Leave(f"it calls {name}() with {len(arguments)} arguments")
    return result


def _extreme(numbers: Arithmetic, beats: ast.cmpop, arguments: list[Number]) -> Number:
    # The earliest wins a tie, which decides between 0 and 0.0, and what becomes of a NaN.
    best = arguments[0]
    for other in arguments[1:]:
        best = numbers.select(numbers.compare(beats, other, best), other, best)
    return best


def _of_one(numbers: Arithmetic, name: str, function: object, a: Number) -> Number | None:
    graph, x, short = numbers.graph, a.as_float, name.removeprefix("math.")
    failure = f"{name}() has no finite result"
    if name in _ROUNDINGS:
        return numbers.whole(a, _ROUNDINGS[name])
    if name in _FACTORS:
        return numbers.of_float(graph.apply("fmul", x, graph.constant(_FACTORS[name])))
    if short in _DIRECT - {"atan2"}:
        return numbers.finite(graph.costly(short, x, x, numbers.flow.path), failure)
    if short in _ONE_FLOAT:
        return numbers.finite(graph.costly("call_one", x, x, numbers.flow.path, function), failure)
    match short:
        case "abs":
            return numbers.absolute(a)
        case "float":
            return numbers.of_float(x)
        case "bool":
            return numbers.of_bool(numbers.truth(a))
        case "sqrt":
            return numbers.finite(graph.apply("sqrt", x), failure)
        case "fabs":
            return numbers.of_float(graph.apply("fabs", x))
        case "isnan":
            return numbers.of_bool(graph.apply("fne", x, x))
        case "isinf":
            return numbers.of_bool(graph.apply("feq", graph.apply("fabs", x), graph.constant(math.inf)))
        case "isfinite":
            return numbers.of_bool(graph.negate(graph.apply("not_finite", x)))
    return None


def _of_two(numbers: Arithmetic, name: str, function: object, a: Number, b: Number) -> Number | None:
    graph, path, short = numbers.graph, numbers.flow.path, name.removeprefix("math.")
    failure = f"{name}() has no finite result"
    if short == "copysign":
        return numbers.of_float(graph.apply("copysign", a.as_float, b.as_float))
    if short == "hypot":
        return numbers.finite(
            graph.apply("hypot", a.as_float, b.as_float), "hypot() is given extreme numbers"
        )
    if short == "atan2":
        return numbers.finite(graph.costly("atan2", a.as_float, b.as_float, path), failure)
    if short in _TWO_FLOATS:
        return numbers.finite(graph.costly("call_two", a.as_float, b.as_float, path, function), failure)
    return None

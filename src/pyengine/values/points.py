"""Reading arguments that are points: one Vec2 or pair, or else two numbers."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias, TypeGuard

from pyengine._core.support.errors import ArgumentError
from pyengine._core.values.vec2 import Vec2

Point: TypeAlias = Vec2 | Sequence[float]
"""A `Vec2`, or a pair of numbers."""


def base_3d(cls: object) -> Any:
    """`Vec3` or `Quat`, if this is that class or extends it; else None. It imports neither, for 2D games."""
    if isinstance(cls, type) and hasattr(cls, "__floats_3d__"):
        return next(base for base in cls.__mro__ if "__floats_3d__" in vars(base))
    return None


def is_point(value: object) -> TypeGuard[Point]:
    """Whether the value is a sequence of two, such as a Vec2, a tuple or another library's vector."""
    if isinstance(value, Vec2):
        return True
    sized: Any = value
    try:
        return not isinstance(value, str | bytes | dict) and hasattr(sized, "__getitem__") and len(sized) == 2
    except TypeError:  # a numpy scalar has no length
        return False


def coordinates(call: str, x: Any, y: Any) -> tuple[float, float]:
    """The arguments `x, y`, or `point, None`. The caller checks the numbers."""
    if y is not None:
        return x, y
    if not is_point(x):
        raise ArgumentError(f"{call}() got {x!r} for a point; give it a Vec2, a pair, or x and y")
    return x[0], x[1]


Points: TypeAlias = tuple[tuple[float, float], ...]


def as_points(points: Iterable[Point]) -> Points:
    """Copy the points into an immutable tuple of float pairs."""
    try:
        return tuple((x + 0.0, y + 0.0) for x, y in points)
    except (TypeError, ValueError):
        raise ArgumentError(f"{points!r} is not a list of points; give [(x, y), (x, y), ...]") from None

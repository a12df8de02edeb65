"""The outline and the shadow of a text: both are the shape of its letters, drawn behind them."""

import math
from numbers import Real
from typing import NamedTuple

from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine.values.points import Point, is_point

_THICKEST = 64  # pixels


class Effect(NamedTuple):
    """The letters in one color, grown by `radius` pixels and moved by `offset`."""

    radius: int
    offset: tuple[float, float]
    color: int


def outline_effect(thickness: float, color: int) -> Effect | None:
    """None if there is nothing to draw."""
    return Effect(math.ceil(thickness), (0.0, 0.0), color) if thickness and color & 255 else None


def shadow_effect(offset: tuple[float, float], color: int, thickness: float) -> Effect | None:
    """The shadow of letters with an outline of that thickness. None if there is nothing to draw."""
    return Effect(math.ceil(thickness), offset, color) if any(offset) and color & 255 else None


def as_thickness(thickness: float) -> float:
    """The thickness of an outline, if it is one."""
    if not isinstance(thickness, Real):
        raise ArgumentError(f"{thickness!r} is not a thickness in pixels; give a color as outline_color")
    if not 0 <= float(thickness) <= _THICKEST:
        raise BadValueError(f"{thickness!r} cannot be used; give a thickness from 0 to {_THICKEST} pixels")
    return float(thickness)


def as_offset(offset: Point | float) -> tuple[float, float]:
    """The offset of a shadow. One number is both its x and its y."""
    x, y = (offset[0], offset[1]) if is_point(offset) else (offset, offset)
    if not (isinstance(x, Real) and isinstance(y, Real)):
        raise ArgumentError(f"{offset!r} is not an offset, such as (1, 1); give a color as shadow_color")
    if not (math.isfinite(x) and math.isfinite(y)):
        raise BadValueError(f"{offset!r} cannot be used; give finite numbers")
    return float(x), float(y)

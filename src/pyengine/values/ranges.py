"""Checking that an argument is a number within its range."""

import math
from numbers import Real

from pyengine._core.support.errors import ArgumentError, BadValueError


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """The value, if it is finite and from `low` to `high`."""
    if isinstance(value, Real) and low <= float(value) <= high and math.isfinite(value):
        return float(value)
    if high < math.inf:
        wanted = f"a number from {low:g} to {high:g}"
    else:
        wanted = "a finite number" + (f", {low:g} or more" if low > -math.inf else "")
    raise (BadValueError if isinstance(value, Real) else ArgumentError)(f"{name} is {wanted}, not {value!r}")

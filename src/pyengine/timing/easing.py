"""Curves from the share of a tween's time that has passed to the share of the way that it has gone."""

import math
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

Curve: TypeAlias = Callable[[float], float]

_PULL = 1.70158  # makes "back" overshoot by a tenth


def _bounce(t: float) -> float:
    """Parabolas on the floor, each half as wide as the next; the last is cut off at its top."""
    x = t * 2.75
    for end, half_width in ((0.25, 0.125), (0.75, 0.25), (1.75, 0.5)):
        if x < end:
            return half_width**2 - (x - end + half_width) ** 2
    return 1 - (x - 2.75) ** 2


_INWARD: dict[str, Curve] = {
    "quad": lambda t: t * t,
    "cubic": lambda t: t * t * t,
    "sine": lambda t: 1 - math.cos(t * math.pi / 2),
    "expo": lambda t: (math.pow(1024, t) - 1) / 1023,
    "back": lambda t: t * t * ((_PULL + 1) * t - _PULL),
    "elastic": lambda t: (math.pow(1024, t) - 1) / 1023 * math.cos((1 - t) * math.tau / 0.3),
    "bounce": _bounce,
}


def _outward(curve: Curve, t: float) -> float:
    return 1 - curve(1 - t)


def _both_ways(curve: Curve, t: float) -> float:
    return curve(2 * t) / 2 if t < 0.5 else 1 - curve(2 - 2 * t) / 2


CURVES: dict[str, Curve] = {
    "linear": float,
    **{f"in_{name}": curve for name, curve in _INWARD.items()},
    **{f"out_{name}": partial(_outward, curve) for name, curve in _INWARD.items()},
    **{f"in_out_{name}": partial(_both_ways, curve) for name, curve in _INWARD.items()},
}

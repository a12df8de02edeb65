"""Holding a field at its limit while a tween's easing overshoots.

A stock field that checks its values shows its limit by refusing them. A plain column takes any number, and
only drawing or collision would object, so its range is listed here.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from pyengine._core.support.errors import BadValueError
from pyengine.ecs.component import Component
from pyengine.ecs.state_tests import engines_bases

_Range: TypeAlias = tuple[float, float]

_NEAR_ZERO = 0.01  # stands in for the limit of a field that must be above 0
_HALVINGS = 64  # more than a float has bits
_ANY: _Range = (-math.inf, math.inf)
_SHARE: _Range = (0, 1)
_SIGNED_SHARE: _Range = (-1, 1)
_NOT_NEGATIVE: _Range = (0, math.inf)
_INT_COLUMN: _Range = (-(2**63), 2**63 - 1)
_RIGID = 1e12  # the largest number that a rigid body takes


def _all(limits: _Range, *names: str) -> dict[str, _Range]:
    return dict.fromkeys(names, limits)


# By name, because these classes are in the layers above.
RANGES: dict[str, dict[str, _Range]] = {
    "Animation": _all(_NOT_NEGATIVE, "speed"),
    "Bounce": _all(_NOT_NEGATIVE, "speed", "elasticity", "rest_speed"),
    "Camera": _all(_NOT_NEGATIVE, "smoothing"),
    "Collider": _all(_NOT_NEGATIVE, "width", "height"),
    "Damage": _all(_NOT_NEGATIVE, "amount", "repeat"),
    "Drawable": _all(_SHARE, "alpha"),
    "FlyMovement": _all(_NOT_NEGATIVE, "speed", "smoothing"),
    "GridCollider": _all((_NEAR_ZERO, math.inf), "width", "height"),
    "Health": _all(_NOT_NEGATIVE, "points", "maximum", "grace", "immunity"),
    "KeyMovement": _all(_NOT_NEGATIVE, "speed", "smoothing"),
    "Widget": _all(_NOT_NEGATIVE, "padding", "width", "height"),
    "Line": _all(_NOT_NEGATIVE, "width"),
    "Particles": _all(_NOT_NEGATIVE, "size", "end_scale", "radius", "drag", "spread"),
    "Patrol": _all(_NOT_NEGATIVE, "speed"),
    "Platformer": {
        **_all(_NOT_NEGATIVE, "speed", "jump_speed", "hop_speed", "acceleration", "air_control"),
        **_all(_NOT_NEGATIVE, "coyote_time", "jump_buffer"),
        "run": _SIGNED_SHARE,
    },
    "Polygon": _all(_NOT_NEGATIVE, "outline"),
    "RigidBody": {
        **_all((_NEAR_ZERO, _RIGID), "width", "height", "mass"),
        **_all((-_RIGID, _RIGID), "gravity", "vx", "vy", "spin"),
        "friction": (0, _RIGID),
        "elasticity": _SHARE,
    },
    "Shape": _all(_NOT_NEGATIVE, "width", "height", "outline"),
    "Speaker": {"reach": (1, math.inf), "fade": _NOT_NEGATIVE},
    "Streamed": _all(_NOT_NEGATIVE, "margin", "slack"),
    "Text": {"size": (-math.inf, 8192)},
    "TileSprite": _all(_NOT_NEGATIVE, "width", "height"),
    "TopDown": {**_all(_NOT_NEGATIVE, "speed", "acceleration"), **_all(_SIGNED_SHARE, "move_x", "move_y")},
}


def assign_within_limits(target: object, name: str, value: Any, start: Any, end: Any) -> None:
    """Assign a value that lies beyond `start` or `end`, or the nearest that the field allows."""
    assign = partial(setattr, target, name)
    if isinstance(value, int | float):
        low, high = _range_of(target, name, whole=type(value) is int)
        # An end that is out of range is the game's own choice.
        value = type(value)(min(max(value, min(low, start, end)), max(high, start, end)))
        _approach(assign, value, start, end)
    elif type(value) is not tuple or len(value) > 2:  # a color is within its limits already
        assign(value)
    elif not _accepts(assign, value):
        x = _approach(lambda x: assign((x, end[1])), value[0], start[0], end[0])
        _approach(lambda y: assign((x, y)), value[1], start[1], end[1])


def _range_of(target: Any, name: str, *, whole: bool) -> _Range:
    if not isinstance(target, Component):
        return _ANY
    for base in engines_bases(type(target)):
        if name in RANGES.get(base.__name__, ()):
            return RANGES[base.__name__][name]
        if (base.__name__, name) == ("Sprite", "frame"):
            return 0, _last_frame(target)
    return _INT_COLUMN if whole else _ANY


def _last_frame(sprite: Any) -> int:
    """0 while its image is loading, which leaves the tween between its own ends."""
    return getattr(sprite.image, "frame_count", 1) - 1 if sprite.image and sprite.image.ready else 0


def _approach(assign: Callable[[Any], None], wanted: Any, start: Any, end: Any) -> Any:
    """Assign the accepted number that is nearest to `wanted`, and return it."""
    if _accepts(assign, wanted):
        return wanted
    kind = type(wanted)
    good, bad = min(max(wanted, min(start, end)), max(start, end)), wanted
    if good == bad or math.isnan(bad):  # no overshoot is to blame, so the error stands
        assign(bad)
    if bad <= 0 <= good:
        # Halving towards a 0 that is refused would leave a number too small to divide by.
        for floor in (kind(0), min(good, kind(_NEAR_ZERO))):
            if _accepts(assign, floor):
                good = floor
                break
            bad = floor
    for _ in range(_HALVINGS if bad != 0 or kind is int else 0):
        middle = (good + bad) // 2 if kind is int else (good + bad) / 2
        if middle in (good, bad):
            break
        good, bad = (middle, bad) if _accepts(assign, middle) else (good, middle)
    assign(good)
    return good


def _accepts(assign: Callable[[Any], None], value: object) -> bool:
    try:
        assign(value)
    except BadValueError:
        return False
    return True

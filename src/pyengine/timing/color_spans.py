"""The first and last values of a tween of a color, and the colors between them."""

from typing import Any, TypeAlias

from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked
from pyengine.values.color import pack_color, unpack_color

_Channels: TypeAlias = tuple[int, ...]  # red, green, blue, and perhaps alpha

_TRANSPARENT = (0, 0, 0, 0)


def color_span(target: object, name: str, start: Any, end: Any) -> tuple[_Channels, _Channels] | None:
    """None if the field holds no color. A field of three channels keeps three, unless the end has alpha."""
    is_checked = isinstance(getattr(type(target), name, None), Checked)
    if start is None and is_checked and _is_color(end):  # as Particles.end_color, which then fades `color`
        usual = getattr(target, "color", None)
        start = (*_rgba(usual if _is_color(usual) else end)[:3], 0)
    if not _is_color(start) or (is_checked and isinstance(start, str)):  # a Text may say "gold"
        return None
    try:
        first, last = _rgba(start), _rgba(end)
    except (ArgumentError, BadValueError) as error:
        raise type(error)(f"the end of {type(target).__name__}.{name}: {error}") from None
    keeps_three = not isinstance(start, str) and len(start) == 3 and last[3] == 255
    return (first[:3], last[:3]) if keeps_three else (first, last)


def color_between(start: _Channels, end: _Channels, share: float) -> _Channels:
    """Each channel moves evenly, and holds at 0 or 255 if the easing overshoots."""
    # "transparent" is black, which would darken the other color on the way.
    if start == _TRANSPARENT:
        start = (*end[:3], 0)
    elif end == _TRANSPARENT:
        end = (*start[:3], 0)
    channels = (first + (last - first) * share for first, last in zip(start, end, strict=True))
    return tuple(round(min(max(channel, 0), 255)) for channel in channels)


def is_color_span(value: Any) -> bool:
    """Whether a save's value could have come from `color_span`."""
    channels = be.many(tuple, lambda channel: type(channel) is int and 0 <= channel <= 255)
    return be.row(channels, channels)(value) and len(value[0]) == len(value[1]) in (3, 4)


def _rgba(color: Any) -> _Channels:
    return unpack_color(pack_color(color))


def _is_color(value: Any) -> bool:
    if not isinstance(value, str | tuple):
        return False
    try:
        pack_color(value)
    except (ArgumentError, BadValueError):
        return False
    return True

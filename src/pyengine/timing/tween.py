"""Fields that hold numbers, points, rotations, boxes or colors, on their way from one value to another."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from numbers import Integral, Real
from typing import Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.linked_vec2 import LinkedVec2
from pyengine._core.support.errors import ArgumentError, BadValueError, UnavailableError, suggest
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs import state_tests as be
from pyengine.ecs.component import Component, Transform
from pyengine.timing.agenda import Agenda
from pyengine.timing.color_spans import color_between, color_span, is_color_span
from pyengine.timing.easing import CURVES, Curve
from pyengine.timing.field_limits import assign_within_limits
from pyengine.timing.task import Task, checked_seconds
from pyengine.values.points import base_3d, is_point

_FIELDS_3D = {"position": ("x", "y", "z"), "scale": ("scale_x", "scale_y", "scale_z")}


class Tween(Task):
    """Its values follow from the clock alone, so a skipped tick does not make it late."""

    __saved__ = be.tests(
        _length=lambda ticks: be.whole(ticks) and ticks > 0,
        _target=be.anything,
        _ease=lambda ease: callable(ease) or (be.text(ease) and ease in CURVES),
        _spans=be.table(be.text, lambda span: _is_span(span)),
        _origin=be.whole,
    )

    def __init__(
        self,
        agenda: Agenda,
        entity: Entity | None,
        target: object,
        seconds: float,
        ease: str | Curve,
        ends: Mapping[str, object],
    ) -> None:
        if isinstance(target, Entity):
            in_3d = None if Transform.__in_3d__ is None else target.get(Transform.__in_3d__)
            target = target.transform if in_3d is None else in_3d
        if base_3d(type(target)):
            target, ends = _through_link(target, ends)
        if isinstance(target, LinkedVec2) and target.is_linked:  # the link would not last
            fields = {"x": target.x_name, "y": target.y_name}
            target, ends = target.owner, {fields.get(name, name): end for name, end in ends.items()}
        super().__init__(agenda, _entity_of(target) if entity is None else entity)
        self._length = agenda.ticks(checked_seconds(seconds, "tween()"))
        if not callable(ease) and not (isinstance(ease, str) and ease in CURVES):
            raise BadValueError(f"there is no easing {ease!r}; {suggest(str(ease), CURVES)}")
        if not ends:
            raise ArgumentError("tween() has no field to change; name each with its end value, as in x=100")
        self._target = target
        self._ease = ease
        self._spans = {name: _span(target, name, end) for name, end in _by_field(target, ends)}
        self._origin = agenda.world._clock
        if self._begin():
            agenda.tweens[self] = None
            for name in self._spans:
                if (earlier := agenda.tweened.get((id(target), name))) is not None:
                    earlier._give_up(name)
                agenda.tweened[id(target), name] = self

    def _give_up(self, name: str) -> None:
        if len(self._spans) == 1:
            self.cancel()
        else:
            self._spans = {other: span for other, span in self._spans.items() if other != name}

    def _take_turn(self) -> None:
        elapsed = self._agenda.world._clock - self._origin
        try:
            if elapsed >= self._length:
                for name, (_, end) in self._spans.items():
                    setattr(self._target, name, end)
                self._end(finished=True)
            elif elapsed > 0:
                curve = CURVES[self._ease] if isinstance(self._ease, str) else self._ease
                share = curve(elapsed / self._length)
                for name, (start, end) in self._spans.items():
                    value = _between(start, end, share)
                    if 0 <= share < 1:
                        setattr(self._target, name, value)
                    else:  # at 1, rounding can pass the end
                        assign_within_limits(self._target, name, value, start, end)
        except BaseException as error:
            self._blame(error)
            self.cancel()
            raise

    def _let_go(self) -> None:
        del self._agenda.tweens[self]
        for name in self._spans:
            del self._agenda.tweened[id(self._target), name]

    def __rename_fields__(self, renames_of: Callable[[Any], Mapping[str, str]]) -> None:
        """For a load: follow the renames that its target's class has declared."""
        renames = renames_of(type(self._target))
        self._spans = {renames.get(name, name): span for name, span in self._spans.items()}

    def _title(self) -> str:
        return f"the tween of {type(self._target).__name__}.{', '.join(self._spans)}"


def _entity_of(target: object) -> Entity | None:
    try:
        return target.entity if isinstance(target, Component) else None
    except UnavailableError:
        raise BadValueError(
            f"this {type(target).__name__} is on no entity yet; tween it in start(), or after spawning it"
        ) from None


def _through_link(vector: Any, ends: Mapping[str, object]) -> tuple[object, Mapping[str, object]]:
    """The component behind a linked Vec3 or Quat, with the ends as it names them: the link would not last."""
    if not getattr(vector, "is_linked", False) or not ends:
        return vector, ends
    if vector.name in _FIELDS_3D and ends.keys() <= set("xyz"):
        return vector.owner, {_FIELDS_3D[vector.name]["xyz".index(name)]: end for name, end in ends.items()}
    goal = vector.copy()
    for name, end in ends.items():
        setattr(goal, name, _span(goal, name, end)[1])
    return vector.owner, {vector.name: goal}


def _between(start: Any, end: Any, share: float) -> object:
    if type(start) is tuple and len(start) > 2:
        return color_between(start, end, share)
    if base_3d(type(start)) and len(start) == 4:
        return start.slerp(end, share)
    if isinstance(start, Vec2 | Box | tuple) or base_3d(type(start)):
        return type(start)([first + (last - first) * share for first, last in zip(start, end, strict=True)])
    way = (end - start) * share
    return start + (round(way) if type(start) is int else way)


def _by_field(target: object, ends: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """With `position` as `x` and `y`, so that it takes those from an earlier tween. So too `velocity`."""
    for name, end in ends.items():
        start = (
            getattr(target, name, None) if isinstance(getattr(type(target), name, None), property) else None
        )
        if isinstance(start, LinkedVec2) and start.owner is target:
            point = _point(end, f"the end of {type(target).__name__}.{name}")
            yield from zip((start.x_name, start.y_name), point, strict=True)
        elif name in _FIELDS_3D and type(target) is Transform.__in_3d__:
            whole = (end,) * 3 if name == "scale" and isinstance(end, Real) else end
            vector = _in_3d(base_3d(type(start)), whole, f"the end of Transform3D.{name}")
            yield from zip(_FIELDS_3D[name], vector, strict=True)
        else:
            yield name, end


def _is_number(target: object, name: str) -> bool:
    try:
        return type(getattr(target, name)) in (int, float)
    except Exception:  # a property, asked only to word another error
        return False


def _span(target: object, name: str, end: object) -> tuple[Any, Any]:
    """A field's first and last values, of one type: a number, a vector, Quat, Box, a pair or a color."""
    title = f"{type(target).__name__}.{name}"
    try:
        start = getattr(target, name)
    except AttributeError:
        names = [found for found in dir(target) if found[0] != "_" and _is_number(target, found)]
        raise ArgumentError(f"there is no {title} to tween; {suggest(name, [*names, 'ease'])}") from None
    read = _reader_for(start)
    span: tuple[Any, Any] | None = color_span(target, name, start, end)
    first, last = span or (read(start, title), read(end, f"the end of {title}"))
    if isinstance(target, Component):  # which may refuse the value, and had better do so at this line
        setattr(target, name, last)
        setattr(target, name, start)
    return (first, last) if type(first) is type(last) else (float(first), float(last))


def _reader_for(start: object) -> Callable[[Any, str], Any]:
    if isinstance(start, Vec2):
        return lambda value, title: Vec2(_point(value, title))
    if base := base_3d(type(start)):
        return partial(_in_3d, base)
    if isinstance(start, Box):
        return _box
    return _point if type(start) is tuple and len(start) == 2 else _number


def _point(value: object, title: str) -> tuple[float, float]:
    if not is_point(value):
        raise ArgumentError(f"{title} is {value!r}; give a Vec2 or a pair of numbers")
    return float(_number(value[0], f"the x of {title}")), float(_number(value[1], f"the y of {title}"))


def _in_3d(cls: Any, value: Any, title: str) -> Any:
    """A new Vec3 or Quat."""
    count = len(cls.__floats_3d__)
    try:
        numbers = [value[place] for place in range(count)] if len(value) == count else None
    except (TypeError, LookupError):
        numbers = None
    if numbers is None:
        raise ArgumentError(f"{title} is {value!r}; give a {cls.__name__} or its {count} numbers")
    return cls(*[_number(number, f"a number of {title}") for number in numbers])


def _box(value: Any, title: str) -> Box:
    try:
        box = Box(value)
    except TypeError:
        raise ArgumentError(f"{title} is {value!r}; give a Box") from None
    return Box([_number(number, f"a number of {title}") for number in box])


def _number(value: object, title: str) -> float:
    if not isinstance(value, Real) or isinstance(value, bool):
        raise ArgumentError(f"{title} is {value!r}, but only numbers can be tweened")
    if isinstance(value, Integral):
        return int(value)
    if not math.isfinite(value):
        raise BadValueError(f"{title} is {value!r}, but only finite numbers can be tweened")
    return float(value)


def _is_span(value: Any) -> bool:
    """Whether it could be a tween's first and last values."""
    tests = be.a(Real), be.point, be.a(Vec2), be.a(Box)
    if base := type(value) is tuple and value and base_3d(type(value[0])):
        return bool(be.row(be.a(base), be.a(base))(value))
    return any(be.row(test, test)(value) for test in tests) or is_color_span(value)

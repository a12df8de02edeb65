"""Numeric fields on their way from one value to another."""

import math
from collections.abc import Mapping
from numbers import Integral, Real

from pyengine._core.entity import Entity
from pyengine._core.errors import ArgumentError, BadValueError, UnavailableError, suggest
from pyengine.component import Component
from pyengine.timing.agenda import Agenda
from pyengine.timing.easing import CURVES, Curve
from pyengine.timing.task import Task, checked_seconds


class Tween(Task):
    """Its values follow from the clock alone, so a skipped tick does not make it late."""

    def __init__(
        self,
        agenda: Agenda,
        entity: Entity | None,
        target: object,
        seconds: float,
        ease: str | Curve,
        ends: Mapping[str, float],
    ) -> None:
        if isinstance(target, Entity):
            target = target.transform
        super().__init__(agenda, _entity_of(target) if entity is None else entity)
        self._length = agenda.ticks(checked_seconds(seconds, "tween()"))
        if not callable(ease) and not (isinstance(ease, str) and ease in CURVES):
            raise BadValueError(f"there is no easing {ease!r}; {suggest(str(ease), CURVES)}")
        if not ends:
            raise ArgumentError("tween() has no field to change; name each with its end value, as in x=100")
        self._target = target
        self._ease = ease
        self._spans = {name: _span(target, name, end) for name, end in ends.items()}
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
                    way = (end - start) * share
                    setattr(self._target, name, start + (round(way) if type(start) is int else way))
        except BaseException as error:
            self._blame(error)
            self.cancel()
            raise

    def _let_go(self) -> None:
        del self._agenda.tweens[self]
        for name in self._spans:
            del self._agenda.tweened[id(self._target), name]

    def _title(self) -> str:
        return f"the tween of {type(self._target).__name__}.{', '.join(self._spans)}"


def _entity_of(target: object) -> Entity | None:
    try:
        return target.entity if isinstance(target, Component) else None
    except UnavailableError:
        raise BadValueError(
            f"this {type(target).__name__} is on no entity yet; tween it in start(), or after spawning it"
        ) from None


def _is_number(target: object, name: str) -> bool:
    try:
        return type(getattr(target, name)) in (int, float)
    except Exception:  # a property, asked only to word another error
        return False


def _span(target: object, name: str, end: object) -> tuple[float, float]:
    """A field's first and last values: both whole numbers, or both floats."""
    title = f"{type(target).__name__}.{name}"
    try:
        start = getattr(target, name)
    except AttributeError:
        names = [found for found in dir(target) if found[0] != "_" and _is_number(target, found)]
        raise ArgumentError(f"there is no {title} to tween; {suggest(name, [*names, 'ease'])}") from None
    first, last = _number(start, title), _number(end, f"the end of {title}")
    if isinstance(target, Component):  # which may refuse the value, and had better do so at this line
        setattr(target, name, last)
        setattr(target, name, start)
    return (first, last) if type(first) is type(last) else (float(first), float(last))


def _number(value: object, title: str) -> float:
    if not isinstance(value, Real) or isinstance(value, bool):
        raise ArgumentError(f"{title} is {value!r}, but only numbers can be tweened")
    if isinstance(value, Integral):
        return int(value)
    if not math.isfinite(value):
        raise BadValueError(f"{title} is {value!r}, but only finite numbers can be tweened")
    return float(value)

"""The camera: which part of the world is seen. It needs no window."""

import math
from dataclasses import KW_ONLY, field
from numbers import Real
from typing import TypeAlias

from pyengine._core.entity import Entity
from pyengine._core.errors import ArgumentError, BadValueError
from pyengine.components.checked import Checked, CheckedComponent, positive
from pyengine.order import Phase
from pyengine.rect import Rect

_Edges: TypeAlias = tuple[float, float, float, float]
_Size: TypeAlias = tuple[float, float]


def _as_target(target: Entity | None) -> Entity | None:
    if target is not None and not isinstance(target, Entity):
        raise ArgumentError(f"{target!r} is not an entity; give what world.spawn() returned, or None")
    return target


def _as_bounds(edges: _Edges | None) -> Rect | None:
    if edges is None:
        return None
    if not isinstance(edges, tuple | list) or len(edges) != 4 or not all(isinstance(e, Real) for e in edges):
        raise ArgumentError(f"{edges!r} is not a rectangle; give (left, top, right, bottom), or None")
    bounds = Rect(*map(float, edges))
    if not (bounds.width >= 0 and bounds.height >= 0):
        raise BadValueError(f"{edges!r} is inside out; give (left, top, right, bottom)")
    return bounds


def _as_size(size: _Size | None) -> _Size | None:
    if size is None:
        return None
    if not isinstance(size, tuple | list) or len(size) != 2:
        raise ArgumentError(f"{size!r} is not a size; give (width, height), or None")
    return positive(size[0]), positive(size[1])


class Camera(CheckedComponent, phase=Phase.LATE):
    """Shows the world around its entity. Of several, the earliest spawned that is enabled is drawn from."""

    target: Checked[Entity | None, Entity | None] = Checked(_as_target)
    """An entity to follow, by moving the camera's own. When it dies, the camera stays where it is."""
    _: KW_ONLY
    smoothing: float = 0.0
    """The seconds in which it closes 63% of the distance to its target; with 0 it keeps up."""
    offset_x: float = 0.0
    offset_y: float = 0.0
    """Where it looks, relative to its target."""
    bounds: Checked[_Edges | None, Rect | None] = Checked(_as_bounds)
    """The (left, top, right, bottom) that the view stays within, or is centered on if it cannot."""
    zoom: Checked[float, float] = Checked(positive)
    size: Checked[_Size | None, _Size | None] = Checked(_as_size)
    """The view's width and height at zoom 1. None is the game's size, or (320, 180) with no game."""

    _target: Entity | None = field(init=False)
    _bounds: Rect | None = field(init=False)
    _zoom: float = field(default=1.0, init=False)
    _size: _Size | None = field(init=False)

    @property
    def view(self) -> Rect:
        """The part of the world that it shows now."""
        x, y, reach_x, reach_y = self._framing()
        return Rect(x - reach_x, y - reach_y, x + reach_x, y + reach_y)

    def start(self) -> None:
        """Begin on the target."""
        self._approach(0.0)

    def update(self, dt: float) -> None:
        """Follow the target."""
        self._approach(math.exp(-dt / self.smoothing) if self.smoothing > 0 else 0.0)

    def _approach(self, lag: float) -> None:
        target = self._target
        if target is not None and target.alive and target != self.entity:
            place = target.world_transform
            x, y = self._confine(place.x + self.offset_x, place.y + self.offset_y)
            own = self.transform
            own.x, own.y = (x + (own.x - x) * lag, y + (own.y - y) * lag) if lag else (x, y)

    def _framing(self) -> _Edges:
        """The view's center, and half its width and height."""
        place = self.entity.world_transform
        return *self._confine(place.x, place.y), *self._reach()

    def _reach(self) -> _Size:
        width, height = self._size or self.world._screen_size
        return width / self._zoom / 2, height / self._zoom / 2

    def _confine(self, x: float, y: float) -> tuple[float, float]:
        if self._bounds is None:
            return x, y
        left, top, right, bottom = self._bounds
        reach_x, reach_y = self._reach()
        return _between(x, left + reach_x, right - reach_x), _between(y, top + reach_y, bottom - reach_y)


def _between(value: float, low: float, high: float) -> float:
    return min(max(value, low), high) if low <= high else (low + high) / 2

"""Questions about where a world's colliders are."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

from pyengine._core.collision.space import SpaceCore
from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine._core.values.box import Box
from pyengine.values.points import Point, coordinates, is_point

if TYPE_CHECKING:
    from pyengine.physics.collider import Collider


@dataclass(frozen=True, slots=True)
class RayHit:
    """Where a ray met the collider of `other`, `distance` from its start. The normal points out of it.

    For a shape cast, `x` and `y` are where the center of the shape is when it meets `other`.
    """

    other: Entity
    """The entity that it met."""
    x: float
    """Where it met, in the world."""
    y: float
    """Where it met, in the world."""
    normal_x: float
    """The normal's x."""
    normal_y: float
    """The normal's y: -1 for a floor."""
    distance: float
    """In pixels, from the ray's start."""


class Space(SpaceCore):
    """The colliders of one world, as `world.space`. Its answers are always up to date.

    A query sees the colliders whose `layer` is in `mask`, other than that of the entity `ignore`; with
    `solid=True`, only those that stop bodies. Lists are in order of id. A point is given as a `Vec2`, a pair,
    or two numbers.
    """

    def pairs(self) -> list[tuple[Entity, Entity]]:
        """The entities whose colliders overlap now; a shared edge is no overlap.

        Each pair comes once, with the lower id first, and the list is sorted by ids.
        """
        return self._pairs()

    def at_point(
        self,
        x: float | Point,
        y: float | None = None,
        *,
        mask: int = -1,
        ignore: Entity | None = None,
        solid: bool = False,
    ) -> list[Entity]:
        """The entities whose colliders hold a point, their edges included."""
        x, y = coordinates("at_point", x, y)
        _check_finite("at_point", x=x, y=y)
        return self._in_radius(x, y, 0.0, _filter("at_point", mask, ignore, solid))

    def in_area(
        self,
        left: float | Box | Sequence[float],
        top: float | None = None,
        right: float | None = None,
        bottom: float | None = None,
        *,
        mask: int = -1,
        ignore: Entity | None = None,
        solid: bool = False,
    ) -> list[Entity]:
        """The entities whose colliders overlap a `Box` or a `Bounds`; a shared edge is no overlap."""
        left, top, right, bottom = _edges(left, top, right, bottom)
        _check_finite("in_area", left=left, top=top, right=right, bottom=bottom)
        if right < left or bottom < top:
            area = (left, top, right, bottom)
            raise BadValueError(f"in_area() got {area}, which is inside out; give left, top, right, bottom")
        return self._in_area(left, top, right, bottom, _filter("in_area", mask, ignore, solid))

    def in_radius(
        self,
        x: float | Point,
        y: float | None = None,
        radius: float | None = None,
        *,
        mask: int = -1,
        ignore: Entity | None = None,
        solid: bool = False,
    ) -> list[Entity]:
        """The entities whose colliders come within `radius` of a point: `in_radius(position, 50)`."""
        if radius is None and is_point(x):
            y, radius = None, y
        x, y = coordinates("in_radius", x, y)
        _check_finite("in_radius", x=x, y=y)
        radius = _distance("in_radius", "radius", radius)
        return self._in_radius(x, y, radius, _filter("in_radius", mask, ignore, solid))

    def nearest(
        self,
        x: float | Point,
        y: float | None = None,
        *,
        within: float = math.inf,
        mask: int = -1,
        ignore: Entity | None = None,
        solid: bool = False,
    ) -> Entity | None:
        """The entity whose collider comes nearest to a point, or None. A tie goes to the lower id."""
        x, y = coordinates("nearest", x, y)
        _check_finite("nearest", x=x, y=y)
        within = _distance("nearest", "within", within)
        return self._nearest(x, y, within, _filter("nearest", mask, ignore, solid))

    def raycast(
        self,
        x: float | Point,
        y: float | Point,
        to_x: float | None = None,
        to_y: float | None = None,
        *,
        mask: int = -1,
        ignore: Entity | None = None,
        solid: bool = False,
    ) -> RayHit | None:
        """The first collider that the line between two points enters. One that it starts inside is passed."""
        x, y, dx, dy = _path("raycast", x, y, to_x, to_y)
        return _hit(self._cast_ray(x, y, dx, dy, _filter("raycast", mask, ignore, solid)), x, y, dx, dy)

    def shapecast(
        self,
        shape: Collider,
        x: float | Point,
        y: float | Point,
        to_x: float | None = None,
        to_y: float | None = None,
        *,
        mask: int = -1,
        ignore: Entity | None = None,
        solid: bool = False,
    ) -> RayHit | None:
        """The first collider that a shape meets as its center moves between two points.

        Only the `width`, `height` and `shape` of the given collider count. If it is attached, its own entity
        is passed. A collider that it overlaps at the start is hit at a distance of 0; one that it only
        slides along is not hit.
        """
        if not hasattr(type(shape), "__collider_columns__") or hasattr(shape, "_grid_edits"):
            raise ArgumentError(
                f"shapecast() got {shape!r} for shape; give it a collider, such as pe.Collider(16, 16)"
            )
        width, height = shape.width, shape.height
        x, y, dx, dy = _path("shapecast", x, y, to_x, to_y)
        _distance("shapecast", "width", width)
        _distance("shapecast", "height", height)
        _check_finite("shapecast", width=abs(x) + abs(dx) + width, height=abs(y) + abs(dy) + height)
        wanted = _filter("shapecast", mask, ignore, solid)
        return _hit(self._cast_shape(shape, shape._shape, width, height, x, y, dx, dy, wanted), x, y, dx, dy)


def _edges(area: Any, top: Any, right: Any, bottom: Any) -> Sequence[float]:
    """From the arguments of `in_area`. The caller checks the numbers."""
    if top is not None or right is not None or bottom is not None:
        return area, top, right, bottom
    if isinstance(area, Box):
        return area.bounds
    if not isinstance(area, tuple | list) or len(area) != 4:
        raise ArgumentError(f"in_area() got {area!r}; give it a Box, a Bounds, or left, top, right, bottom")
    return area


def _path(call: str, x: Any, y: Any, to_x: Any, to_y: Any) -> tuple[float, float, float, float]:
    """A cast's start and move, from its arguments."""
    if to_x is None and to_y is None:
        (x, y), (to_x, to_y) = coordinates(call, x, None), coordinates(call, y, None)
    _check_finite(call, x=x, y=y, to_x=to_x, to_y=to_y)
    dx, dy = to_x - x, to_y - y
    _check_finite(call, length=math.hypot(dx, dy))
    return x, y, dx, dy


def _hit(
    found: tuple[Entity, float, float, float] | None, x: float, y: float, dx: float, dy: float
) -> RayHit | None:
    if found is None:
        return None
    other, part, normal_x, normal_y = found
    return RayHit(other, x + dx * part, y + dy * part, normal_x, normal_y, math.hypot(dx, dy) * part)


def _check_finite(call: str, **numbers: object) -> None:
    for name, value in numbers.items():
        if not isinstance(value, float | int | Real):
            raise ArgumentError(f"{call}() got {value!r} for {name}; give it a number")
        if not math.isfinite(value):
            raise BadValueError(f"{call}() got {value} for {name}; give it a finite number")


def _distance(call: str, name: str, value: object) -> float:
    if not isinstance(value, float | int | Real):
        raise ArgumentError(f"{call}() got {value!r} for {name}; give it a number")
    if not float(value) >= 0:
        raise BadValueError(f"{call}() got {value} for {name}; give it a distance of 0 or more")
    return float(value)


def _filter(call: str, mask: int, ignore: Entity | None, solid: bool) -> tuple[int, int, bool]:
    if not hasattr(mask, "__index__") or not -(1 << 63) <= operator.index(mask) < 1 << 63:
        raise ArgumentError(f"{call}() got {mask!r} for mask; give it the bits of up to 63 layers, as an int")
    if ignore is not None and not isinstance(ignore, Entity):
        raise ArgumentError(f"{call}() got {ignore!r} for ignore; give it one entity, or None")
    return operator.index(mask), 0 if ignore is None else ignore.id, bool(solid)

"""What the stock 3D components have in common."""

import math
from typing import TYPE_CHECKING

from pyengine._core.spatial3d.placements import Placements
from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine.ecs.checked import CheckedComponent
from pyengine.ecs.fields import sibling
from pyengine.resources.model_data import Triple
from pyengine.scene3d.transform import Transform3D
from pyengine.values.points3d import Point3D

if TYPE_CHECKING:
    from pyengine.world.world import World

_POSE = ("x", "y", "z", "qx", "qy", "qz", "qw", "scale_x", "scale_y", "scale_z")


def as_point3(point: Point3D) -> Triple:
    """Three finite floats."""
    try:
        x, y, z = (part + 0.0 for part in point)
        is_finite = math.isfinite(x) and math.isfinite(y) and math.isfinite(z)
    except (TypeError, ValueError, OverflowError):
        raise ArgumentError(f"{point!r} is not a 3D point; give a pe.Vec3 or (x, y, z)") from None
    if not is_finite:
        raise BadValueError(f"{point!r} cannot be used; give finite numbers")
    return float(x), float(y), float(z)


def as_direction(direction: Point3D) -> Triple:
    """The same, but not all zero."""
    parts = as_point3(direction)
    if not any(parts):
        raise BadValueError(f"{direction!r} points nowhere; give a direction, such as (0, -1, 0)")
    return parts


def placements_of(world: "World") -> Placements:
    """A new reader of a world's 3D transforms, for the native loops."""
    return Placements(world, Transform3D, _POSE)


class Placed(CheckedComponent):
    """A component that has a place in 3D space."""

    transform3d: Transform3D = sibling()
    """Its entity's, which is supplied if there is none."""

"""Continuous collision detection for rigid bodies, which pymunk lacks.

A pymunk step moves every body, and only then looks for overlaps. So before each step, a body that will move
far for its size is swept as a small circle. If that meets a solid, the body is set back so that the step ends
there, and pymunk resolves the contact as usual.
"""

import math
from collections.abc import Iterator

import pymunk

from pyengine.physics.hulls import Edges, Role, layers_meet

_ANY = pymunk.ShapeFilter()


def core_radius(shape: pymunk.Shape) -> float:
    """Half the radius of the largest circle in a shape, around its center of mass."""
    if isinstance(shape, pymunk.Circle):
        return shape.radius / 2
    assert isinstance(shape, pymunk.Poly)
    corners = [corner - shape.center_of_gravity for corner in shape.get_vertices()]
    edges = zip(corners, corners[1:] + corners[:1], strict=True)
    return min(abs(start.cross(end)) / abs(end - start) for start, end in edges) / 2


def swept_area(body: pymunk.Body, radius: float, seconds: float) -> Edges:
    x, y = start = body.local_to_world(body.center_of_gravity)
    to_x, to_y = start + body.velocity * seconds
    return min(x, to_x) - radius, min(y, to_y) - radius, max(x, to_x) + radius, max(y, to_y) + radius


def sweep(
    space: pymunk.Space, roles: dict[pymunk.Shape, Role], shape: pymunk.Shape, radius: float, dt: float
) -> tuple[float, list[pymunk.Shape]]:
    """The share of its next step that a body may take, and the shapes that it touches on the way."""
    share, touched = 1.0, []
    for time, other in sorted(_crossings(space, roles, shape, radius, dt), key=lambda crossing: crossing[0]):
        if not (shape.sensor or other.sensor):
            share = time
            break
        touched.append(other)
    return share, touched


def _crossings(
    space: pymunk.Space, roles: dict[pymunk.Shape, Role], shape: pymunk.Shape, radius: float, dt: float
) -> Iterator[tuple[float, pymunk.Shape]]:
    body = shape.body
    assert body is not None
    start = body.local_to_world(body.center_of_gravity)
    # What it is heading for may be coming towards it, so look as far again.
    area = swept_area(body, radius + abs(body.velocity) * dt, dt)
    for other in space.bb_query(pymunk.BB(*area), _ANY):
        if other is shape or other.body is None or not layers_meet(roles[shape], roles[other]):
            continue
        move = (body.velocity - other.body.velocity) * dt
        if abs(move) < radius or not math.isfinite(abs(move)):
            continue
        hit = other.segment_query(start, start + move, radius)
        if hit is not None and hit.alpha > 0 and not (roles[other].one_way and hit.normal.y > -0.5):
            yield hit.alpha, other

"""Continuous collision detection for rigid bodies, which pymunk lacks.

A pymunk step moves every body, and only then looks for overlaps. So before each step, a body that will move
far for its size is swept as a small circle. If that meets a solid, the body is set back so that the step ends
there, and pymunk resolves the contact as usual. A blow on a corner can leave a body spinning, with its middle
still heading in; that part of its next step is taken back too.
"""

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
) -> tuple[pymunk.Vec2d, list[pymunk.Shape]]:
    """How far to set a body back before its next step, and the shapes that it touches on the way."""
    body = shape.body
    assert body is not None
    start, step = body.local_to_world(body.center_of_gravity), body.velocity * dt
    # What it is heading for may be coming towards it, so look as far again.
    area = pymunk.BB(*swept_area(body, radius + abs(step), dt))
    others = [
        (other, other.body.velocity * dt)
        for other in space.bb_query(area, _ANY)
        if other is not shape and other.body is not None and layers_meet(roles[shape], roles[other])
    ]
    move = step
    for other, its_step in others:
        near = other.point_query(start)
        if near.distance <= radius and _stops(shape, other, roles, near.gradient):
            move -= near.gradient * min((move - its_step).dot(near.gradient), 0.0)
    share, touches = 1.0, []
    for other, its_step in others:
        hit = other.segment_query(start, start + move - its_step, radius)
        if hit is None or hit.alpha == 0:
            continue
        if _stops(shape, other, roles, hit.normal):
            share = min(share, hit.alpha)
        elif not roles[other].one_way:
            touches.append((hit.alpha, other))
    return move * share - step, [other for time, other in touches if time <= share]


def _stops(
    shape: pymunk.Shape, other: pymunk.Shape, roles: dict[pymunk.Shape, Role], normal: pymunk.Vec2d
) -> bool:
    return not (shape.sensor or other.sensor or (roles[other].one_way and normal.y > -0.5))

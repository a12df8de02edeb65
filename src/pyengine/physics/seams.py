"""Ghost collisions at the seams between fixed shapes.

A resting body is sunk a little into the floor, so it runs into the side of the next tile, which is really
buried in the floor. Such a contact is held off, and looked at again in each step, until it is a true one.
"""

from collections import Counter

import pymunk

from pyengine.physics.hulls import Role, layers_meet

WATCHED = 1  # the collision type of a shape whose contact is held off; no other needs Python in every step
_PROBE = 0.01  # pixels
_ANY = pymunk.ShapeFilter()


class Seams:
    def __init__(self, roles: dict[pymunk.Shape, Role]) -> None:
        self._roles = roles
        self._held: dict[frozenset[pymunk.Shape], pymunk.Shape] = {}  # each pair, and the fixed one
        self._counts: Counter[pymunk.Shape] = Counter()

    def holds(self, arbiter: pymunk.Arbiter) -> bool:
        return frozenset(arbiter.shapes) in self._held

    def hold_off(self, arbiter: pymunk.Arbiter, space: pymunk.Space) -> bool:
        """Returns whether the contact is a ghost, which is then left out of this step."""
        fixed = self._buried_shape(arbiter, space)
        if fixed is None:
            self.release(arbiter)
            return False
        if not self.holds(arbiter):
            self._held[frozenset(arbiter.shapes)] = fixed
            self._counts[fixed] += 1
            fixed.collision_type = WATCHED
        arbiter.process_collision = False
        return True

    def release(self, arbiter: pymunk.Arbiter) -> None:
        if self._held and (fixed := self._held.pop(frozenset(arbiter.shapes), None)) is not None:
            self._counts[fixed] -= 1
            if not self._counts[fixed]:
                del self._counts[fixed]
                fixed.collision_type = 0

    def _buried_shape(self, arbiter: pymunk.Arbiter, space: pymunk.Space) -> pymunk.Shape | None:
        first, second = arbiter.shapes
        if first.sensor or second.sensor or self._roles[first].is_dynamic == self._roles[second].is_dynamic:
            return None
        points = arbiter.contact_point_set.points
        if self._roles[first].is_dynamic:
            moving, fixed, normal, spots = first, second, -arbiter.normal, [at.point_b for at in points]
        else:
            moving, fixed, normal, spots = second, first, arbiter.normal, [at.point_a for at in points]
        is_buried = all(self._is_covered(space, moving, fixed, spot, normal) for spot in spots)
        return fixed if is_buried else None

    def _is_covered(
        self,
        space: pymunk.Space,
        moving: pymunk.Shape,
        fixed: pymunk.Shape,
        spot: pymunk.Vec2d,
        normal: pymunk.Vec2d,
    ) -> bool:
        """Whether the face at this spot abuts another fixed shape, on which the body lies."""
        probe, center = spot + normal * _PROBE, moving.bb.center()
        for near in space.point_query(probe, 0.9999 * _PROBE, _ANY):
            cover, role = near.shape, self._roles[near.shape]
            if (
                cover is fixed
                or cover.sensor
                or role.is_dynamic
                or not layers_meet(role, self._roles[moving])
            ):
                continue
            face = cover.segment_query(center, probe, 2 * _PROBE)
            if face is None or face.alpha == 0 or face.normal.dot(normal) > 0.99999:
                continue
            if role.one_way and face.normal.y > -0.5:
                continue
            # A wall that stands on the floor is covered at its foot too, but it goes on above the floor.
            height = (face.point - spot).dot(face.normal) + 5 * _PROBE
            if fixed.point_query(spot + face.normal * height - normal * _PROBE).distance > 0:
                return True
        return False

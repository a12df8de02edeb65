"""A camera's view as numbers, and the little linear algebra that it needs."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from pyengine._core.values.vec3 import Vec3
from pyengine.resources.model_data import Matrix, Triple

Plane: TypeAlias = tuple[float, float, float, float]
"""A unit normal that points inward, and the distance of the origin on that side."""


def moved(matrix: Matrix, point: Sequence[float]) -> Triple:
    """The point under the matrix."""
    a, b, c, d, e, f, g, h, i, j, k, m = matrix
    x, y, z = point
    return a * x + b * y + c * z + d, e * x + f * y + g * z + h, i * x + j * y + k * z + m


def unit(vector: Vec3, otherwise: Triple) -> Vec3:
    """The vector at a length of 1, if it has a direction."""
    length = math.hypot(*vector)
    return vector / length if 0 < length < math.inf else Vec3(otherwise)


def basis(back: Vec3, up: Vec3) -> tuple[Vec3, Vec3, Vec3]:
    """Right, up and back at right angles, keeping the direction of `back`."""
    back = unit(back, (0, 0, 1))
    right = unit(up.cross(back), (0, 0, 0))
    if not right.length_squared():
        right = unit(Vec3(0, 1, 0).cross(back), (1, 0, 0))
    return right, back.cross(right), back


class Lens(NamedTuple):
    """A frustum, or a box. Its planes and its projection are of points relative to the eye."""

    eye: Vec3
    right: Vec3
    up: Vec3
    back: Vec3
    half_width: float  # at a depth of 1, or at any if orthographic
    half_height: float
    near: float
    far: float
    is_orthographic: bool

    def matrix(self) -> Matrix:
        """The camera's, without scale."""
        return tuple(axis[row] for row in range(3) for axis in (self.right, self.up, self.back, self.eye))

    def on_screen(self, point: Vec3, port: tuple[int, int, int, int]) -> tuple[float, float] | None:
        """Where a point of the world is in a view with this x, y, width and height; None if it is behind."""
        offset, (left, top, width, height) = point - self.eye, port
        depth = -offset.dot(self.back)
        if not depth > 0:
            return None
        if not self.is_orthographic:
            offset /= depth
        x, y = offset.dot(self.right) / self.half_width, offset.dot(self.up) / self.half_height
        return left + (1 + x) * width / 2, top + (1 - y) * height / 2

    def projection(self) -> tuple[Plane, Plane, Plane, Plane]:
        """The rows of the matrix that gives OpenGL's clip space."""
        span = self.far - self.near
        x, y = _row(self.right, 1 / self.half_width, 0), _row(self.up, 1 / self.half_height, 0)
        if self.is_orthographic:
            return x, y, _row(self.back, -2 / span, -(self.far + self.near) / span), (0.0, 0.0, 0.0, 1.0)
        depth = _row(self.back, -(self.far + self.near) / span, -2 * self.near * (self.far / span))
        return x, y, depth, _row(self.back, -1, 0)

    def planes(self) -> list[Plane]:
        """The four sides, then the far plane and the near one."""
        sides = []
        for axis, half in ((self.right, self.half_width), (self.up, self.half_height)):
            for inward in (axis, -axis):
                if self.is_orthographic:
                    sides.append(_row(inward, 1, half))
                else:
                    sides.append(_row(inward - self.back * half, 1 / math.hypot(1, half), 0))
        return [*sides, _row(self.back, 1, self.far), _row(self.back, -1, -self.near)]


def _row(axis: Vec3, factor: float, last: float) -> Plane:
    return axis.x * factor, axis.y * factor, axis.z * factor, last

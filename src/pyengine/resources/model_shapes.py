"""The vertices of the stock shapes. Each is made of flat faces, or of outlines turned about the y axis."""

from array import array
from collections.abc import Callable, Sequence
from itertools import pairwise
from math import cos, hypot, pi, sin
from typing import NamedTuple

from pyengine.resources.model_arrays import bounds_of
from pyengine.resources.model_data import ModelData, Node, Primitive, Triple


class _Ring(NamedTuple):
    """A point of an outline, with its normal and its texture coordinate."""

    radius: float
    y: float
    outward: float
    upward: float
    v: float


class _Builder:
    def __init__(self) -> None:
        self.positions, self.normals, self.uvs = array("f"), array("f"), array("f")
        self.indices = array("I")

    def box(self, width: float, height: float, depth: float) -> None:
        x, y, z = width / 2, height / 2, depth / 2
        for side in (1, -1):
            self._face((0, 0, side * z), (side * x, 0, 0), (0, y, 0), (0, 0, side))
            self._face((side * x, 0, 0), (0, 0, -side * z), (0, y, 0), (side, 0, 0))
            self._face((0, side * y, 0), (x, 0, 0), (0, 0, -side * z), (0, side, 0))

    def plane(self, width: float, depth: float) -> None:
        self._face((0, 0, 0), (width / 2, 0, 0), (0, 0, -depth / 2), (0, 1, 0))

    def quad(self, width: float, height: float) -> None:
        self._face((0, 0, 0), (width / 2, 0, 0), (0, height / 2, 0), (0, 0, 1))

    def sphere(self, radius: float, segments: int) -> None:
        self.capsule(radius, 2 * radius, segments)

    def capsule(self, radius: float, height: float, segments: int) -> None:
        steps, straight = max(segments // 4, 1), height - 2 * radius
        length = pi * radius + straight
        top = []
        for step in range(steps + 1):
            angle = pi / 2 * step / steps
            out, up = sin(angle), cos(angle)
            top.append(_Ring(radius * out, straight / 2 + radius * up, out, up, radius * angle / length))
        bottom = [_Ring(ring.radius, -ring.y, ring.outward, -ring.upward, 1 - ring.v) for ring in top[::-1]]
        self._turn(top + (bottom if straight else bottom[1:]), segments)

    def cylinder(self, radius: float, height: float, segments: int) -> None:
        self._turn([_Ring(radius, height / 2, 1, 0, 0), _Ring(radius, -height / 2, 1, 0, 1)], segments)
        self._disc(radius, height / 2, 1, segments)
        self._disc(radius, -height / 2, -1, segments)

    def cone(self, radius: float, height: float, segments: int) -> None:
        slant = hypot(radius, height)
        out, up = height / slant, radius / slant
        self._turn([_Ring(0, height / 2, out, up, 0), _Ring(radius, -height / 2, out, up, 1)], segments)
        self._disc(radius, -height / 2, -1, segments)

    def torus(self, radius: float, tube: float, segments: int) -> None:
        steps = 4 * max(segments // 8, 1)
        outline = []
        for step in range(steps + 1):  # from the inside, over the top
            angle = 2 * pi * (step % steps) / steps
            out, up = -cos(angle), sin(angle)
            outline.append(_Ring(radius + tube * out, tube * up, out, up, step / steps))
        self._turn(outline, segments)

    def _face(self, middle: Triple, right: Triple, up: Triple, normal: Triple) -> None:
        first = len(self.uvs) // 2
        for across, along in ((-1, 1), (-1, -1), (1, -1), (1, 1)):
            self.positions.extend(middle[axis] + across * right[axis] + along * up[axis] for axis in range(3))
            self.normals.extend(normal)
            self.uvs.extend(((1 + across) / 2, (1 - along) / 2))
        self.indices.extend(first + corner for corner in (0, 1, 2, 0, 2, 3))

    def _disc(self, radius: float, y: float, side: int, segments: int) -> None:
        first = len(self.uvs) // 2
        for x, z in ((0, 0), *_circle(segments)[:-1]):
            self.positions.extend((radius * x, y, radius * z))
            self.normals.extend((0, side, 0))
            self.uvs.extend(((1 + x) / 2, (1 + side * z) / 2))
        for step in range(segments):
            self.indices.extend((first, *(first + 1 + step, first + 1 + (step + 1) % segments)[::side]))

    def _turn(self, outline: Sequence[_Ring], segments: int) -> None:
        """The outline runs down the outside. The seam has two columns of vertices, for u = 0 and u = 1."""
        first, circle, columns = len(self.uvs) // 2, _circle(segments), segments + 1
        for radius, y, out, up, v in outline:
            for step, (x, z) in enumerate(circle):
                self.positions.extend((radius * x, y, radius * z))
                self.normals.extend((out * x, up, out * z))
                self.uvs.extend((step / segments, v))
        for row, (upper, lower) in enumerate(pairwise(outline)):
            for above in range(first + row * columns, first + row * columns + segments):
                below = above + columns
                if lower.radius:
                    self.indices.extend((above, below, below + 1))
                if upper.radius:
                    self.indices.extend((above, below + 1, above + 1))


def _circle(segments: int) -> list[tuple[float, float]]:
    """The x and z of points that start and end at -z, counterclockwise from above."""
    angles = (2 * pi * (step % segments) / segments for step in range(segments + 1))
    return [(-sin(angle), -cos(angle)) for angle in angles]


def shape_data(kind: str, *sizes: float) -> ModelData:
    builder = _Builder()
    build: Callable[..., None] = getattr(builder, kind)
    build(*sizes)
    positions = builder.positions.tobytes()
    primitive = Primitive(
        positions,
        builder.indices.tobytes(),
        bounds_of(positions),
        normals=builder.normals.tobytes(),
        uvs=(builder.uvs.tobytes(), None),
    )
    return ModelData((Node(primitives=(primitive,)),))

"""Any outline as the boxes and right triangles that a grid collider knows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pyengine._core.support.errors import LimitError
from pyengine.physics.grid import CellShape
from pyengine.tilemap.tiled import limits
from pyengine.tilemap.tiled.model import Point

_Edge = tuple[float, float]  # its y at the left and at the right of a strip

_NARROWEST = 0.25  # pixels; a strip is not halved further
_MOST_HALVINGS = 8
_LINE_DEPTH = 1.0  # a slanting line is made this thick, downward


def cut_polygon(points: Sequence[Point], solid: bool, one_way: bool) -> Iterator[CellShape]:
    """It is cut into upright strips at its corners, so it may be concave."""
    parts = 0
    for strip in _strips(points):
        shapes = list(_cut_strip(*strip, solid, one_way))
        parts += max(len(shapes), 1)
        if parts > limits.OUTLINE_PARTS:  # one that doubles back has the square of its corners
            raise LimitError(
                f"a polygon has more than the limit of {limits.OUTLINE_PARTS:,} parts; simplify or split it"
            )
        yield from shapes


def cut_line(points: Sequence[Point], solid: bool, one_way: bool) -> Iterator[CellShape]:
    for (left, y), (right, other_y) in map(sorted, pairwise(points)):
        if left == right or y == other_y:
            yield CellShape(left, min(y, other_y), right, max(y, other_y), solid=solid, one_way=one_way)
        else:
            yield from _cut_strip(
                left, right, (y, other_y), (y + _LINE_DEPTH, other_y + _LINE_DEPTH), solid, one_way
            )


def _strips(points: Sequence[Point]) -> Iterator[tuple[float, float, _Edge, _Edge]]:
    """The left, right, top and bottom of each."""
    edges = [(min(a, b), max(a, b)) for a, b in pairwise([*points, *points[:1]])]
    ahead = sorted(edges, key=lambda edge: -edge[0][0])
    spanning: list[tuple[Point, Point]] = []
    for left, right in pairwise(sorted({x for x, _ in points})):
        while ahead and ahead[-1][0][0] <= left:
            spanning.append(ahead.pop())
        spanning = [(a, b) for a, b in spanning if right <= b[0]]
        across = sorted(((_y_at(a, b, left), _y_at(a, b, right)) for a, b in spanning), key=sum)
        for top, bottom in zip(across[::2], across[1::2], strict=True):
            yield left, right, top, bottom


def _y_at(a: Point, b: Point, x: float) -> float:
    return b[1] if x == b[0] else a[1] + (b[1] - a[1]) * (x - a[0]) / (b[0] - a[0])


def _cut_strip(
    left: float, right: float, top: _Edge, bottom: _Edge, solid: bool, one_way: bool, halvings: int = 0
) -> Iterator[CellShape]:
    """A slope, a box and a ceiling's slope. Where it is too thin for those to fit, each half by itself."""
    upper, lower = max(top), min(bottom)
    if upper > lower and not one_way and halvings < _MOST_HALVINGS and right - left > _NARROWEST:
        x, y, other_y = (left + right) / 2, sum(top) / 2, sum(bottom) / 2
        yield from _cut_strip(left, x, (top[0], y), (bottom[0], other_y), solid, one_way, halvings + 1)
        yield from _cut_strip(x, right, (y, top[1]), (other_y, bottom[1]), solid, one_way, halvings + 1)
        return
    if top[0] != top[1]:
        shape = "rising" if top[0] > top[1] else "falling"
        yield CellShape(left, min(top), right, upper, shape=shape, solid=solid, one_way=one_way)
    if one_way:  # only its top stops anything
        if top[0] == top[1]:
            yield CellShape(left, upper, right, max(upper, lower), solid=solid, one_way=True)
        return
    if upper < lower:
        yield CellShape(left, upper, right, lower, solid=solid)
    if bottom[0] != bottom[1]:
        shape = "ceiling_rising" if bottom[0] > bottom[1] else "ceiling_falling"
        yield CellShape(left, lower, right, max(bottom), shape=shape, solid=solid)

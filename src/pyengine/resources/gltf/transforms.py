"""A node's transform, as the file gives it and as clips need it."""

from collections.abc import Sequence
from math import hypot
from typing import Any

from pyengine.resources.gltf.element import Element
from pyengine.resources.model_data import Matrix

_IDENTITY = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0)


def read_transform(node: Element, is_animated: bool) -> dict[str, Any]:
    """The fields of a `Node` that place it."""
    if node.has("matrix"):
        matrix = by_rows(node.numbers("matrix", _IDENTITY))
        # The specification forbids a matrix on an animated node, but exporters write one.
        return _decomposed(matrix) if is_animated else {"matrix": matrix}
    return {
        "translation": node.numbers("translation", (0.0, 0.0, 0.0)),
        "rotation": unit(node.numbers("rotation", (0.0, 0.0, 0.0, 1.0))),
        "scale": node.numbers("scale", (1.0, 1.0, 1.0)),
    }


def by_rows(columns: Sequence[float]) -> Matrix:
    """From glTF's 16 numbers."""
    return (*columns[0::4], *columns[1::4], *columns[2::4])


def unit(quaternion: Sequence[float]) -> tuple[float, float, float, float]:
    (x, y, z, w), length = quaternion, hypot(*quaternion)
    return (x / length, y / length, z / length, w / length) if length else (0.0, 0.0, 0.0, 1.0)


def _decomposed(matrix: Matrix) -> dict[str, Any]:
    scale = [hypot(*matrix[axis::4]) for axis in range(3)]
    a, b, c, _, d, e, f, _, g, h, i, _ = matrix
    if a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0:
        scale[0] = -scale[0]
    (a, d, g), (b, e, h), (c, f, i) = (
        [cell / (scale[axis] or 1) for cell in matrix[axis::4]] for axis in range(3)
    )
    # Each is a multiple of the rotation's quaternion, and the longest is the most exact.
    multiples = (
        (1 + a - e - i, b + d, c + g, h - f),
        (b + d, 1 - a + e - i, f + h, c - g),
        (c + g, f + h, 1 - a - e + i, d - b),
        (h - f, c - g, d - b, 1 + a + e + i),
    )
    rotation = unit(max(multiples, key=lambda multiple: hypot(*multiple)))
    return {"translation": matrix[3::4], "rotation": rotation, "scale": tuple(scale)}

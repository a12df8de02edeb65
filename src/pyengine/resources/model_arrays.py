"""Checks and packs the arrays of `Model.from_arrays`. Packed arrays are little-endian, as a save has them."""

import sys
from array import array
from collections.abc import Iterable
from itertools import chain
from math import isfinite
from typing import Any

from pyengine._core.support.errors import ArgumentError, BadValueError, RangeError
from pyengine.resources.model_data import ModelData, Node, Primitive, Triple
from pyengine.values.color import pack_color, unpack_color

MOST_VERTICES = 1 << 24
MOST_INDICES = 3 << 24


def pack_arrays(positions: Any, indices: Any, normals: Any, uvs: Any, colors: Any) -> list[bytes | None]:
    """The arguments of `arrays_data`."""
    points = _pack("positions", positions, 3, "f")
    return [
        points,
        None if indices is None else _pack("indices", indices, 3, "I"),
        None if normals is None else _pack("normals", normals, 3, "f"),
        None if uvs is None else _pack("uvs", uvs, 2, "f"),
        None if colors is None else _pack_colors(colors),
    ]


def arrays_data(
    positions: bytes, indices: bytes | None, normals: bytes | None, uvs: bytes | None, colors: bytes | None
) -> ModelData:
    count = len(positions) // 12
    if count > MOST_VERTICES or len(indices or b"") > 4 * MOST_INDICES:
        raise RangeError(f"a model has at most {MOST_VERTICES:,} vertices and as many triangles; split it")
    if indices is None and count % 3:
        raise BadValueError(f"{count} positions do not make whole triangles; give three each, or indices")
    corners = array("I", range(count)) if indices is None else _unpack("I", indices)
    if not corners or len(corners) % 3:
        raise BadValueError("a model needs at least one whole triangle")
    if max(corners) >= count:
        raise BadValueError(f"indices has {max(corners)}, but there are {count} positions, counted from 0")
    points = _checked("positions", positions, 3, count)
    primitive = Primitive(
        points,
        corners.tobytes(),
        bounds_of(points),
        normals=None if normals is None else _checked("normals", normals, 3, count),
        uvs=(None if uvs is None else _checked("uvs", uvs, 2, count), None),
        colors=None if colors is None else _checked("colors", colors, 4, count),
    )
    return ModelData((Node(primitives=(primitive,)),))


def bounds_of(positions: bytes) -> tuple[Triple, Triple]:
    x, y, z = (memoryview(positions).cast("f")[axis::3] for axis in range(3))
    return (min(x), min(y), min(z)), (max(x), max(y), max(z))


def _checked(name: str, packed: bytes, width: int, count: int) -> bytes:
    numbers = _unpack("f", packed)
    if len(numbers) != width * count:
        raise BadValueError(f"there are {count} positions but {len(numbers) // width} {name}; give one each")
    if not isfinite(sum(numbers)):
        at = next(at for at, number in enumerate(numbers) if not isfinite(number))
        raise BadValueError(f"{name}[{at // width}] has {numbers[at]}; give finite numbers, below 3e38")
    return packed if sys.byteorder == "little" else numbers.tobytes()


def _unpack(code: str, packed: bytes) -> "array[Any]":
    if type(packed) is not bytes:
        raise ArgumentError("a model's arrays are bytes")
    return _swapped(array(code, packed))


def _swapped(numbers: "array[Any]") -> "array[Any]":
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


def _rows(name: str, given: Any) -> list[Any]:
    if isinstance(given, str | bytes | bytearray) or not isinstance(given, Iterable):
        raise ArgumentError(f"{name} must be a list or a numpy array, not a {type(given).__name__}")
    return list(given)


def _pack(name: str, given: Any, width: int, code: str) -> bytes:
    """From rows of `width` numbers, or from the same numbers in one flat sequence."""
    if hasattr(given, "ravel") and hasattr(given, "shape"):
        if len(given.shape) > 1 and given.shape[-1] != width:
            raise BadValueError(f"{name} has the shape {given.shape}; give rows of {width} numbers")
        flat = given.ravel().tolist()
    elif (flat := _rows(name, given)) and isinstance(flat[0], Iterable):
        rows = [tuple(row) if isinstance(row, Iterable) else (row,) for row in flat]
        for at, row in enumerate(rows):
            if len(row) != width:
                raise BadValueError(f"{name}[{at}] is {flat[at]!r}; give {width} numbers")
        flat = list(chain.from_iterable(rows))
    if len(flat) % width:
        raise BadValueError(f"{name} has {len(flat)} numbers; give a multiple of {width}")
    wanted = "numbers" if code == "f" else "whole numbers, from 0 to that of the last position"
    try:
        return _swapped(array(code, flat)).tobytes()
    except TypeError as error:
        raise ArgumentError(f"{name} must hold {wanted}: {error}") from None
    except OverflowError:
        raise BadValueError(f"{name} must hold {wanted}, but has {min(flat)} to {max(flat)}") from None


def _pack_colors(given: Any) -> bytes:
    """As linear light, which is what glTF's vertex colors are."""
    if hasattr(given, "reshape") and len(given.shape) > 2:
        given = given.reshape(-1, given.shape[-1])
    rows = _rows("colors", given.tolist() if hasattr(given, "tolist") else given)
    rows = [row.tolist() if hasattr(row, "tolist") else row for row in rows]
    # Decided for all at once, so that (1, 0, 0) beside (0.5, 0.5, 0.5) is bright red.
    is_fractional = any(
        isinstance(part, float) for row in rows if isinstance(row, tuple | list) for part in row
    )
    numbers = array("f")
    for at, row in enumerate(rows):
        if not (is_fractional and isinstance(row, tuple | list)):
            row = [channel / 255 for channel in unpack_color(pack_color(row))]
        elif len(row) not in (3, 4) or not all(hasattr(it, "__float__") and 0 <= it <= 1 for it in row):
            raise BadValueError(
                f"colors[{at}] is {row!r}; give 3 or 4 floats from 0 to 1, or whole numbers up to 255"
            )
        numbers.extend((*map(_linear, row[:3]), row[3] if len(row) == 4 else 1))
    return _swapped(numbers).tobytes()


def _linear(srgb: float) -> float:
    # Rounded, so that a last-digit difference between C libraries cannot reach a digest.
    return srgb / 12.92 if srgb <= 0.04045 else float(round(((srgb + 0.055) / 1.055) ** 2.4, 7))

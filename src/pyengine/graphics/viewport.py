"""Where a camera of either kind draws: a part of the screen, or an image."""

from numbers import Real
from typing import TypeAlias

from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine._core.values.bounds import Bounds
from pyengine._core.values.box import Box
from pyengine.resources.pixel_image import PixelImage

Area: TypeAlias = Box | tuple[float, float, float, float]


def as_bounds(edges: Area | None) -> Bounds | None:
    if edges is None:
        return None
    if isinstance(edges, Box):
        edges = edges.bounds
    if not isinstance(edges, tuple | list) or len(edges) != 4 or not all(isinstance(e, Real) for e in edges):
        raise ArgumentError(f"{edges!r} is not a rectangle; give (left, top, right, bottom), a Box or None")
    bounds = Bounds(*map(float, edges))
    if not (bounds.width >= 0 and bounds.height >= 0):
        raise BadValueError(f"{edges!r} is inside out; give (left, top, right, bottom)")
    return bounds


def as_viewport(edges: Area | None) -> Bounds | None:
    part = as_bounds(edges)
    if part is not None and not (0 <= part.left < part.right <= 1 and 0 <= part.top < part.bottom <= 1):
        raise BadValueError(f"{edges!r} is not within the screen; give shares of it, as (0, 0, 0.5, 1)")
    return part


def as_camera_image(image: PixelImage | None) -> PixelImage | None:
    if image is not None and not isinstance(image, PixelImage):
        raise ArgumentError(f"a camera cannot draw into {image!r}; give pe.Image.from_pixels(width, height)")
    return image


def port_of(
    viewport: Bounds | None, image: PixelImage | None, screen: tuple[int, int]
) -> tuple[int, int, int, int]:
    """The x, y, width and height of a camera's view, in pixels."""
    if image is not None:
        return 0, 0, image.width, image.height
    width, height = screen
    if viewport is None:
        return 0, 0, width, height
    sides = width, height, width, height
    left, top, right, bottom = (round(a * b) for a, b in zip(viewport, sides, strict=True))
    return left, top, max(right - left, 1), max(bottom - top, 1)

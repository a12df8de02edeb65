"""An image that is cut into frames."""

import os
from collections.abc import Iterable
from typing import Any

from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine._core.values.box import Box
from pyengine.resources.media import Image, Pixels
from pyengine.resources.resource import OversizedFile, UnusableFile
from pyengine.resources.sizes import SHEET_FRAMES


class Sheet(Image):
    """An image of numbered frames: `pe.Sheet("hero.png", 16, 24)`. A sprite's `frame` chooses one.

    The frames are a grid, read row by row, with `margin` pixels around it and `spacing` between them.
    For any other layout, give `regions` instead: a `Box` or (x, y, width, height) for each frame.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        width: int | None = None,
        height: int | None = None,
        *,
        margin: int = 0,
        spacing: int = 0,
        regions: Iterable[Box | tuple[int, int, int, int]] | None = None,
    ) -> None:
        super().__init__(path)
        if (regions is None) == (width is None and height is None):
            raise ArgumentError("Sheet() takes a frame's width and height, or else regions; give one of them")
        self._listed = None if regions is None else _as_regions(regions)
        self._grid = (0, 0, 0, 0)
        if regions is None:
            height = width if height is None else height
            self._grid = (
                *(_whole("width", width, 1), _whole("height", height, 1)),
                *(_whole("margin", margin, 0), _whole("spacing", spacing, 0)),
            )

    @property
    def frame_count(self) -> int:
        """How many frames it has. Like `value`, this waits for the file."""
        return len(self._regions(self.value))

    def load(self) -> Pixels:
        pixels = super().load()
        size = f"it is {pixels.width} x {pixels.height} pixels"
        regions = self._regions(pixels)
        if not regions:
            raise UnusableFile(
                f"{size}, less than a frame of {self._grid[0]} x {self._grid[1]}; check that size"
            )
        for region in regions:
            if region[0] + region[2] > pixels.width or region[1] + region[3] > pixels.height:
                raise UnusableFile(
                    f"{size}, so the region {region} is not within it; give (x, y, width, height)"
                )
        return pixels

    def _regions(self, pixels: Pixels) -> list[tuple[int, int, int, int]]:
        if self._listed is not None:
            return list(self._listed)
        width, height, margin, spacing = self._grid
        across = range(margin, pixels.width - width + 1, width + spacing)
        down = range(margin, pixels.height - height + 1, height + spacing)
        if len(across) * len(down) > SHEET_FRAMES:
            raise OversizedFile(
                f"it has {len(across)} x {len(down)} frames, over the limit of {SHEET_FRAMES:,}; "
                "give the size of one frame, in pixels"
            )
        return [(x, y, width, height) for y in down for x in across]


def _whole(name: str, value: object, least: int) -> int:
    if not isinstance(value, int) or value < least:
        raise BadValueError(f"a Sheet's {name} is a whole number of pixels, {least} or more, not {value!r}")
    return value


def _pixels_of(box: Box) -> tuple[float, ...]:
    return tuple(int(number) if number.is_integer() else number for number in box)


def _as_regions(regions: Iterable[object]) -> tuple[tuple[int, int, int, int], ...]:
    given: list[Any] = list(regions) if isinstance(regions, Iterable) else []
    given = [_pixels_of(region) if isinstance(region, Box) else region for region in given]
    if not given or not all(isinstance(region, tuple | list) and len(region) == 4 for region in given):
        raise ArgumentError(f"a Sheet's regions are a list of (x, y, width, height), not {regions!r}")
    return tuple(
        (_whole("x", x, 0), _whole("y", y, 0), _whole("width", width, 1), _whole("height", height, 1))
        for x, y, width, height in given
    )

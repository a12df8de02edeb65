"""An image that is cut into frames."""

import os
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

from pyengine._core.support.errors import ArgumentError, BadValueError, suggest
from pyengine._core.values.box import Box
from pyengine.resources.clip import Clip
from pyengine.resources.media import Image, Pixels
from pyengine.resources.resource import OversizedFile, UnusableFile
from pyengine.resources.sheet_pixels import Cell, SheetPixels
from pyengine.resources.sizes import SHEET_FRAMES


class Sheet(Image):
    """An image of numbered frames: `pe.Sheet("hero.png", 16, 24)`. A sprite's `frame` chooses one.

    The frames are a grid, read row by row, with `margin` pixels around it and `spacing` between them.
    For any other layout, give `regions` instead: a `Box` or (x, y, width, height) for each frame.

    `pe.Sheet("hero.json")` reads what Aseprite or TexturePacker exported, with its names and animations.
    Like `value`, each member that tells of the frames waits for the file.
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
        has_grid = width is not None or height is not None
        if is_exported(path):
            if has_grid or margin or spacing or regions is not None:
                raise ArgumentError("a Sheet's .json file says where its frames are; give only its path")
        elif (regions is not None) == has_grid:
            raise ArgumentError(
                "Sheet() takes a frame's width and height, or else regions; give one of them, "
                "or name the .json file that Aseprite or TexturePacker exported"
            )
        self._listed = None if regions is None else _as_regions(regions)
        self._grid = (0, 0, 0, 0)
        if has_grid:
            height = width if height is None else height
            self._grid = (
                *(_whole("width", width, 1), _whole("height", height, 1)),
                *(_whole("margin", margin, 0), _whole("spacing", spacing, 0)),
            )

    @property
    def frame_count(self) -> int:
        """How many frames it has."""
        pixels = self.value
        return len(pixels.cells if isinstance(pixels, SheetPixels) else self._regions(pixels))

    @property
    def names(self) -> tuple[str, ...]:
        """The frames' names in an exported sheet, in order. Any other sheet has none."""
        pixels = self.value
        return pixels.names if isinstance(pixels, SheetPixels) else ()

    @property
    def clips(self) -> Mapping[str, Clip]:
        """Its animations by name. If the file has none, there is one of all the frames, called "default"."""
        pixels = self.value
        if isinstance(pixels, SheetPixels):
            return MappingProxyType(pixels.clips)
        return MappingProxyType({"default": Clip(range(self.frame_count))})

    def frame(self, name: str) -> int:
        """The number of the frame with this name, from which an ending such as ".png" may be left off."""
        pixels = self.value
        if not isinstance(pixels, SheetPixels):
            raise BadValueError(f"the frames of {self!r} have no names; use numbers, or an exported .json")
        if not isinstance(name, str):
            raise ArgumentError(f"frame() takes a frame's name, not {name!r}")
        numbers = pixels.frames_named(name)
        if not numbers:
            raise BadValueError(f"{self!r} has no frame {name!r}; {suggest(name, pixels.names)}")
        if len(numbers) > 1:
            raise BadValueError(
                f"{name!r} could be frame {numbers[0]} or {numbers[1]} of {self!r}; "
                "use a number or a full name"
            )
        return numbers[0]

    def clip(
        self,
        name: str,
        *,
        fps: float | None = None,
        loop: bool | None = None,
        messages: Mapping[int, object] | None = None,
    ) -> Clip:
        """One of its `clips`, with any changes: `sheet.clip("attack", loop=False)`."""
        pixels, clips = self.value, self.clips
        if isinstance(pixels, SheetPixels) and pixels.is_stand_in:
            return Clip([0] * (max(messages or (), default=0) + 1), loop=loop is not False, messages=messages)
        if not isinstance(name, str) or name not in clips:
            raise BadValueError(f"{self!r} has no clip {name!r}; {suggest(str(name), clips)}")
        found = clips[name]
        if fps is None and loop is None and messages is None:
            return found
        return Clip(
            found.frames,
            found.fps if fps is None else fps,
            loop=found.loop if loop is None else loop,
            messages=messages,
            durations=found.durations if fps is None else None,
        )

    @property
    def _is_exported(self) -> bool:
        return self._listed is None and not self._grid[0]

    def _cells(self, pixels: Pixels) -> list[Cell]:
        """Each frame's picture, given this sheet's value."""
        if isinstance(pixels, SheetPixels):
            return pixels.cells
        return [Cell(pixels, region) for region in self._regions(pixels)]

    def load(self) -> Pixels:
        if self._is_exported:
            from pyengine.resources.unpacking import load_exported

            return load_exported(self.path)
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


def is_exported(path: str | os.PathLike[str]) -> bool:
    """Whether it names a sheet's JSON file, and not an image."""
    return os.fsdecode(path).lower().endswith(".json")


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

"""The value of a sheet that was exported with a JSON file."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from pyengine.resources.clip import Clip
from pyengine.resources.media import Pixels

if TYPE_CHECKING:
    from pyengine.resources.sheet_file import SheetFile

_USUAL_DURATION = 0.1  # seconds, as for a Clip that is given no fps


class Cell(NamedTuple):
    """One frame's picture: an (x, y, width, height) of some pixels."""

    pixels: Pixels
    region: tuple[int, int, int, int]


class SheetPixels(Pixels):
    """The packed image, with its frames, their names and its clips.

    With no `file`, it stands in for one that a save needs and the game has lost, and any name will do.
    """

    __slots__ = ("_numbers", "cells", "clips", "is_stand_in", "names")

    def __init__(self, image: Pixels, cells: list[Cell], file: SheetFile | None) -> None:
        from pyengine.resources.sheet_file import without_extension

        super().__init__(image.width, image.height, image.data)
        self.cells = cells
        self.is_stand_in = file is None
        self.names = () if file is None else tuple(file.names)
        self.clips = {"default": Clip([0])} if file is None else _clips_of(file)
        exact: dict[str, list[int]] = {}
        short: dict[str, list[int]] = {}
        for number, name in enumerate(self.names):
            exact.setdefault(name, []).append(number)
            short.setdefault(without_extension(name), []).append(number)
        self._numbers = short | exact

    def frames_named(self, name: str) -> list[int]:
        """The frames that a name could mean."""
        from pyengine.resources.sheet_file import plain_name

        return [0] if self.is_stand_in else self._numbers.get(plain_name(name), [])


def _clips_of(file: SheetFile) -> dict[str, Clip]:
    return {
        name: Clip(
            frames, loop=loop, durations=[file.durations[frame] or _USUAL_DURATION for frame in frames]
        )
        for name, (frames, loop) in file.tags.items()
    }

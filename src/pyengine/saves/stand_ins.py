"""Blank pictures, empty models and silence for files that a save needs and the game no longer has."""

import struct
import warnings
from typing import Any

from pyengine.resources.media import Image, Music, Pixels, Samples, Sound, Track
from pyengine.resources.model import Model
from pyengine.resources.resource import Resource, ResourceError
from pyengine.resources.sheet import Sheet
from pyengine.resources.sheet_pixels import Cell, SheetPixels
from pyengine.resources.sizes import SHEET_FRAMES

_MOST_BYTES = 256 << 20  # for all the stand-ins of one load
_RATE, _CHANNELS = 44100, 2
_GUESSED_FRAMES = 16  # across and down, for a sheet in a save that does not give its size


def extent_of(resource: Resource) -> list[float] | None:
    """A loaded picture's size or a sound's length, so that a stand-in changes nothing in the game's rules."""
    value = resource._shared_load.value if resource._shared_load is not None else None
    if isinstance(value, SheetPixels):
        return [value.width, value.height, len(value.cells)]
    if isinstance(value, Pixels):
        return [value.width, value.height]
    return [value.duration] if isinstance(value, Samples | Track) else None


class StandIns:
    def __init__(self) -> None:
        self._room = _MOST_BYTES
        self._reports: list[str] = []

    def supply(self, resource: Resource, extent: Any, error: ResourceError) -> bool:
        """Make a load that has failed succeed. False if nothing can stand in for that kind of resource."""
        load = resource._shared_load
        if load is None or not isinstance(resource, Image | Sound | Music | Model):
            return False
        load.value = self._blank(resource, extent)
        load.problem = load.cause = None
        load.reported, load.seen, resource._seen_ready = False, True, True
        self._reports.append(str(error))
        return True

    def report(self, save: str) -> None:
        for cause in self._reports:
            warnings.warn(
                f"the save '{save}' opens with a blank in place of a file: {cause}. "
                "If the file was renamed, declare that with pe.moved_files()",
                RuntimeWarning,
                stacklevel=4,
            )

    def _blank(self, resource: Resource, extent: Any) -> object:
        if isinstance(resource, Model):
            from pyengine.resources.model_data import ModelData

            return ModelData(())
        if isinstance(resource, Sheet) and resource._is_exported:
            width, height, count = map(int, extent or (1, 1, _GUESSED_FRAMES**2))
            count = min(max(count, 1), SHEET_FRAMES)
            self._zeros(8 * count)  # the list counts against the limit too
            cells = [Cell(self._blank_pixels(1, 1), (0, 0, 1, 1))] * count
            return SheetPixels(self._blank_pixels(width, height), cells, None)
        if isinstance(resource, Image):
            return self._blank_pixels(*map(int, extent or _guessed_size(resource)))
        (seconds,) = extent or (0.1,)
        if isinstance(resource, Sound):
            return Samples(_RATE, self._zeros(2 * _CHANNELS * max(round(seconds * _RATE), 1)))
        silence = self._zeros(2 * max(round(seconds * 8000), 1))  # music is played from a file's bytes
        layout = struct.pack("<IHHIIHH", 16, 1, 1, 8000, 16000, 2, 16)
        wave = b"WAVEfmt " + layout + b"data" + struct.pack("<I", len(silence)) + silence
        return Track(float(seconds), b"RIFF" + struct.pack("<I", len(wave)) + wave)

    def _blank_pixels(self, width: int, height: int) -> Pixels:
        return Pixels(width, height, self._zeros(4 * width * height if min(width, height) > 0 else -1))

    def _zeros(self, size: int) -> bytes:
        self._room -= size
        if size < 0 or self._room < 0:
            raise ResourceError(f"the missing files are over {_MOST_BYTES >> 20} MiB in all, or have no size")
        return bytes(size)


def _guessed_size(image: Image) -> tuple[int, int]:
    if not isinstance(image, Sheet):
        return 1, 1
    if image._listed is not None:
        return max(x + w for x, _, w, _ in image._listed), max(y + h for _, y, _, h in image._listed)
    width, height, margin, spacing = image._grid
    return margin + _GUESSED_FRAMES * (width + spacing), margin + _GUESSED_FRAMES * (height + spacing)

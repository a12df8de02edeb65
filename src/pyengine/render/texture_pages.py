"""Texture pages, and the atlases on which small pictures are packed so that they draw in one batch.

`Textures` allocates from these. An atlas uses shelf packing: each shelf has one height and a sorted list of
free spans, which merge when a picture is freed. A page tracks its changed region, so that only that is
uploaded.
"""

from bisect import insort
from collections.abc import Callable
from typing import Any, TypeAlias

from pyengine._core.render.texels import paste

Region: TypeAlias = tuple[int, int, int, int]  # x, y, width and height

SIDE = 1024  # a power of two, so that texture coordinates are exact
_STRIDE = SIDE + 16  # rows a power of two apart would evict each other from the processor's cache
_SHELF_STEP = 4


class Page:
    """RGBA pixels, and the textures that have been made from them."""

    def __init__(self, width: int, height: int, data: bytes | bytearray, dead_textures: list[Any]) -> None:
        self.width = self.stride = width
        self.height = height
        self.data = data
        self.filled: Region = (0, 0, width, height)
        self.textures: dict[bool, Any] = {}  # by whether their alpha is premultiplied
        self.stale: dict[bool, Region] = {}  # for each texture, the region that is yet to be uploaded
        self._maker: object = None
        self._dead_textures = dead_textures

    def replace(self, data: bytes | bytearray) -> None:
        """Show other pixels of the same size."""
        self.data, self.stale = data, dict.fromkeys(self.textures, self.filled)

    def claim(self, maker: object) -> None:
        """Drop the textures unless `maker` made them: a device, or its state since it was last reset."""
        if maker is not self._maker:
            self._dead_textures.extend(self.textures.values())
            self.textures, self.stale, self._maker = {}, {}, maker

    def __del__(self) -> None:
        # Only queue the textures: this may run on any thread, or after the renderer has closed.
        self._dead_textures.extend(self.textures.values())


class Atlas(Page):
    """A shared page, in shelves of a fixed height. Its top left pixel is white, to draw plain color from."""

    def __init__(self, dead_textures: list[Any]) -> None:
        self._canvas = bytearray(4 * _STRIDE * SIDE)
        super().__init__(SIDE, SIDE, self._canvas, dead_textures)
        self.stride = _STRIDE
        self.allocations = 0
        self._shelves: dict[int, dict[int, list[tuple[int, int]]]] = {}  # height -> y -> free (left, right)
        self._top = 1  # the y of the next new shelf
        self._canvas[:4] = b"\xff" * 4
        self.filled = (0, 0, 1, 1)

    def reserve(self, width: int, height: int) -> Region | None:
        """Allocate a region for a picture and its one-pixel border. None if the atlas has no space."""
        width, height = width + 2, -(-(height + 2) // _SHELF_STEP) * _SHELF_STEP
        shelves = self._shelves.setdefault(height, {})
        for y, gaps in reversed(shelves.items()):
            for index, (left, right) in enumerate(gaps):
                if right - left >= width:
                    gaps[index : index + 1] = [(left + width, right)] * (right - left > width)
                    self.allocations += 1
                    return left, y, width, height
        if self._top + height > SIDE:
            return None
        y, self._top = self._top, self._top + height
        shelves[y] = [(width, SIDE)]
        self.allocations += 1
        return 0, y, width, height

    def release(self, room: Region) -> None:
        """Free a region that `reserve` returned."""
        x, y, width, height = room
        gaps = self._shelves[height][y]
        insort(gaps, (x, x + width))
        for index in range(len(gaps) - 1, 0, -1):
            if gaps[index - 1][1] == gaps[index][0]:
                gaps[index - 1 : index + 1] = [(gaps[index - 1][0], gaps[index][1])]
        self.allocations -= 1

    def write(self, room: Region, data: bytes, stride: int, region: Region) -> None:
        """Copy a region of other pixels into a room, one pixel from its top and left."""
        paste(self._canvas, _STRIDE, room[0] + 1, room[1] + 1, data, stride, region, True)
        self.filled = _around(self.filled, room)
        for variant in self.textures:
            self.stale[variant] = _around(self.stale.get(variant, room), room)


class Lease:
    """Owns a picture's region of an atlas, and releases the region when the picture is freed."""

    __slots__ = ("_end", "atlas", "room")

    def __init__(self, atlas: Atlas, room: Region, end: Callable[[tuple[Atlas, Region]], None]) -> None:
        self.atlas = atlas
        self.room = room
        self._end = end

    def __del__(self) -> None:
        self._end((self.atlas, self.room))


def _around(a: Region, b: Region) -> Region:
    x, y = min(a[0], b[0]), min(a[1], b[1])
    return x, y, max(a[0] + a[2], b[0] + b[2]) - x, max(a[1] + a[3], b[1] + b[3]) - y

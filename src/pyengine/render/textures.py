"""Turning decoded images into pictures on texture pages.

The renderer asks for an image when it is first drawn. A small picture is packed on a shared atlas, and a
large one gets its own page. A picture can be freed on any thread, so its space is only queued then, and
`sweep` reclaims it between frames.
"""

from typing import Any
from weakref import WeakKeyDictionary

from pyengine._core.render.quads import Frames, Picture
from pyengine._core.render.texels import paste
from pyengine._core.support.errors import BadValueError
from pyengine.graphics.sprite import Sprite
from pyengine.render.device import Device, DisplayLimitError
from pyengine.render.texture_pages import SIDE, Atlas, Lease, Page, Region
from pyengine.resources.media import Image, Pixels
from pyengine.resources.sheet import Sheet

BLANK = Frames(())

_LARGEST_PACKED = 256 * 256  # pixels
_TALLEST_PACKED = 256


class Textures:
    """The pages of one device."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._dead_textures: list[Any] = []
        self._atlases: list[Atlas] = []
        self._freed_regions: list[tuple[Atlas, Region]] = []
        # Images of one file share their pixels, and so their frames.
        self._frames: WeakKeyDictionary[Pixels, Frames] = WeakKeyDictionary()

    def frames_of(self, sprite: Sprite) -> Frames | None:
        """A sprite's frames, or None while its image is loading."""
        image = sprite.image
        if image is None:
            return BLANK
        return self.cut(image) if image.ready else None

    def cut(self, image: Image) -> Frames:
        """A sheet's frames, or one frame for any other image. Blocks until the image has loaded."""
        pixels = image.value
        frames = self._frames.get(pixels)
        if frames is None:
            title = repr(image)
            if isinstance(image, Sheet):
                cells = image._cells(pixels)
                # An exporter packs identical frames once.
                made = {cell: self.picture(cell.pixels, title, cell.region) for cell in dict.fromkeys(cells)}
                pictures = [made[cell] for cell in cells]
            else:
                pictures = [self.picture(pixels, title)]
            frames = self._frames[pixels] = Frames(pictures, title)
        return frames

    def picture(
        self,
        pixels: Pixels,
        title: str,
        region: Region | None = None,
        *,
        origin: tuple[float, float] | None = None,
        scale: int = 1,
    ) -> Picture:
        """These pixels, or a region of them; centered, unless given an origin. `title` is for errors."""
        region = region or (0, 0, pixels.width, pixels.height)
        width, height = region[2:]
        self.check_size(width, height, title)
        if not isinstance(pixels.data, bytes) or not 0 < len(pixels.data) == 4 * pixels.width * pixels.height:
            raise BadValueError(f"the data of {title} must be bytes, four for each pixel")
        x, y = origin or (width / 2, height / 2)
        shape = width * scale, height * scale, x * scale, y * scale
        if width <= SIDE - 2 and height <= _TALLEST_PACKED and width * height <= _LARGEST_PACKED:
            lease = self._lease(width, height)
            lease.atlas.write(lease.room, pixels.data, pixels.width, region)
            left, top = lease.room[0] + 1, lease.room[1] + 1
            edges = left / SIDE, top / SIDE, (left + width) / SIDE, (top + height) / SIDE
            return Picture(lease.atlas, *shape, edges, lease)
        if (width, height) == (pixels.width, pixels.height):
            return Picture(Page(width, height, pixels.data, self._dead_textures), *shape)
        data = bytearray(4 * width * height)
        paste(data, width, 0, 0, pixels.data, pixels.width, region, False)
        return Picture(Page(width, height, data, self._dead_textures), *shape)

    def check_size(self, width: int, height: int, title: str) -> None:
        """Raise if no texture can be this large."""
        if max(width, height) > self._device.largest_texture:
            raise DisplayLimitError(
                f"{title} is {width} x {height} pixels, but this renderer takes at most "
                f"{self._device.largest_texture} a side; make it smaller, or split it"
            )

    def sweep(self) -> None:
        """Between frames, reclaim the atlas space and the textures of pictures that have been freed."""
        while self._freed_regions:
            self._free_region(*self._freed_regions.pop())
        while self._dead_textures:
            self._device.free_texture(self._dead_textures.pop())

    def _free_region(self, atlas: Atlas, room: Region) -> None:
        atlas.release(room)
        if not atlas.allocations:
            self._atlases.remove(atlas)

    def _lease(self, width: int, height: int) -> Lease:
        for atlas in self._atlases:
            if room := atlas.reserve(width, height):
                return Lease(atlas, room, self._freed_regions.append)
        self._atlases.append(Atlas(self._dead_textures))
        return self._lease(width, height)

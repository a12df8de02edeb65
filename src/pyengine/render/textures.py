"""Turning decoded images into pictures on texture pages.

The renderer asks for an image when it is first drawn. A small picture is packed on a shared atlas, and a
large one gets its own page. A picture can be freed on any thread, so its space is only queued then, and
`sweep` reclaims it between frames.
"""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from pyengine._core.render.quads import Frames, Picture
from pyengine._core.render.texels import paste
from pyengine._core.support.errors import BadValueError
from pyengine.graphics.sprite import Sprite
from pyengine.render.device import Device, DisplayLimitError
from pyengine.render.texture_pages import SIDE, Atlas, Lease, Page, Region
from pyengine.resources.media import Image, Pixels
from pyengine.resources.pixel_image import PixelImage
from pyengine.resources.sheet import Sheet

BLANK = Frames(())

_LARGEST_PACKED = 256 * 256  # pixels
_TALLEST_PACKED = 256


@dataclass(slots=True)
class _Changing:
    """The picture of an image that was made in code. It stays the same object while the pixels change."""

    frames: Frames
    shown: Pixels
    place: Lease | Page


class Textures:
    """The pages of one game. It may be given another `device`, which uploads them again."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self._dead_textures: list[Any] = []
        self._atlases: list[Atlas] = []
        self._freed_regions: list[tuple[Atlas, Region]] = []
        # Images of one file share their pixels, and so their frames.
        self._frames: WeakKeyDictionary[Pixels, Frames] = WeakKeyDictionary()
        self._whole_pages: WeakKeyDictionary[Pixels, Page] = WeakKeyDictionary()
        self._changing: WeakKeyDictionary[PixelImage, _Changing] = WeakKeyDictionary()
        self._changes_seen = 0

    def frames_of(self, sprite: Sprite) -> Frames | None:
        """A sprite's frames, or None while its image is loading."""
        image = sprite.image
        if image is None:
            return BLANK
        return self.cut(image) if image.ready else None

    def cut(self, image: Image) -> Frames:
        """A sheet's frames, or one frame for any other image. Blocks until the image has loaded."""
        if isinstance(image, PixelImage):
            return self._changing_picture(image).frames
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

    def page_of(self, image: Image) -> Page:
        """A page that is this image alone, for a shader to read or a camera to draw on."""
        if isinstance(image, PixelImage):
            changing = self._changing_picture(image)
            if not isinstance(changing.place, Page):
                changing.place = self._own_page(changing.shown, repr(image))
                changing.frames.pictures[0].move_to(changing.place)
            return changing.place
        pixels = image.value
        if pixels not in self._whole_pages:
            self._whole_pages[pixels] = self._own_page(pixels, repr(image))
        return self._whole_pages[pixels]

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
        _check_data(pixels, title)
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
        if max(width, height) > self.device.largest_texture:
            raise DisplayLimitError(
                f"{title} is {width} x {height} pixels, but this renderer takes at most "
                f"{self.device.largest_texture} a side; make it smaller, or split it"
            )

    def sweep(self) -> None:
        """Between frames, reclaim the atlas space and the textures of pictures that have been freed.

        Images that were made in code catch up with their changes.
        """
        if self._changes_seen != PixelImage._changes[0]:
            self._changes_seen = PixelImage._changes[0]
            for image, changing in list(self._changing.items()):
                _catch_up(changing, image.value)
        while self._freed_regions:
            self._free_region(*self._freed_regions.pop())
        while self._dead_textures:
            self.device.free_texture(self._dead_textures.pop())

    def _changing_picture(self, image: PixelImage) -> _Changing:
        changing = self._changing.get(image)
        if changing is None or (changing.shown.width, changing.shown.height) != (image.width, image.height):
            picture = self.picture(image.value, repr(image))
            place: Any = picture.lease or picture.page
            changing = self._changing[image] = _Changing(Frames([picture], repr(image)), image.value, place)
        return changing

    def _own_page(self, pixels: Pixels, title: str) -> Page:
        self.check_size(pixels.width, pixels.height, title)
        _check_data(pixels, title)
        return Page(pixels.width, pixels.height, pixels.data, self._dead_textures)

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


def _check_data(pixels: Pixels, title: str) -> None:
    if not isinstance(pixels.data, bytes) or not 0 < len(pixels.data) == 4 * pixels.width * pixels.height:
        raise BadValueError(f"the data of {title} must be bytes, four for each pixel")


def _catch_up(changing: _Changing, pixels: Pixels) -> None:
    shown, place = changing.shown, changing.place
    if pixels is shown or (pixels.width, pixels.height) != (shown.width, shown.height):
        return
    if isinstance(place, Page):
        place.replace(pixels.data)
    else:
        place.atlas.write(place.room, pixels.data, pixels.width, (0, 0, pixels.width, pixels.height))
    changing.shown = pixels

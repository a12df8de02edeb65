"""Drawing with no GPU: a `Device` over the core's rasterizer.

It is also how a device with no shaders makes light maps, and draws into images.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pyengine._core.render.batching import Batcher
from pyengine._core.render.lights import Lights
from pyengine._core.render.raster import rasterize
from pyengine._core.render.texels import extract
from pyengine.render.device import Batch, Device, Surroundings
from pyengine.render.texture_pages import Page, Region
from pyengine.values.color import RGBA

_MOST_LIGHT_MAPS = 8  # each for views of one size


class SoftwareDevice:
    """Its `frame` is 0xAARRGGBB words."""

    largest_texture = 16384
    shaders = None

    def __init__(self, size: tuple[int, int], frame: bytearray) -> None:
        self.size = size
        self.frame = frame
        self._light_maps: dict[tuple[int, int], Page] = {}
        self._dead_textures: list[Any] = []

    def clear(self, color: RGBA, region: Region | None = None) -> None:
        x, y, width, height = region or (0, 0, *self.size)
        row = int.from_bytes(bytes((255, *color[:3]))).to_bytes(4, sys.byteorder) * min(
            width, self.size[0] - x
        )
        for line in range(y, min(y + height, self.size[1])):
            start = 4 * (line * self.size[0] + x)
            self.frame[start : start + len(row)] = row

    def draw(
        self, viewport: Region, batcher: Batcher, batches: list[Batch], surroundings: Surroundings
    ) -> None:
        for page, blend, first, quads, clip, _ in batches:
            data, width, stride = (None, 0, 0) if page is None else (page.data, page.width, page.stride)
            rasterize(
                self.frame, self.size[0], viewport, data, width, stride, batcher, first, quads, blend, clip
            )

    def light_map(self, lights: Lights) -> Page:
        size = lights.width, lights.height
        page = self._light_maps.pop(size, None)
        if page is None:
            page = Page(*size, bytearray(4 * size[0] * size[1]), self._dead_textures)
        self._light_maps[size] = page
        if len(self._light_maps) > _MOST_LIGHT_MAPS:
            del self._light_maps[next(iter(self._light_maps))]
        while self._dead_textures:
            self.free_texture(self._dead_textures.pop())
        assert isinstance(page.data, bytearray)
        lights.fill(page.data)
        page.replace(page.data)
        return page

    @contextmanager
    def onto(self, page: Page) -> Iterator[Device]:
        device = SoftwareDevice((page.width, page.height), bytearray(4 * page.width * page.height))
        yield device
        page.replace(extract(device.frame, page.width, page.filled, False))  # which swaps red and blue

    def free_texture(self, texture: Any) -> None:
        """It makes none."""

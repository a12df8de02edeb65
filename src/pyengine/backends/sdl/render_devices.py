"""SDL's two implementations of `Device`: one rasterizes in memory, and one sends triangles to a GPU."""

from ctypes import POINTER, c_char, c_float, cast
from typing import Any

from pyengine._core.render.batching import Batcher
from pyengine._core.render.texels import extract
from pyengine._core.render.triangles import write_vertices
from pyengine.backends.sdl.errors import checked
from pyengine.backends.sdl.library import sdl2
from pyengine.backends.sdl.screen import Screen
from pyengine.render.device import Batch, Device, Surroundings
from pyengine.render.software import SoftwareDevice
from pyengine.render.texture_pages import Page, Region
from pyengine.values.color import RGBA

_BLENDS = (sdl2.SDL_BLENDMODE_BLEND, sdl2.SDL_BLENDMODE_ADD, sdl2.SDL_BLENDMODE_MUL)
_QUADS_A_CALL = 1024  # enough to hide the cost of a ctypes call, and few enough to stay in the cache


def device_for(screen: Screen) -> Device:
    """The device that suits a screen: software if its frame is in memory, or else the GPU."""
    return GpuDevice(screen) if screen.memory is None else MemoryDevice(screen)


class _SdlDevice(SoftwareDevice):
    """Light maps and cameras' images are drawn in memory, whatever draws the frame."""

    def __init__(self, screen: Screen) -> None:
        super().__init__(screen.size, screen.memory or bytearray())
        self._screen = screen
        self.largest_texture = screen.largest_texture

    def clear(self, color: RGBA, region: Region | None = None) -> None:
        renderer = self._screen.renderer
        sdl2.SDL_SetRenderDrawColor(renderer, *color[:3], 255)
        if region is None:
            sdl2.SDL_RenderClear(renderer)
        else:
            sdl2.SDL_SetRenderDrawBlendMode(renderer, sdl2.SDL_BLENDMODE_NONE)
            sdl2.SDL_RenderFillRect(renderer, sdl2.SDL_Rect(*region))


class MemoryDevice(_SdlDevice):
    """Draws with the core's rasterizer.

    SDL's software renderer is slower, and goes wrong at quarter turns, with tints and when magnifying.
    """

    def draw(
        self, viewport: Region, batcher: Batcher, batches: list[Batch], surroundings: Surroundings
    ) -> None:
        sdl2.SDL_RenderFlush(self._screen.renderer)
        super().draw(viewport, batcher, batches, surroundings)


class GpuDevice(_SdlDevice):
    """Draws with SDL_RenderGeometryRaw, and uploads each page when it is first needed or has changed."""

    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        positions, texels, colors = self._vertices = [
            bytearray(6 * _QUADS_A_CALL * size) for size in (8, 8, 4)
        ]
        self._arrays = (
            *(_pointer(positions, c_float), 8),
            *(_pointer(colors, sdl2.SDL_Color), 4),
            *(_pointer(texels, c_float), 8),
        )

    def free_texture(self, texture: Any) -> None:
        if texture.epoch is self._screen.epoch:  # or it went with an earlier renderer
            sdl2.SDL_DestroyTexture(texture)

    def draw(
        self, viewport: Region, batcher: Batcher, batches: list[Batch], surroundings: Surroundings
    ) -> None:
        renderer, is_whole = self._screen.renderer, viewport == (0, 0, *self.size)
        if not is_whole:
            sdl2.SDL_RenderSetViewport(renderer, sdl2.SDL_Rect(*viewport))
        try:
            for page, blend, first, quads, clip, _ in batches:
                if clip is None:
                    self._draw_batch(batcher, page, blend, first, quads)
                elif clip[0] < clip[2] and clip[1] < clip[3]:  # SDL takes an empty clip for none
                    sdl2.SDL_RenderSetClipRect(
                        renderer, sdl2.SDL_Rect(clip[0], clip[1], clip[2] - clip[0], clip[3] - clip[1])
                    )
                    self._draw_batch(batcher, page, blend, first, quads)
                    sdl2.SDL_RenderSetClipRect(renderer, None)
        finally:
            if not is_whole:
                sdl2.SDL_RenderSetViewport(renderer, None)

    def _draw_batch(self, batcher: Batcher, page: Page | None, blend: int, first: int, quads: int) -> None:
        renderer, mode, texture = self._screen.renderer, _BLENDS[blend], None
        if page is None:
            sdl2.SDL_SetRenderDrawBlendMode(renderer, mode)
        else:
            texture = self._texture_of(page, premultiplied=mode == sdl2.SDL_BLENDMODE_MUL)
            sdl2.SDL_SetTextureBlendMode(texture, mode)
        for start in range(first, first + quads, _QUADS_A_CALL):
            count = min(first + quads - start, _QUADS_A_CALL)
            write_vertices(batcher, start, count, *self._vertices)
            # No index buffer: SDL would only check it and then expand it.
            checked(
                sdl2.SDL_RenderGeometryRaw(renderer, texture, *self._arrays, 6 * count, None, 0, 0), "draw"
            )

    def _texture_of(self, page: Page, premultiplied: bool) -> Any:
        """The page's texture, with pending changes uploaded, and with premultiplied alpha if asked."""
        page.claim(self._screen.epoch)
        if premultiplied not in page.textures:
            kind = sdl2.SDL_PIXELFORMAT_ARGB8888, sdl2.SDL_TEXTUREACCESS_STATIC
            texture = sdl2.SDL_CreateTexture(self._screen.renderer, *kind, page.width, page.height)
            page.textures[premultiplied] = checked(
                texture, f"make a texture of {page.width} x {page.height} pixels"
            )
            texture.epoch = self._screen.epoch
            sdl2.SDL_SetTextureScaleMode(texture, sdl2.SDL_ScaleModeNearest)
            page.stale[premultiplied] = page.filled
        if premultiplied in page.stale:
            place = sdl2.SDL_Rect(*page.stale[premultiplied])
            words = extract(page.data, page.stride, page.stale[premultiplied], premultiplied)
            checked(
                sdl2.SDL_UpdateTexture(page.textures[premultiplied], place, words, 4 * place.w),
                "fill a texture",
            )
            del page.stale[premultiplied]
        return page.textures[premultiplied]


def _pointer(buffer: bytearray, item: Any) -> Any:
    return cast((c_char * len(buffer)).from_buffer(buffer), POINTER(item))

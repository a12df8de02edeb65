"""Drawing the core's batches: through SDL on a GPU, or else in memory."""

import ctypes
from typing import Any, TypeAlias

from pyengine._core.lineup import Lineup
from pyengine._core.raster import rasterize
from pyengine._core.triangles import COLORS_OFFSET, QUADS_AT_ONCE, TEXELS_OFFSET, TRIANGLES_SIZE, triangulate
from pyengine.color import RGBA
from pyengine.sdl.errors import checked
from pyengine.sdl.library import sdl2
from pyengine.sdl.pages import Region
from pyengine.sdl.screen import Screen
from pyengine.sdl.textures import Textures

_Batches: TypeAlias = list[tuple[Any, int, int, int]]

_BLENDS = (sdl2.SDL_BLENDMODE_BLEND, sdl2.SDL_BLENDMODE_ADD, sdl2.SDL_BLENDMODE_MUL)


class Submitter:
    """Draws on one screen."""

    def __init__(self, screen: Screen, textures: Textures) -> None:
        self._screen = screen
        self._textures = textures
        self._triangles = triangles = bytearray(TRIANGLES_SIZE)
        # Each array and its stride, converted once: a frame may pass them to SDL many times.
        self._arrays = (
            *(ctypes.pointer(ctypes.c_float.from_buffer(triangles)), 8),
            *(ctypes.pointer(sdl2.SDL_Color.from_buffer(triangles, COLORS_OFFSET)), 4),
            *(ctypes.pointer(ctypes.c_float.from_buffer(triangles, TEXELS_OFFSET)), 8),
        )

    def submit(self, port: Region, background: RGBA | None, lineup: Lineup, batches: _Batches) -> None:
        """Draw what `DrawList.finish` gave on a part of the screen, over a background if given one."""
        screen = self._screen
        if background is not None:
            sdl2.SDL_SetRenderDrawBlendMode(screen.renderer, sdl2.SDL_BLENDMODE_NONE)
            sdl2.SDL_SetRenderDrawColor(screen.renderer, *background[:3], 255)
            sdl2.SDL_RenderFillRect(screen.renderer, sdl2.SDL_Rect(*port))
        if screen.memory is not None:
            sdl2.SDL_RenderFlush(screen.renderer)
            for page, blend, first, quads in batches:
                data, width, stride = (None, 0, 0) if page is None else (page.data, page.width, page.stride)
                rasterize(
                    screen.memory, screen.size[0], port, data, width, stride, lineup, first, quads, blend
                )
        elif port == (0, 0, *screen.size):
            self._send(lineup, batches)
        else:
            sdl2.SDL_RenderSetViewport(screen.renderer, sdl2.SDL_Rect(*port))
            try:
                self._send(lineup, batches)
            finally:
                sdl2.SDL_RenderSetViewport(screen.renderer, None)

    def _send(self, lineup: Lineup, batches: _Batches) -> None:
        renderer = self._screen.renderer
        for page, blend, first, quads in batches:
            mode, texture = _BLENDS[blend], None
            if page is None:
                sdl2.SDL_SetRenderDrawBlendMode(renderer, mode)
            else:
                texture = self._textures.texture_of(page, faded=mode == sdl2.SDL_BLENDMODE_MUL)
                sdl2.SDL_SetTextureBlendMode(texture, mode)
            for start in range(first, first + quads, QUADS_AT_ONCE):
                count = min(QUADS_AT_ONCE, first + quads - start)
                triangulate(self._triangles, lineup, start, count)
                # With no indices, which SDL would only check and then expand.
                result = sdl2.SDL_RenderGeometryRaw(renderer, texture, *self._arrays, 6 * count, None, 0, 0)
                checked(result, "draw")

"""Drawing the core's batches, each in one call: through SDL on a GPU, or else in memory."""

import ctypes
from typing import Any, TypeAlias

from pyengine._core.quads import VERTEX_SIZE, quad_indices
from pyengine._core.raster import rasterize
from pyengine.color import RGBA
from pyengine.sdl.errors import checked
from pyengine.sdl.library import sdl2
from pyengine.sdl.pages import Region
from pyengine.sdl.screen import Screen
from pyengine.sdl.textures import Textures

_Batches: TypeAlias = list[tuple[Any, int, int, int]]

_INDICES = quad_indices()
_COLOR_OFFSET, _UV_OFFSET = 8, 12  # within a vertex
_FLOATS = ctypes.POINTER(ctypes.c_float)
_COLORS = ctypes.POINTER(sdl2.SDL_Color)
_BLENDS = (sdl2.SDL_BLENDMODE_BLEND, sdl2.SDL_BLENDMODE_ADD, sdl2.SDL_BLENDMODE_MUL)


def submit(
    screen: Screen,
    textures: Textures,
    port: Region,
    background: RGBA | None,
    vertices: bytes,
    batches: _Batches,
) -> None:
    """Draw what `DrawList.finish` gave on a part of the screen, over a background if given one."""
    if background is not None:
        sdl2.SDL_SetRenderDrawBlendMode(screen.renderer, sdl2.SDL_BLENDMODE_NONE)
        sdl2.SDL_SetRenderDrawColor(screen.renderer, *background[:3], 255)
        sdl2.SDL_RenderFillRect(screen.renderer, sdl2.SDL_Rect(*port))
    if screen.memory is not None:
        sdl2.SDL_RenderFlush(screen.renderer)
        for page, blend, first, quads in batches:
            data, width, stride = (None, 0, 0) if page is None else (page.data, page.width, page.stride)
            rasterize(screen.memory, screen.size[0], port, data, width, stride, vertices, first, quads, blend)
        return
    sdl2.SDL_RenderSetViewport(screen.renderer, sdl2.SDL_Rect(*port))
    try:
        _send(screen, textures, vertices, batches)
    finally:
        sdl2.SDL_RenderSetViewport(screen.renderer, None)


def _send(screen: Screen, textures: Textures, vertices: bytes, batches: _Batches) -> None:
    start = ctypes.cast(ctypes.c_char_p(vertices), ctypes.c_void_p).value or 0
    for page, blend, first, quads in batches:
        mode, texture = _BLENDS[blend], None
        if page is None:
            sdl2.SDL_SetRenderDrawBlendMode(screen.renderer, mode)
        else:
            texture = textures.texture_of(page, faded=mode == sdl2.SDL_BLENDMODE_MUL)
            sdl2.SDL_SetTextureBlendMode(texture, mode)
        address = start + 4 * first * VERTEX_SIZE
        result = sdl2.SDL_RenderGeometryRaw(
            screen.renderer,
            texture,
            *(ctypes.cast(address, _FLOATS), VERTEX_SIZE),
            *(ctypes.cast(address + _COLOR_OFFSET, _COLORS), VERTEX_SIZE),
            *(ctypes.cast(address + _UV_OFFSET, _FLOATS), VERTEX_SIZE),
            4 * quads,
            *(_INDICES, 6 * quads, 2),
        )
        checked(result, "draw")

"""Handing the core's batches to SDL, each in one call."""

import ctypes
from typing import Any

from pyengine._core.quads import VERTEX_SIZE, quad_indices
from pyengine.sdl.errors import checked
from pyengine.sdl.library import sdl2
from pyengine.sdl.screen import Screen
from pyengine.sdl.textures import Textures

_INDICES = quad_indices()
_COLOR_OFFSET, _UV_OFFSET = 8, 12  # within a vertex
_FLOATS = ctypes.POINTER(ctypes.c_float)
_COLORS = ctypes.POINTER(sdl2.SDL_Color)
_BLENDS = (sdl2.SDL_BLENDMODE_BLEND, sdl2.SDL_BLENDMODE_ADD, sdl2.SDL_BLENDMODE_MUL)


def submit(
    screen: Screen, textures: Textures, vertices: bytes, batches: list[tuple[Any, bool, int, int, int]]
) -> None:
    """Draw what `DrawList.finish` gave."""
    start = ctypes.cast(ctypes.c_char_p(vertices), ctypes.c_void_p).value or 0
    for page, sideways, blend, first, quads in batches:
        mode, texture = _BLENDS[blend], None
        if page is None:
            sdl2.SDL_SetRenderDrawBlendMode(screen.renderer, mode)
        else:
            texture = textures.texture_of(page, sideways, faded=mode == sdl2.SDL_BLENDMODE_MUL)
            sdl2.SDL_SetTextureBlendMode(texture, mode)
            if screen.is_software:  # where the last upright quad has left its tint on the texture
                sdl2.SDL_SetTextureColorMod(texture, 255, 255, 255)
                sdl2.SDL_SetTextureAlphaMod(texture, 255)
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

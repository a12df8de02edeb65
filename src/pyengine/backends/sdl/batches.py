"""Drawing the core's batches: through SDL on a GPU, or else in memory."""

from ctypes import addressof
from typing import Any, TypeAlias

from pyengine._core.render.batching import Batcher
from pyengine._core.render.raster import rasterize
from pyengine._core.render.triangles import send
from pyengine.backends.sdl.errors import checked
from pyengine.backends.sdl.library import address_of, sdl2
from pyengine.backends.sdl.screen import Screen
from pyengine.render.texture_pages import Region
from pyengine.render.textures import Textures
from pyengine.values.color import RGBA

_Batches: TypeAlias = list[tuple[Any, int, int, int]]

_BLENDS = (sdl2.SDL_BLENDMODE_BLEND, sdl2.SDL_BLENDMODE_ADD, sdl2.SDL_BLENDMODE_MUL)


def submit(
    screen: Screen,
    textures: Textures,
    port: Region,
    background: RGBA | None,
    batcher: Batcher,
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
            rasterize(screen.memory, screen.size[0], port, data, width, stride, batcher, first, quads, blend)
    elif port == (0, 0, *screen.size):
        _send(screen, textures, batcher, batches)
    else:
        sdl2.SDL_RenderSetViewport(screen.renderer, sdl2.SDL_Rect(*port))
        try:
            _send(screen, textures, batcher, batches)
        finally:
            sdl2.SDL_RenderSetViewport(screen.renderer, None)


def _send(screen: Screen, textures: Textures, batcher: Batcher, batches: _Batches) -> None:
    function, renderer = address_of("SDL_RenderGeometryRaw"), addressof(screen.renderer.contents)
    for page, blend, first, quads in batches:
        mode, address = _BLENDS[blend], 0
        if page is None:
            sdl2.SDL_SetRenderDrawBlendMode(screen.renderer, mode)
        else:
            texture = textures.texture_of(page, faded=mode == sdl2.SDL_BLENDMODE_MUL)
            sdl2.SDL_SetTextureBlendMode(texture, mode)
            address = addressof(texture.contents)
        checked(send(function, renderer, address, batcher, first, quads), "draw")

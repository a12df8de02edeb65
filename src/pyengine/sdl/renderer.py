"""Drawing a world: the core builds the batches, and this hands each to SDL in one call."""

import ctypes
from typing import NamedTuple

from pyengine._core.drawlist import DrawList
from pyengine._core.quads import VERTEX_SIZE, quad_indices
from pyengine.components.camera import Camera
from pyengine.components.shape import Shape
from pyengine.components.sprite import Sprite
from pyengine.components.text import Text
from pyengine.sdl.errors import checked
from pyengine.sdl.lettering import Lettering
from pyengine.sdl.library import sdl2
from pyengine.sdl.screen import Screen
from pyengine.sdl.textures import Page, Textures
from pyengine.view import Anchor, View
from pyengine.world import World

_INDICES = quad_indices()
_COLOR_OFFSET, _UV_OFFSET = 8, 12  # within a vertex
_FLOATS = ctypes.POINTER(ctypes.c_float)
_COLORS = ctypes.POINTER(sdl2.SDL_Color)


class _Shot(NamedTuple):
    """What the screen shows at one tick: the world's (x, y) is at its center."""

    camera: Camera | None
    tick: int
    x: float
    y: float
    zoom: float


class Renderer:
    """Draws one world on one screen."""

    def __init__(self, world: World, screen: Screen, textures: Textures, lettering: Lettering) -> None:
        self._world = world
        self._screen = screen
        self._textures = textures
        # SDL's software renderer ignores a quarter turn, and lets an upright quad's tint leak into others.
        self._list = DrawList(world, turns_apart=screen.is_software)
        self._list.add_class(Shape, "_color")
        self._list.add_class(Sprite, "_tint", self._textures.picture_of)
        self._list.add_class(Text, "_color", lettering.picture_of)
        self._past: _Shot | None = None
        self._view: View | None = None

    def remember(self) -> None:
        """Call just before a tick, part way through which frames are to be drawn."""
        self._list.remember()
        self._past = self._shot()

    def prepare(self, lag: float, *, patient: bool) -> None:
        """Run the representations for the frame that `draw` is to draw. If `patient`, wait for resources."""
        if patient:
            self._world.wait_for_resources()
        if self._view is None and self._world._representations:
            self._view = View(self._world)
            self._list.add_parts(self._view.parts, Anchor)
        if self._view is not None:
            self._view.refresh(lag)
            if patient:
                self._view.parts.wait_for_resources()

    def draw(self, lag: float) -> None:
        """Draw the world as it was `lag` of a tick ago, from 0 to 1."""
        camera, tick, x, y, zoom = self._shot()
        past = self._past
        if lag and past is not None and past.camera is camera and past.tick + 1 == tick:
            x, y, zoom = x + (past.x - x) * lag, y + (past.y - y) * lag, zoom + (past.zoom - zoom) * lag
        vertices, batches = self._list.build(*self._screen.size, x, y, zoom, lag)
        self._textures.sweep()
        address = ctypes.cast(ctypes.c_char_p(vertices), ctypes.c_void_p).value or 0
        for page, sideways, first, count in batches:
            self._submit(page.transposed if sideways else page, address + 4 * first * VERTEX_SIZE, count)

    def close(self) -> None:
        """Drop the representations."""
        if self._view is not None:
            self._view.close()

    def _shot(self) -> _Shot:
        width, height = self._screen.size
        for camera in self._world.query(Camera):
            if camera.enabled:
                x, y, reach_x, reach_y = camera._framing()
                return _Shot(camera, self._world.tick, x, y, min(width / reach_x, height / reach_y) / 2)
        return _Shot(None, self._world.tick, width / 2, height / 2, 1.0)

    def _submit(self, page: Page | None, address: int, quads: int) -> None:
        texture = None if page is None else self._textures.texture_of(page)
        if page is not None and self._screen.is_software:
            sdl2.SDL_SetTextureColorMod(texture, 255, 255, 255)
            sdl2.SDL_SetTextureAlphaMod(texture, 255)
        result = sdl2.SDL_RenderGeometryRaw(
            self._screen.renderer,
            texture,
            *(ctypes.cast(address, _FLOATS), VERTEX_SIZE),
            *(ctypes.cast(address + _COLOR_OFFSET, _COLORS), VERTEX_SIZE),
            *(ctypes.cast(address + _UV_OFFSET, _FLOATS), VERTEX_SIZE),
            4 * quads,
            *(_INDICES, 6 * quads, 2),
        )
        checked(result, "draw")

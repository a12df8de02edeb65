"""What the SDL back end draws frames on: memory alone, or a window.

A game always draws at its logical size. `WindowScreen.present` scales that frame to the window, centers it
between black bars, and then runs the tools' overlays.
"""

from contextlib import ExitStack
from ctypes import byref, c_char, create_string_buffer
from typing import Any

from pyengine.backends.sdl.errors import checked
from pyengine.backends.sdl.library import sdl2
from pyengine.backends.sdl.window import Window


class Screen:
    """An SDL renderer whose target has the game's logical size. This one is in memory, and shows nothing."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self.memory: bytearray | None = None  # the frame's 0xAARRGGBB words, unless a GPU has them
        self.epoch = object()  # another after each reset of the GPU device, which loses every texture
        with ExitStack() as self._owned:
            self.renderer = self._open()
            self._owned = self._owned.pop_all()
        info = sdl2.SDL_RendererInfo()
        sdl2.SDL_GetRendererInfo(self.renderer, byref(info))
        self.is_software = self.memory is not None
        self.largest_texture: int = min(info.max_texture_width, info.max_texture_height) or 16384
        sdl2.SDL_SetRenderDrawBlendMode(self.renderer, sdl2.SDL_BLENDMODE_BLEND)

    def present(self) -> None:
        """Show what has been drawn."""
        sdl2.SDL_RenderFlush(self.renderer)

    def erase(self) -> None:
        """Make it all transparent."""
        sdl2.SDL_SetRenderDrawColor(self.renderer, 0, 0, 0, 0)
        sdl2.SDL_RenderClear(self.renderer)

    def read(self, *, alpha: bool = False) -> bytes:
        """What has been drawn: rows from the top, as RGB or RGBA."""
        kind, depth = (sdl2.SDL_PIXELFORMAT_RGBA32, 4) if alpha else (sdl2.SDL_PIXELFORMAT_RGB24, 3)
        pitch = depth * self.size[0]
        pixels = create_string_buffer(pitch * self.size[1])
        checked(sdl2.SDL_RenderReadPixels(self.renderer, None, kind, pixels, pitch), "read the frame")
        return pixels.raw

    def close(self) -> None:
        """Free the renderer, and with it every texture."""
        self._owned.close()

    def _open(self) -> Any:
        self.memory = bytearray(4 * self.size[0] * self.size[1])
        self._words = (c_char * len(self.memory)).from_buffer(self.memory)
        surface = sdl2.SDL_CreateRGBSurfaceWithFormatFrom(
            self._words, *self.size, 32, 4 * self.size[0], sdl2.SDL_PIXELFORMAT_ARGB8888
        )
        self._owned.callback(sdl2.SDL_FreeSurface, checked(surface, f"make a frame of size {self.size}"))
        renderer = checked(sdl2.SDL_CreateSoftwareRenderer(surface), "make a renderer")
        self._owned.callback(sdl2.SDL_DestroyRenderer, renderer)
        return renderer


class WindowScreen(Screen):
    """Draws with whichever renderer SDL finds for the window."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._enlarged: tuple[int, Any] = 0, None  # a multiple of the frame, and its texture
        self._frame: Any
        self._window_renderer: Any = None
        super().__init__(window.size)

    def present(self) -> None:
        renderer, place = self._window_renderer, self._window.placement()
        if self.is_software:
            super().present()
            sdl2.SDL_UpdateTexture(self._frame, None, self._words, 4 * self.size[0])
        picture = self._sharpened(place.w / self.size[0])
        sdl2.SDL_SetRenderTarget(renderer, None)
        sdl2.SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255)
        sdl2.SDL_RenderClear(renderer)
        sdl2.SDL_RenderCopy(renderer, picture, None, place)
        self._window.draw_overlays(renderer)
        sdl2.SDL_RenderPresent(renderer)
        if sdl2.SDL_HasEvent(sdl2.SDL_RENDER_DEVICE_RESET):
            self.recover()  # now, since Direct3D 11 has freed the frame's texture, and using it would crash
        else:
            sdl2.SDL_SetRenderTarget(renderer, self._frame)

    def recover(self) -> None:
        """Start again with a new renderer after a device reset, such as a driver's crash or update.

        SDL's own recovery leaves a Direct3D 11 renderer unable to draw.
        """
        self.epoch, self._enlarged = object(), (0, None)
        self._destroy_renderer()
        self.renderer = self.renderer if self.is_software else None  # in case no other can be made
        self._make_renderer()
        if not self.is_software:
            self.renderer = self._window_renderer
            sdl2.SDL_SetRenderDrawBlendMode(self.renderer, sdl2.SDL_BLENDMODE_BLEND)

    def _sharpened(self, scale: float) -> Any:
        """The texture to show at this scale.

        For a fractional scale this is "sharp bilinear": enlarge by the whole part with nearest-neighbor, then
        filter the rest, so that only the edges of pixels blend.
        """
        multiple = int(scale)
        filtered = sdl2.SDL_ScaleModeLinear if scale != multiple else sdl2.SDL_ScaleModeNearest
        if scale == multiple or multiple < 2:
            sdl2.SDL_SetTextureScaleMode(self._frame, filtered)
            return self._frame
        if self._enlarged[0] != multiple:
            texture = _target(self._window_renderer, self.size[0] * multiple, self.size[1] * multiple)
            sdl2.SDL_SetTextureScaleMode(texture, filtered)
            if self._enlarged[1] is not None:
                sdl2.SDL_DestroyTexture(self._enlarged[1])
            self._enlarged = multiple, texture
        sdl2.SDL_SetTextureScaleMode(self._frame, sdl2.SDL_ScaleModeNearest)
        sdl2.SDL_SetRenderTarget(self._window_renderer, self._enlarged[1])
        sdl2.SDL_RenderCopy(self._window_renderer, self._frame, None, None)
        return self._enlarged[1]

    def _open(self) -> Any:
        self._owned.callback(self._destroy_renderer)
        self._make_renderer()
        info = sdl2.SDL_RendererInfo()
        sdl2.SDL_GetRendererInfo(self._window_renderer, byref(info))
        return super()._open() if info.flags & sdl2.SDL_RENDERER_SOFTWARE else self._window_renderer

    def _make_renderer(self) -> None:
        sdl2.SDL_SetHint(sdl2.SDL_HINT_RENDER_BATCHING, b"1")  # SDL turns batching off if a driver is named
        flags = sdl2.SDL_RENDERER_PRESENTVSYNC | sdl2.SDL_RENDERER_TARGETTEXTURE
        renderer = checked(sdl2.SDL_CreateRenderer(self._window.handle, -1, flags), "draw in a window")
        self._window_renderer = renderer
        self._frame = _target(renderer, *self.size)
        checked(sdl2.SDL_SetRenderTarget(renderer, self._frame), "draw on a texture")

    def _destroy_renderer(self) -> None:
        renderer, self._window_renderer = self._window_renderer, None
        if renderer is not None:
            sdl2.SDL_DestroyRenderer(renderer)


def _target(renderer: Any, width: int, height: int) -> Any:
    access = sdl2.SDL_TEXTUREACCESS_TARGET
    texture = sdl2.SDL_CreateTexture(renderer, sdl2.SDL_PIXELFORMAT_RGB888, access, width, height)
    return checked(texture, f"make a frame of size {(width, height)}")

"""Pixels on their way to the renderer: sent when first seen, and freed when nothing wants them."""

from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from pyengine._core.errors import BadValueError
from pyengine._core.quads import Picture
from pyengine.components.sprite import Sprite
from pyengine.resources.media import Image, Pixels
from pyengine.sdl.errors import DisplayError, checked
from pyengine.sdl.library import sdl2
from pyengine.sdl.screen import Screen


class Page:
    """RGBA pixels, and the texture that holds them once they have been drawn."""

    def __init__(self, pixels: Pixels, unwanted: list[Any]) -> None:
        self.pixels = pixels
        self.texture: Any = None
        self._unwanted = unwanted

    @cached_property
    def transposed(self) -> "Page":
        """The same with rows for columns."""
        width, height = self.pixels.width, self.pixels.height
        dots = memoryview(self.pixels.data).cast("I")
        data = b"".join(dots[x::width].tobytes() for x in range(width))
        return Page(Pixels(height, width, data), self._unwanted)

    def __del__(self) -> None:
        # Not destroyed here, since this may run on any thread, or after the renderer has gone.
        if self.texture is not None:
            self._unwanted.append(self.texture)


class Textures:
    """The pages of one screen."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._unwanted: list[Any] = []
        self._by_image: WeakKeyDictionary[Image, Picture] = WeakKeyDictionary()
        # Images of one file share their pixels, and so a page, which keeps those pixels and their id alive.
        self._by_pixels: WeakValueDictionary[int, Picture] = WeakValueDictionary()
        self.blank = Picture(None, 0, 0, 0, 0)

    def picture_of(self, sprite: Sprite) -> Picture | None:
        """None while its image is loading."""
        image = sprite.image
        if image is None:
            return self.blank
        picture = self._by_image.get(image)
        if picture is None and image.ready:
            pixels = image.value
            picture = self._by_pixels.get(id(pixels))
            if picture is None:
                width, height = pixels.width, pixels.height
                picture = Picture(self.page(pixels, repr(image)), width, height, width / 2, height / 2)
            self._by_image[image] = self._by_pixels[id(pixels)] = picture
        return picture

    def check_size(self, width: int, height: int, title: str) -> None:
        """Raise if no texture can be this large."""
        if max(width, height) > self._screen.largest_texture:
            raise DisplayError(
                f"{title} is {width} x {height} pixels, but this renderer takes at most "
                f"{self._screen.largest_texture} a side; make it smaller, or split it"
            )

    def page(self, pixels: Pixels, title: str) -> Page:
        """A page for these pixels. `title` names them in an error."""
        self.check_size(pixels.width, pixels.height, title)
        if not isinstance(pixels.data, bytes) or len(pixels.data) != 4 * pixels.width * pixels.height:
            raise BadValueError(f"the data of {title} must be bytes, four for each pixel")
        return Page(pixels, self._unwanted)

    def texture_of(self, page: Page) -> Any:
        """Its texture, made now if it has none."""
        if page.texture is None:
            pixels = page.pixels
            texture = sdl2.SDL_CreateTexture(
                self._screen.renderer,
                sdl2.SDL_PIXELFORMAT_RGBA32,
                sdl2.SDL_TEXTUREACCESS_STATIC,
                pixels.width,
                pixels.height,
            )
            page.texture = checked(texture, f"make a texture of {pixels.width} x {pixels.height} pixels")
            checked(sdl2.SDL_UpdateTexture(texture, None, pixels.data, 4 * pixels.width), "fill a texture")
            sdl2.SDL_SetTextureBlendMode(texture, sdl2.SDL_BLENDMODE_BLEND)
            sdl2.SDL_SetTextureScaleMode(texture, sdl2.SDL_ScaleModeNearest)
        return page.texture

    def sweep(self) -> None:
        """Destroy the textures of the pages that have gone."""
        while self._unwanted:
            sdl2.SDL_DestroyTexture(self._unwanted.pop())

"""Encoding a frame as an image file's content.

In memory, since SDL's own file writers do not report every failed write.
"""

from ctypes import create_string_buffer, string_at

from pyengine.backends.sdl.errors import checked
from pyengine.backends.sdl.library import sdl2, sdlimage

_ENCODERS = {
    ".png": lambda surface, stream: sdlimage.IMG_SavePNG_RW(surface, stream, 0),
    ".bmp": lambda surface, stream: sdl2.SDL_SaveBMP_RW(surface, stream, 0),
    ".jpg": lambda surface, stream: sdlimage.IMG_SaveJPG_RW(surface, stream, 0, 95),
    ".jpeg": lambda surface, stream: sdlimage.IMG_SaveJPG_RW(surface, stream, 0, 95),
}


def encode_screenshot(pixels: bytes, width: int, height: int, suffix: str) -> bytes:
    """Rows of three bytes a pixel, in the format that a file's suffix names."""
    action = "encode the screenshot"
    # Room for noise in any format, with JPEG's padding to whole blocks.
    room = create_string_buffer(4 * (width + 16) * (height + 16) + 4096)
    surface = sdl2.SDL_CreateRGBSurfaceWithFormatFrom(
        pixels, width, height, 24, width * 3, sdl2.SDL_PIXELFORMAT_RGB24
    )
    checked(surface, action)
    try:
        stream = checked(sdl2.SDL_RWFromMem(room, len(room)), action)
        try:
            checked(_ENCODERS[suffix.lower()](surface, stream), action)
            return string_at(room, sdl2.SDL_RWtell(stream))
        finally:
            sdl2.SDL_RWclose(stream)
    finally:
        sdl2.SDL_FreeSurface(surface)

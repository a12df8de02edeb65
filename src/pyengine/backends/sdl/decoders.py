"""Turning the bytes of image and sound files into pixels and samples. Runs on worker threads."""

import ctypes
from typing import Any

from pyengine.backends.sdl.library import sdl2, sdlimage
from pyengine.resources.media import Pixels
from pyengine.resources.resource import UnusableFile
from pyengine.resources.sizes import check_pixels
from pyengine.resources.sound_files import SoundReader

# Initialise now: otherwise SDL_image would do so on first use, perhaps on several threads at once.
sdlimage.IMG_Init(
    sdlimage.IMG_INIT_PNG | sdlimage.IMG_INIT_JPG | sdlimage.IMG_INIT_WEBP | sdlimage.IMG_INIT_TIF
)


def decode_image(data: bytes) -> Pixels:
    """The format is told by the content."""
    sdl2.SDL_ClearError()
    surface = sdlimage.IMG_Load_RW(_stream(data), 1)
    if not surface:
        raise _unusable("image", "PNG")
    try:
        # For formats whose header `image_size` cannot read.
        check_pixels(surface.contents.w, surface.contents.h)
        converted = sdl2.SDL_ConvertSurfaceFormat(surface, sdl2.SDL_PIXELFORMAT_RGBA32, 0)
        if not converted:
            raise _unusable("image", "PNG")
    finally:
        sdl2.SDL_FreeSurface(surface)
    try:
        rgba = converted.contents  # at four bytes a pixel, rows have no padding
        return Pixels(rgba.w, rgba.h, ctypes.string_at(rgba.pixels, rgba.pitch * rgba.h))
    finally:
        sdl2.SDL_FreeSurface(converted)


def open_sound(data: bytes) -> SoundReader:
    """Its decoders are imported only by a game that has sounds."""
    from pyengine.backends.sdl.sound_readers import open_reader

    return open_reader(data)


def _stream(data: bytes) -> Any:
    return sdl2.SDL_RWFromConstMem(data, len(data))


def _last_error() -> str:
    return str(sdl2.SDL_GetError().decode(errors="replace")) or "no reason given"


def _unusable(kind: str, formats: str) -> UnusableFile:
    return UnusableFile(
        f"the file is damaged, or is no {kind} that SDL reads ({_last_error()}); export it again as {formats}"
    )

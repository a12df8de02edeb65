"""Saving a frame as an image file."""

import os
from pathlib import Path

from pyengine.backends.sdl.errors import checked
from pyengine.backends.sdl.library import sdl2, sdlimage
from pyengine.backends.sdl.screen import Screen

_WRITERS = {
    ".png": sdlimage.IMG_SavePNG,
    ".bmp": sdl2.SDL_SaveBMP,
    ".jpg": lambda surface, file: sdlimage.IMG_SaveJPG(surface, file, 95),
    ".jpeg": lambda surface, file: sdlimage.IMG_SaveJPG(surface, file, 95),
}


def save_screenshot(screen: Screen, file: Path) -> None:
    """Write what has been drawn, in the format that the file's suffix names."""
    pixels = screen.read()
    width, height = screen.size
    action = f"save the screenshot '{file}'"
    surface = sdl2.SDL_CreateRGBSurfaceWithFormatFrom(
        pixels, width, height, 24, width * 3, sdl2.SDL_PIXELFORMAT_RGB24
    )
    checked(surface, action)
    try:
        checked(_WRITERS[file.suffix.lower()](surface, os.fsencode(file)), action)
    finally:
        sdl2.SDL_FreeSurface(surface)

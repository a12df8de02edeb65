"""Turning the bytes of image and sound files into pixels and samples. Runs on worker threads."""

import contextlib
import ctypes
import math
from collections.abc import Iterator
from typing import Any

from pyengine.backends.sdl.library import sdl2, sdlimage, sdlmixer, subsystem_lock
from pyengine.resources.media import Pixels, Samples
from pyengine.resources.resource import UnusableFile
from pyengine.resources.sizes import check_pixels, check_seconds

RATE = 44100
CHANNELS = 2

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


def decode_sound(data: bytes) -> Samples:
    """Decode a whole sound file. Needs no audio device."""
    with subsystem_lock, _mixer() as (rate, channels):
        check_seconds(_stated_seconds(data) or 0.0)
        sdl2.SDL_ClearError()
        chunk = sdlmixer.Mix_LoadWAV_RW(_stream(data), 1)
        if not chunk:
            raise _unusable("sound", "WAV or Ogg Vorbis")
        try:
            return Samples(rate, channels, ctypes.string_at(chunk.contents.abuf, chunk.contents.alen))
        finally:
            sdlmixer.Mix_FreeChunk(chunk)


def measure_music(data: bytes) -> float:
    """The music's length in seconds, or infinity if the format does not say. Needs no audio device."""
    with subsystem_lock, _mixer():
        sdl2.SDL_ClearError()
        duration = _stated_seconds(data)
        if duration is None:
            raise _unusable("music", "Ogg Vorbis")
    if duration == 0:  # SDL would loop on it for ever
        raise UnusableFile("the music has no length; export it again")
    return duration if duration > 0 else math.inf


def _stated_seconds(data: bytes) -> float | None:
    """The duration, without decoding. Negative if the format does not say; None if SDL cannot stream it."""
    music = sdlmixer.Mix_LoadMUS_RW(_stream(data), 1)
    if not music:
        return None
    try:
        return float(sdlmixer.Mix_MusicDuration(music))
    finally:
        sdlmixer.Mix_FreeMusic(music)


@contextlib.contextmanager
def _mixer() -> Iterator[tuple[int, int]]:
    """SDL_mixer decodes only while open, so open it on the dummy driver if it is closed."""
    rate, channels = ctypes.c_int(), ctypes.c_int()
    if sdlmixer.Mix_QuerySpec(ctypes.byref(rate), None, ctypes.byref(channels)):
        yield rate.value, channels.value
        return
    with _hint(b"SDL_AUDIODRIVER", b"dummy"), _hint(b"SDL_NO_SIGNAL_HANDLERS", b"1"):
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_AUDIO):
            raise UnusableFile(f"SDL cannot decode sounds here ({_last_error()})")
    try:
        if sdlmixer.Mix_OpenAudioDevice(RATE, sdl2.AUDIO_S16SYS, CHANNELS, 256, None, 0):
            raise UnusableFile(f"SDL cannot decode sounds here ({_last_error()})")
        try:
            yield RATE, CHANNELS
        finally:
            sdlmixer.Mix_CloseAudio()
    finally:
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)


@contextlib.contextmanager
def _hint(name: bytes, value: bytes) -> Iterator[None]:
    before = sdl2.SDL_GetHint(name)
    sdl2.SDL_SetHintWithPriority(name, value, sdl2.SDL_HINT_OVERRIDE)
    try:
        yield
    finally:
        sdl2.SDL_ResetHint(name)
        if before is not None:
            sdl2.SDL_SetHint(name, before)


def _stream(data: bytes) -> Any:
    return sdl2.SDL_RWFromConstMem(data, len(data))


def _last_error() -> str:
    return str(sdl2.SDL_GetError().decode(errors="replace")) or "no reason given"


def _unusable(kind: str, formats: str) -> UnusableFile:
    return UnusableFile(
        f"the file is damaged, or is no {kind} that SDL reads ({_last_error()}); export it again as {formats}"
    )

"""The audio device: each frame, SDL's mixer is made to match what the worlds say is playing.

`WindowPlatform` calls `Speakers.update` once a frame. The worlds own the state of playback, and what the
device does never changes a game. When sounds outnumber the channels, a new one steals the quietest channel.
"""

from __future__ import annotations

import atexit
import ctypes
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any
from weakref import WeakSet

from pyengine.audio.voice import Voice
from pyengine.backends.sdl.decoders import CHANNELS, RATE
from pyengine.backends.sdl.errors import last_error
from pyengine.backends.sdl.library import sdl2, sdlmixer, subsystem_lock
from pyengine.resources.media import Music, Samples, Sound
from pyengine.world.world import World

_VOICES = 32  # mixer channels for one game
_BUFFER = 512  # samples: 12 ms
_LATE = 0.25  # seconds; a sound first noticed later than this starts part way through
_LOCK_TIMEOUT = 0.002  # seconds that a frame waits for the SDL lock, which a decoding worker may hold
_ALSA = "libasound.so.2"  # a constant, or PyInstaller would see the name and ship this system's copy

# SDL has one mixer for the process. Each open output has a block of its channels.
_blocks: dict[int, Speakers] = {}


@dataclass
class _Channel:
    number: int
    chunk: Any
    samples: Samples  # kept alive, since the chunk points into this buffer
    world: World
    levels: tuple[float, float] = (-1.0, -1.0)
    waiting: bool = False


class Speakers:
    """One game's audio output. The device is opened when the game first loads a sound."""

    _streaming: Speakers | None = None  # the mixer has one stream of music

    def __init__(self) -> None:
        self._block: int | None = None
        self._silent = False
        self._channels: dict[Voice, _Channel] = {}
        self._done: WeakSet[Voice] = WeakSet()  # voices that must not start again
        self._awaited: WeakSet[Voice] = WeakSet()  # voices delayed by loading, which start from the beginning
        self._worlds: Sequence[World] = ()  # as of the last frame
        self._track: Voice | None = None
        self._stream: Any = None

    def update(self, worlds: Sequence[World]) -> None:
        """Play a stack of worlds, the top one last."""
        if self._silent:
            return
        if self._block is None and not any(map(self._has_sounds, (*self._worlds, *worlds))):
            self._worlds = worlds
            return
        if not subsystem_lock.acquire(timeout=_LOCK_TIMEOUT):
            return
        try:
            if self._block is not None or self._open():
                self._drop_ended(worlds)
                self._play_sounds(worlds)
                self._play_music(worlds[-1])
        finally:
            subsystem_lock.release()

    def close(self) -> None:
        """Stop all sound, and close the device."""
        self._silent = True
        if self._block is not None:
            with subsystem_lock:
                for voice in list(self._channels):
                    self._halt(voice)
                self._halt_music()
                sdlmixer.Mix_CloseAudio()
                sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)
            del _blocks[self._block]
            self._block = None
            atexit.unregister(self.close)

    def _has_sounds(self, world: World) -> bool:
        audio = world.audio
        return bool(audio._voices or audio._groups.tracks or world._resources.cache.has((Sound, Music)))

    def _open(self) -> bool:
        with _quiet_alsa():
            if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_AUDIO):
                return self._give_up(last_error())
            if sdlmixer.Mix_OpenAudioDevice(RATE, sdl2.AUDIO_S16SYS, CHANNELS, _BUFFER, None, 0):
                reason = last_error()
                sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)
                return self._give_up(reason)
        self._block = next(block for block in count() if block not in _blocks)
        _blocks[self._block] = self
        sdlmixer.Mix_AllocateChannels(_VOICES * (max(_blocks) + 1))
        atexit.register(self.close)  # or SDL's thread would go on reading samples that Python has freed
        return True

    def _give_up(self, reason: str) -> bool:
        self._silent = True
        _warn(f"there is no audio device ({reason}), so the game is silent")
        return False

    def _drop_ended(self, worlds: Sequence[World]) -> None:
        for voice, channel in list(self._channels.items()):
            abandoned = (voice._loop or channel.waiting) and channel.world not in worlds
            if abandoned or voice._stopped() or not sdlmixer.Mix_Playing(channel.number):
                self._halt(voice)

    def _play_sounds(self, worlds: Sequence[World]) -> None:
        wanted: list[tuple[Voice, World, tuple[float, float]]] = []
        # Include worlds that were just popped, so that the click that closed a menu is heard.
        heard, self._worlds = dict.fromkeys((*self._worlds, *worlds)), worlds
        for world in heard:
            world.audio._tidy()
            ears = world.audio._ears()
            # Include voices that have ended in game time but are still audible.
            own = (voice for voice, channel in self._channels.items() if channel.world is world)
            for voice in dict.fromkeys((*own, *world.audio._voices)):
                channel = self._channels.get(voice)
                waits = _waits(voice, world, covered=world is not worlds[-1])
                if channel is not None:
                    _set_waiting(channel, waits and world in worlds)
                    _set_levels(channel, voice._levels(ears))
                elif voice._decoded() is None:
                    self._awaited.add(voice)
                elif not waits and voice not in self._done:
                    wanted.append((voice, world, voice._levels(ears)))
        for voice, world, levels in sorted(wanted, key=lambda item: -max(item[2])):
            if (number := self._channel_for(voice, max(levels))) is not None:
                self._begin(voice, world, number, levels)
            elif not voice._loop:
                self._done.add(voice)

    def _channel_for(self, voice: Voice, loudness: float) -> int | None:
        """A free channel, or one stolen from the quietest sound. None if this voice is too quiet."""
        if len(self._channels) == _VOICES:
            # A loop gives way only to what is clearly louder, or two would take turns for ever.
            def claim(other: Voice) -> float:
                channel = self._channels[other]
                return 0.0 if channel.waiting else max(channel.levels) * (1.5 if other._loop else 1.0)

            weakest = min(self._channels, key=claim)
            if not loudness or loudness < claim(weakest):
                return None
            self._halt(weakest)
        assert self._block is not None
        taken = {channel.number for channel in self._channels.values()}
        return next(number for number in count(_VOICES * self._block) if number not in taken)

    def _begin(self, voice: Voice, world: World, number: int, levels: tuple[float, float]) -> None:
        samples: Samples = voice._decoded()
        late = not voice._loop and voice._time() > _LATE and voice not in self._awaited
        skipped = 2 * CHANNELS * int(voice._time() * RATE) if late else 0
        address = ctypes.cast(ctypes.c_char_p(samples.data), ctypes.c_void_p).value or 0
        start = ctypes.cast(address + skipped, ctypes.POINTER(ctypes.c_uint8))
        size = len(samples.data) - skipped
        if size <= 0 or not (chunk := sdlmixer.Mix_QuickLoad_RAW(start, size)):
            self._done.add(voice)
            return
        channel = self._channels[voice] = _Channel(number, chunk, samples, world)
        _set_levels(channel, levels)
        sdlmixer.Mix_PlayChannelTimed(number, chunk, -1 if voice._loop else 0, -1)

    def _halt(self, voice: Voice) -> None:
        channel = self._channels.pop(voice)
        sdlmixer.Mix_HaltChannel(channel.number)
        sdlmixer.Mix_FreeChunk(channel.chunk)
        if not voice._loop:
            self._done.add(voice)

    def _play_music(self, world: World) -> None:
        tracks = world.audio._groups.tracks
        track = next((track for track in tracks if not track._stopped() and track._time() >= 0), None)
        if track is not self._track:
            self._halt_music()
        if track is None or track._decoded() is None or (self._track is None and not track.playing):
            return
        if Speakers._streaming not in (None, self):
            return
        sdlmixer.Mix_VolumeMusic(round(track._levels((0.0, 0.0, 0.0))[0] * sdlmixer.MIX_MAX_VOLUME))
        if self._track is None and not track.paused:
            data = track._decoded().data
            Speakers._streaming, self._track = self, track
            self._stream = sdlmixer.Mix_LoadMUS_RW(sdl2.SDL_RWFromConstMem(data, len(data)), 1)
            if not self._stream or sdlmixer.Mix_PlayMusic(self._stream, -1 if track._loop else 0):
                _warn(f"cannot play {track._source!r} ({last_error()})")
        (sdlmixer.Mix_PauseMusic if track.paused else sdlmixer.Mix_ResumeMusic)()

    def _halt_music(self) -> None:
        if self._track is not None:
            sdlmixer.Mix_HaltMusic()
            if self._stream:
                sdlmixer.Mix_FreeMusic(self._stream)
            Speakers._streaming = self._track = self._stream = None


@contextmanager
def _quiet_alsa() -> Iterator[None]:
    """With no sound card, ALSA would print eight lines of its own before the one warning."""
    try:
        set_handler = ctypes.CDLL(_ALSA).snd_lib_error_set_local  # for this thread
    except (OSError, AttributeError):
        yield
        return
    set_handler.argtypes, set_handler.restype = [ctypes.c_void_p], ctypes.c_void_p
    ignore = ctypes.CFUNCTYPE(None)(lambda: None)
    before = set_handler(ignore)
    try:
        yield
    finally:
        set_handler(before)


def _warn(message: str) -> None:
    warnings.warn_explicit(message, RuntimeWarning, "pyengine", 0)  # no source line is at fault


def _waits(voice: Voice, world: World, *, covered: bool) -> bool:
    frozen = covered or (world.paused and not voice._ignores_pause)
    # A sound started in the tick that paused its world, such as a button's click, plays to its end.
    return voice.paused or (frozen and (voice._loop or voice._time() > 0))


def _set_waiting(channel: _Channel, waiting: bool) -> None:
    if waiting != channel.waiting:
        channel.waiting = waiting
        (sdlmixer.Mix_Pause if waiting else sdlmixer.Mix_Resume)(channel.number)


def _set_levels(channel: _Channel, levels: tuple[float, float]) -> None:
    if levels != channel.levels:
        channel.levels = levels
        loudest = max(levels)
        sdlmixer.Mix_Volume(channel.number, round(loudest * sdlmixer.MIX_MAX_VOLUME))
        if loudest:
            sdlmixer.Mix_SetPanning(channel.number, *(round(255 * level / loudest) for level in levels))

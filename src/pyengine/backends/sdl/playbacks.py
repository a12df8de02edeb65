"""SDL's `Output`. The core's mixer plays a sound from memory, and music through a ring buffer."""

from __future__ import annotations

import threading
from contextlib import closing
from typing import NamedTuple

from pyengine._core.audio.mixer import Playback
from pyengine.backends.sdl.audio_device import RATE, AudioDevice
from pyengine.backends.sdl.decoders import open_sound
from pyengine.backends.speakers import Part
from pyengine.resources.media import Samples, Track
from pyengine.resources.sound_files import FRAME, Loop

_AHEAD = 6  # seconds of music that are kept decoded, which outlasts a long stall of Python's threads
_SMALLEST_RING = 1 << 17  # frames
_CHUNK = 1 << 14  # frames that are decoded at a time
_NAP = 0.05  # seconds between looks at a full ring buffer


class MixerOutput:
    """One game's use of the process's audio device."""

    def __init__(self) -> None:
        self._device = AudioDevice.acquire()

    def poll(self) -> bool:
        return self._device.poll()

    def start(self, parts: list[Part]) -> _Playing:
        started = [_start_part(*part) for part in parts]
        for part in started:
            self._device.mixer.add(part.playback)
        return _Playing(started)

    def commit(self) -> None:
        self._device.mixer.commit()

    def release(self) -> None:
        self._device.release()


class _Playing:
    def __init__(self, parts: list[_Started]) -> None:
        self._parts = parts

    @property
    def ended(self) -> bool:
        return all(part.playback.ended for part in self._parts)

    def control(self, left: float, right: float, pitch: float, paused: bool) -> None:
        for part in self._parts:
            part.playback.control(left, right, pitch * part.step, paused)

    def stop(self, *, wait: bool) -> None:
        for part in self._parts:
            part.playback.stop()
            if part.stream is not None:
                part.stream.close(wait=wait)


class _Started(NamedTuple):
    """One file of a voice, in the mixer."""

    playback: Playback
    step: float  # its frames for each of the device's
    stream: Stream | None


def _start_part(value: Samples | Track, seconds: float, loop: Loop | None) -> _Started:
    fades_in = seconds > 0 and loop is not None  # as when a loop comes back into earshot
    if isinstance(value, Track):
        stream = Stream(value.data, seconds, loop, fades_in)
        return _Started(stream.playback, stream.rate / RATE, stream)
    rate = value._frame_rate
    playback = Playback(value._frames, round(seconds * rate), *_frames(loop, rate), fades_in=fades_in)
    return _Started(playback, rate / RATE, None)


def _frames(loop: Loop | None, rate: int) -> tuple[int, int]:
    """Its start and end, or two zeros."""
    start, end = (0, 0) if loop is None else (round(loop.start * rate), round(loop.end * rate))
    return start if start < end else 0, end


class Stream:
    """A thread that decodes music, and unrolls its loop, ahead of the mixer."""

    def __init__(self, data: bytes, seconds: float, loop: Loop | None, fades_in: bool) -> None:
        self._reader = open_sound(data)
        self.rate = self._reader.rate
        self._start, self._end = _frames(loop, self.rate)
        capacity = _SMALLEST_RING + _AHEAD * self.rate
        delay = round(min(seconds, 0) * self.rate, 6)  # a whole number of frames needs no resampling
        self.playback = Playback(None, delay, capacity=capacity, fades_in=fades_in)
        self._at = max(round(seconds * self.rate), 0)
        if self._end and self._at >= self._end:
            self._at = self._start + (self._at - self._start) % (self._end - self._start)
        self._repeated = b""  # the loop, if it is short
        self._is_over, self._closing = False, threading.Event()
        must_seek = self._at > 0
        if not must_seek:
            self._fill(self.rate)  # here, so that it starts on time
        self._thread = threading.Thread(
            target=self._run, args=(must_seek,), name="pyengine-music", daemon=True
        )
        self._thread.start()

    def close(self, *, wait: bool = False) -> None:
        self._closing.set()
        if wait:
            self._thread.join()

    def _run(self, must_seek: bool) -> None:
        with closing(self._reader):
            self._is_over |= must_seek and not self._reader.seek(self._at)
            while not self._is_over and not self._closing.is_set():
                if self.playback.room() >= _CHUNK:
                    self._fill(_CHUNK)
                else:
                    self._closing.wait(_NAP)
        self.playback.finish()

    def _fill(self, frames: int) -> None:
        while frames > 0 and not self._is_over:
            chunk = self._next(min(frames, _CHUNK))
            self.playback.write(chunk)
            frames, self._is_over = frames - len(chunk) // FRAME, not chunk
        if self._is_over:
            self.playback.finish()

    def _next(self, frames: int) -> bytes:
        """Up to that many, or none at the end."""
        if self._repeated:
            offset = FRAME * (self._at - self._start)
            self._at = self._start + (self._at - self._start + frames) % (self._end - self._start)
            return self._repeated[offset : offset + FRAME * frames]
        wanted = min(frames, self._end - self._at) if self._end else frames
        chunk = self._reader.read(wanted) if wanted else b""
        self._at += len(chunk) // FRAME
        if chunk or not self._end or self._at <= self._start or not self._reader.seek(self._start):
            return chunk
        self._end, self._at = self._at, self._start  # a damaged file may have ended early
        length = self._end - self._start
        if length < _CHUNK and len(once := self._reader.read(length)) == FRAME * length:
            self._repeated = once * (2 + _CHUNK // length)  # or it would spend all its time seeking
        return self._next(frames) if length >= _CHUNK or self._repeated else b""

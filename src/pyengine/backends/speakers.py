"""One game's audio output: each frame, a back end's `Output` is made to match what the worlds say is playing.

A platform calls `Speakers.update` once a frame. The worlds own the state of playback, and what the
device does never changes a game. When there are too many voices, a new one steals the quietest one's channel.
"""

from __future__ import annotations

import atexit
import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple, Protocol
from weakref import WeakSet

from pyengine.audio.voice import Ears, Voice
from pyengine.resources.media import Music, Samples, Sound, Track
from pyengine.resources.sound_files import Loop
from pyengine.world.world import World

_VOICES = 64  # that one game has at once, apart from music
_LATE = 0.25  # seconds; a voice first noticed later than this starts part way through


class Part(NamedTuple):
    """One file of a voice."""

    value: Samples | Track
    seconds: float  # how far into it to begin, counting through its loop; if negative, how long to wait
    loop: Loop | None


class Playing(Protocol):
    """A voice, as an output plays it. Changes are heard after the output's next `commit`."""

    @property
    def ended(self) -> bool:
        """Whether all of its parts have been played."""

    def control(self, left: float, right: float, pitch: float, paused: bool) -> None:
        """Set its gains and its speed, and whether it waits."""

    def stop(self, *, wait: bool) -> None:
        """End it. With `wait`, nothing of it is left running."""


class Output(Protocol):
    """A back end's audio device."""

    def poll(self) -> bool:
        """Whether it can play now."""

    def start(self, parts: list[Part]) -> Playing:
        """Begin a voice."""

    def commit(self) -> None:
        """Make all of a frame's changes at once."""

    def release(self) -> None:
        """The game has no more use for it."""


class _Heard(NamedTuple):
    """How a voice is to sound in this frame."""

    left: float
    right: float
    loudness: float  # what it claims a channel with; one that is fading in counts as it will be


@dataclass
class _Channel:
    playing: Playing
    file: str
    loudness: float = 0.0
    waiting: bool = False


class Speakers:
    """The device is opened when the game first loads a sound."""

    def __init__(self, open_output: Callable[[], Output]) -> None:
        self._open_output = open_output
        self._device: Output | None = None
        self._is_closed = False
        self._channels: dict[Voice, _Channel] = {}  # oldest first
        self._done: WeakSet[Voice] = WeakSet()  # voices that must not start again
        self._awaited: dict[Voice, None] = {}  # voices delayed by loading, which start from the beginning

    def update(self, worlds: Sequence[World]) -> None:
        """Play a stack of worlds, the top one last."""
        if self._device is None:
            if self._is_closed or not any(map(_has_sounds, worlds)):
                return
            self._device = self._open_output()
            atexit.register(self.close)  # or SDL's thread would go on reading samples that Python has freed
        for world in worlds:
            world.audio._tidy()
        if self._device.poll():
            self._match(worlds)
            self._device.commit()
        else:  # they are joined part way when it is back
            self._awaited.clear()
            for voice in list(self._channels):
                self._halt(voice)

    def close(self) -> None:
        """Stop all sound, and close the device."""
        self._is_closed = True
        self._awaited.clear()
        if self._device is not None:
            for voice in list(self._channels):
                self._halt(voice, wait=True)
            self._device.commit()
            self._device.release()
            self._device = None
            atexit.unregister(self.close)

    def _match(self, worlds: Sequence[World]) -> None:
        top = worlds[-1].audio
        lists = [top._groups.voices, *(world.audio._voices for world in worlds)]
        ears_of = cache(lambda audio: () if audio is None else audio._ears())
        wanted: list[tuple[Voice, _Heard]] = []
        # The first two include voices that have ended in game time but are still to be heard.
        for voice in dict.fromkeys(chain(self._channels, self._awaited, *lists)):
            channel, audio = self._channels.get(voice), voice._audio
            if voice._is_cut_short() or (channel and channel.playing.ended):
                self._drop(voice)
            elif audio is not None and audio._left_at is not None:
                if channel is None or not (presence := audio._presence()):
                    self._halt(voice)
                else:
                    _control(channel, voice, _heard(voice, ears_of(audio), presence))
            elif channel is not None:
                channel.waiting = voice._waits(covered=audio is not top)
                _control(channel, voice, _heard(voice, ears_of(audio)))
            elif not voice._decoded():
                self._awaited[voice] = None
            elif not (voice in self._done or voice._time() < 0 or voice._waits(covered=audio is not top)):
                wanted.append((voice, _heard(voice, ears_of(audio))))
        self._admit(wanted)

    def _admit(self, wanted: list[tuple[Voice, _Heard]]) -> None:
        """Begin those that there is room for. A loop that is left out tries again in the next frame."""
        refused: set[object] = set()  # what shuts out one voice shuts out the quieter ones of its kind
        for voice, heard in sorted(wanted, key=lambda item: -item[1].loudness):
            kind = voice._source._shared_load, voice._limit, voice._group
            if kind not in refused and self._make_room(voice, heard.loudness):
                self._begin(voice, heard)
            else:
                refused.add(kind)
                if not voice._loop:
                    self._drop(voice)
            self._awaited.pop(voice, None)

    def _make_room(self, voice: Voice, loudness: float) -> bool:
        """Halt the quietest voices if there are too many. False if this one is quieter still."""
        if isinstance(voice._source, Music):
            return True
        file = str(voice._source.path)

        def claim(other: Voice) -> float:
            # A loop gives way only to what is clearly louder, or two would take turns for ever.
            return self._channels[other].loudness * (1.5 if other._loop else 1.0)

        sounding = [other for other, channel in self._channels.items() if not channel.waiting]
        rivals, most = [other for other in sounding if self._channels[other].file == file], voice._limit
        if len(rivals) < most:
            rivals = [other for other in sounding if other._group != "music"]
            most = math.inf if voice._group == "music" else _VOICES
        if len(rivals) < most:
            return True
        weakest = sorted(rivals, key=claim)[: len(rivals) + 1 - int(most)]
        if not loudness or loudness < claim(weakest[-1]):
            return False
        for other in weakest:
            (self._halt if other._loop else self._drop)(other)
        return True

    def _begin(self, voice: Voice, heard: _Heard) -> None:
        assert self._device is not None
        is_late = voice._time() > _LATE and voice not in self._awaited
        seconds = voice._position(voice._time()) if is_late else 0.0
        *intros, value = voice._decoded()
        parts = []
        for intro in intros:
            if seconds < intro.duration:
                parts.append(Part(intro, seconds, None))
            seconds -= intro.duration
        if voice._loop or seconds < value.duration:
            parts.append(Part(value, seconds, _loop_of(voice, value)))
        channel = self._channels[voice] = _Channel(self._device.start(parts), str(voice._source.path))
        _control(channel, voice, heard)

    def _halt(self, voice: Voice, *, wait: bool = False) -> None:
        self._awaited.pop(voice, None)
        if (channel := self._channels.pop(voice, None)) is not None:
            channel.playing.stop(wait=wait)

    def _drop(self, voice: Voice) -> None:
        """Halt it for good."""
        self._halt(voice)
        self._done.add(voice)


def _has_sounds(world: World) -> bool:
    audio = world.audio
    is_playing = bool(audio._voices or audio._groups.voices)
    return is_playing or world._resources.cache.has((Sound, Music))


def _heard(voice: Voice, ears: Ears, presence: float = 1.0) -> _Heard:
    left, right = voice._steady_levels(ears)
    envelope = voice._envelope.at(voice._time()) * presence
    return _Heard(left * envelope, right * envelope, max(left, right) * max(envelope, voice._envelope.target))


def _control(channel: _Channel, voice: Voice, heard: _Heard) -> None:
    channel.loudness = heard.loudness
    left, right = max(heard.left, 0.0), max(heard.right, 0.0)  # a fade's last step can round below zero
    channel.playing.control(left, right, voice._pitch, channel.waiting)


def _loop_of(voice: Voice, value: Samples | Track) -> Loop | None:
    if not voice._loop:
        return None
    if voice._loop_start is None:
        return value._loop or Loop(0.0, value.duration)
    if voice._loop_start < value.duration:
        return Loop(voice._loop_start, value.duration)
    message = f"loop_start={voice._loop_start:g} is past the end of {voice._source!r}; give it in seconds"
    warnings.warn_explicit(message, RuntimeWarning, "pyengine", 0)  # no source line is at fault
    return Loop(0.0, value.duration)

"""One playing of a sound or a piece of music."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from pyengine._core.ecs.entity import Entity
from pyengine.audio.ramp import Ramp
from pyengine.resources.media import Music, Sound
from pyengine.values.points import Point
from pyengine.values.ranges import number

if TYPE_CHECKING:
    from pyengine.audio.audio import Audio
    from pyengine.audio.groups import VolumeGroups

Place: TypeAlias = Entity | Point
Ears: TypeAlias = Sequence[tuple[float, float, float]]  # the x, y and rotation of each listener

LOWEST_PITCH, HIGHEST_PITCH = 0.1, 10
_ROUNDING = 1e-9  # seconds
_LINGER = 0.25  # seconds that an ended voice is kept, since a device looks only once a frame


class Voice:
    """What `world.audio.play` returns. It keeps time by the ticks, not by the device."""

    def __init__(self, groups: VolumeGroups, source: Sound | Music, group: str, loop: bool) -> None:
        self._groups = groups
        self._audio: Audio | None = None  # its world's; None if it belongs to the whole stack, as music does
        self._source = source
        self._intro: Music | None = None
        self._group = group
        self._loop = loop
        self._loop_start: float | None = None  # in place of the file's own
        self._limit = math.inf
        self._clock: Callable[[], float] = groups.now
        self._start = groups.now()
        self._paused_at: float | None = None
        self._stop_at = math.inf  # by its own time, as are the ramps
        self._volume = Ramp(1.0)
        self._envelope = Ramp(1.0)  # fading in and out, which leaves the volume free to change
        self._pan = 0.0
        self._pitch = 1.0
        self._pitched = (0.0, 0.0)  # its time and its position when the pitch last changed
        self._entity: Entity | None = None
        self._place: tuple[float, float] | None = None
        self._reach: float | None = None
        self._last_ears: Ears = ()  # of the world that it has outlasted
        self._ignores_pause = False

    @property
    def playing(self) -> bool:
        """True until it has run its length or been stopped, even while it is paused or loading."""
        if self._is_cut_short() or self._is_left_behind():
            return False
        return self._time() < self._length() - _ROUNDING

    @property
    def seconds(self) -> float:
        """How long it has played, over all its loops."""
        return max(min(self._time(), self._stop_at, self._length()), 0.0)

    @property
    def volume(self) -> float:
        """From 0 to 1. Setting it ends a `fade`."""
        return self._volume.at(self._time())

    @volume.setter
    def volume(self, volume: float) -> None:
        self.fade(volume, 0.0)

    @property
    def pan(self) -> float:
        """From -1, all left, to 1, all right. It adds to that of a position."""
        return self._pan

    @pan.setter
    def pan(self, pan: float) -> None:
        self._pan = number("pan", pan, -1, 1)

    @property
    def pitch(self) -> float:
        """Its speed, from 0.1 to 10. At 2 it is an octave higher, and lasts half as long."""
        return self._pitch

    @pitch.setter
    def pitch(self, pitch: float) -> None:
        pitch = number("pitch", pitch, LOWEST_PITCH, HIGHEST_PITCH)
        self._pitched = self.seconds, self._position(self.seconds)
        self._pitch = pitch

    @property
    def paused(self) -> bool:
        """While True, it waits where it is."""
        return self._paused_at is not None

    @paused.setter
    def paused(self, paused: bool) -> None:
        time = self._time()
        self._start = self._clock() - time
        self._paused_at = time if paused else None

    @property
    def levels(self) -> tuple[float, float]:
        """How loud it is now on the left and the right, from 0 to 1, with its group, fades and position."""
        if not self.playing or self.paused:
            return 0.0, 0.0
        left, right = self._steady_levels(() if self._audio is None else self._audio._ears())
        envelope = self._envelope.at(self._time())
        return left * envelope, right * envelope

    def fade(self, volume: float, seconds: float) -> None:
        """Change its volume steadily."""
        volume, seconds = number("volume", volume, 0, 1), number("seconds", seconds, 0)
        self._volume = self._volume.towards(volume, self._time(), seconds)

    def stop(self, *, fade: float = 0.0) -> None:
        """End it, now or after fading out for this many seconds. Stopping again can only hasten that."""
        self._fade_out(number("fade", fade, 0))

    def __repr__(self) -> str:
        return f"<Voice of {self._source!r}, {'playing' if self.playing else 'ended'}>"

    def __deepcopy__(self, memo: object) -> Voice:
        return self

    def _fade_out(self, seconds: float, *, equal_power: bool = False) -> None:
        if seconds and self._audio is not None and self._is_left_behind() and not self._audio._rescue(self):
            seconds = 0.0
        time = self._time()
        if self.paused or time < 0:
            seconds = 0.0
        if time + seconds < self._stop_at:
            self._stop_at = time + seconds
            self._envelope = self._envelope.towards(0.0, time, seconds, equal_power=equal_power)

    def _time(self) -> float:
        """Negative for music that waits its turn."""
        return self._clock() - self._start if self._paused_at is None else self._paused_at

    def _keep_time_by(self, clock: Callable[[], float]) -> None:
        self._start += clock() - self._clock()
        self._clock = clock

    def _position(self, time: float) -> float:
        """How many seconds of its files it has got through by then."""
        then, position = self._pitched
        return position + (time - then) * self._pitch

    def _sources(self) -> tuple[Sound | Music, ...]:
        return (self._source,) if self._intro is None else (self._intro, self._source)

    def _decoded(self) -> list[Any]:
        """For the device: its sources' values, or none. Asking `ready` would let components start sooner."""
        loads = [source._shared_load for source in self._sources()]
        values = [load.value for load in loads if load is not None and load.succeeded]
        return values if len(values) == len(loads) else []

    def _length(self) -> float:
        if self._loop or not all(source._seen_ready for source in self._sources()):
            return math.inf
        then, position = self._pitched
        duration: float = sum(source.value.duration for source in self._sources())
        return then + (duration - position) / self._pitch

    def _is_cut_short(self) -> bool:
        """Whether it was stopped, rather than run its length."""
        if self._loop and self._entity is not None and not self._entity.alive:
            self._fade_out(0.0)
        for source in self._sources():
            if source._shared_load is not None and source._shared_load.reported:
                self._fade_out(0.0)
        return self._time() >= self._stop_at - _ROUNDING

    def _is_long_over(self) -> bool:
        return self._time() >= self._length() + _LINGER

    def _is_left_behind(self) -> bool:
        """Whether it is a loop in a world that has left its stack. Pushing the world brings it back."""
        return self._audio is not None and self._audio._left_at is not None

    def _waits(self, *, covered: bool) -> bool:
        """Whether it is paused, by itself or with its world."""
        if self.paused or self._audio is None or self._group == "music":
            return self.paused
        frozen = covered or (self._audio._world.paused and not self._ignores_pause)
        # A sound started in the tick that paused its world, such as a button's click, plays to its end.
        return frozen and (self._loop or self._time() > 0)

    def _locate(self) -> None:
        if self._entity is not None and self._entity.alive:
            place = self._entity.world_transform
            self._place = place.x, place.y

    def _steady_levels(self, ears: Ears) -> tuple[float, float]:
        """Its levels, apart from fading in and out."""
        level = self._volume.at(self._time()) * self._groups.level(self._group)
        self._locate()
        if self._place is None:
            return _panned(level, self._pan)
        half = (self._reach or 1.5 * self._groups.screen_width) / 2
        left = right = 0.0
        for x, y, rotation in ears or self._last_ears:
            dx, dy, angle = self._place[0] - x, self._place[1] - y, math.radians(rotation)
            distance = math.hypot(dx, dy)
            if distance < 2 * half and math.isfinite(angle):
                pan = self._pan + (dx * math.cos(angle) + dy * math.sin(angle)) / half
                heard = _panned(level * min(2 - distance / half, 1.0), min(max(pan, -1.0), 1.0))
                left, right = max(left, heard[0]), max(right, heard[1])
        return left, right


def _panned(level: float, pan: float) -> tuple[float, float]:
    return level * min(1 - pan, 1.0), level * min(1 + pan, 1.0)

"""One playing of a sound or a piece of music."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import ArgumentError
from pyengine.audio.ramp import Ramp
from pyengine.resources.media import Music, Sound
from pyengine.values.points import Point
from pyengine.values.ranges import number

if TYPE_CHECKING:
    from pyengine.audio.audio import Audio

Place: TypeAlias = Entity | Point
Ears: TypeAlias = tuple[float, float, float]  # x, y and rotation

_ROUNDING = 1e-9  # seconds


class Voice:
    """What `world.audio.play` returns. It keeps time by the ticks, not by the device."""

    def __init__(
        self, audio: Audio, source: Sound | Music, clock: Callable[[], float], group: str, loop: bool
    ) -> None:
        self._audio = audio
        self._source = source
        self._clock = clock
        self._group = group
        self._loop = loop
        self._start = clock()
        self._paused_at: float | None = None
        self._stop_at = math.inf  # by its own time, as are the ramps
        self._volume = Ramp(1.0)
        self._envelope = Ramp(1.0)  # fading in and out, which leaves the volume free to change
        self._pan = 0.0
        self._entity: Entity | None = None
        self._place: tuple[float, float] | None = None
        self._reach: float | None = None
        self._ignores_pause = False

    @property
    def playing(self) -> bool:
        """True until it has run its length or been stopped, even while it is paused or loading."""
        return not self._stopped() and self._time() < self._length() - _ROUNDING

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
        """From -1, all left, to 1, all right. It adds to that of a position. Music has none."""
        return self._pan

    @pan.setter
    def pan(self, pan: float) -> None:
        if isinstance(self._source, Music):
            raise ArgumentError("music cannot be panned; play it as a pe.Sound")
        self._pan = number("pan", pan, -1, 1)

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
        return self._levels(self._audio._ears()) if self.playing and not self.paused else (0.0, 0.0)

    def fade(self, volume: float, seconds: float) -> None:
        """Change its volume steadily."""
        volume, seconds = number("volume", volume, 0, 1), number("seconds", seconds, 0)
        self._volume = self._volume.towards(volume, self._time(), seconds)

    def stop(self, *, fade: float = 0.0) -> None:
        """End it, now or after fading out for this many seconds. Stopping again can only hasten that."""
        fade, time = number("fade", fade, 0), self._time()
        if self.paused or time < 0:
            fade = 0.0
        if time + fade < self._stop_at:
            self._stop_at = time + fade
            self._envelope = self._envelope.towards(0.0, time, fade)

    def __repr__(self) -> str:
        return f"<Voice of {self._source!r}, {'playing' if self.playing else 'ended'}>"

    def __deepcopy__(self, memo: object) -> Voice:
        return self

    def _time(self) -> float:
        """Negative for music that waits its turn."""
        return self._clock() - self._start if self._paused_at is None else self._paused_at

    def _decoded(self) -> Any:
        """For the device: the source's value, or None. Asking `ready` would let components start sooner."""
        load = self._source._shared_load
        return load.value if load is not None and load.succeeded else None

    def _length(self) -> float:
        return self._source.value.duration if self._source._seen_ready and not self._loop else math.inf

    def _stopped(self) -> bool:
        """Whether it was cut short, rather than run its length."""
        load = self._source._shared_load
        orphaned = self._loop and self._entity is not None and not self._entity.alive
        if orphaned or (load is not None and load.reported):
            self.stop()
        return self._time() >= self._stop_at - _ROUNDING

    def _locate(self) -> None:
        if self._entity is not None and self._entity.alive:
            place = self._entity.world_transform
            self._place = place.x, place.y

    def _levels(self, ears: Ears) -> tuple[float, float]:
        time = self._time()
        level = self._volume.at(time) * self._envelope.at(time) * self._audio._groups.level(self._group)
        pan = self._pan
        self._locate()
        if self._place is not None:
            half = (self._reach or 1.5 * self._audio._world._screen_size[0]) / 2
            dx, dy, angle = self._place[0] - ears[0], self._place[1] - ears[1], math.radians(ears[2])
            distance = math.hypot(dx, dy)
            if not (distance < 2 * half and math.isfinite(angle)):
                return 0.0, 0.0
            level *= min(2 - distance / half, 1.0)
            pan = min(max(pan + (dx * math.cos(angle) + dy * math.sin(angle)) / half, -1.0), 1.0)
        return level * min(1 - pan, 1.0), level * min(1 + pan, 1.0)

"""Playing, cross-fading and blending a model's clips in step with the ticks.

A tick only advances two numbers, a clock and the progress of a fade, so a pool of these runs in blocks. Each
clip's time and weight follow from those numbers, and are worked out when something needs the pose. Clips are
kept by name, so a model can be replaced or read again at any time.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, field
from numbers import Real
from typing import Any, ClassVar, TypeAlias

from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import CheckedComponent, checked
from pyengine.ecs.fields import sibling
from pyengine.ecs.order import Phase
from pyengine.graphics.animation import AnimationEnded
from pyengine.resources.model_data import ModelClip, ModelData
from pyengine.scene3d.mesh import Mesh
from pyengine.scene3d.names import advise
from pyengine.scene3d.posing import Layer, clips_by_name

_NUDGE = (
    1e-6  # of a clip's duration, which is a 32-bit float, and which many ticks may add up to just short of
)

# A clip's name, its time when the clock was 0, its speed, whether it loops, and its weights before and after
# the fade. Those that were asked for come first, the heaviest leading; those that only fade out follow.
_Track: TypeAlias = tuple[str, float, float, bool, float, float]
_Clips: TypeAlias = Mapping[str, ModelClip]


def _as_name(clip: object) -> str:
    if not isinstance(clip, str):
        raise ArgumentError(f"{clip!r} is not a clip's name; give one of the model's `clips`")
    return clip


def _finite(keyword: str, value: object, least: float = -math.inf) -> float:
    if not isinstance(value, Real):
        raise ArgumentError(f"{keyword} must be a number, not {value!r}")
    if not (math.isfinite(value) and float(value) >= least):
        raise BadValueError(f"{keyword} must be a finite number{', 0 or more' * (least == 0)}, not {value!r}")
    return float(value)


def _within(time: float, duration: float, loop: bool) -> float:
    return time % duration if loop and duration else min(max(time, 0.0), duration)


class Animation3D(CheckedComponent, phase=Phase.LATE):
    """Plays the clips of its entity's `pe.Mesh`: `pe.Animation3D("Walk")`.

    It waits for the model, and then starts on `clip`, or else on the model's first.
    """

    clip: str = checked(_as_name)
    """The name of the one that is playing, or of the heaviest in a blend. Assigning it is `play`."""
    _: KW_ONLY
    loop: bool = checked(bool)
    """Whether the current clip repeats. Each `play` sets it anew."""
    speed: float = 1.0
    """Multiplies the pace of every clip and fade. At 0 or less, it holds still."""

    _mesh: Mesh = sibling()
    _tracks: tuple[_Track, ...] = field(default=(("", 0.0, 1.0, True, 1.0, 1.0),), init=False)
    _clock: float = field(default=0.0, init=False)
    _fade: float = field(default=0.0, init=False)  # how long the fade lasts
    _faded: float = field(default=0.0, init=False)  # how long ago it began
    _is_synced: bool = field(default=False, init=False)
    _started: bool = field(default=False, init=False)
    _waiting: bool = field(default=True, init=False)  # until its first tick with a loaded model
    _ending: bool = field(default=False, init=False)  # the leading clip has an end that is still to come
    _ended: bool = field(default=False, init=False)
    _advanced_in: int = field(default=-2, init=False)  # the last tick in which the clock moved

    __saved__ = be.tests(
        _tracks=be.many(tuple, be.row(be.text, be.number, be.number, be.flag, be.number, be.number))
    )

    _defaults: ClassVar[dict[str, Any]] = {"_clip": "", "_loop": True}

    @classmethod
    def _kept_default(cls, name: str, default: Any) -> tuple[str, Any]:
        if name not in cls._defaults:
            return name, default
        cls._defaults = {**cls._defaults, name: default}
        return "_tracks", ((cls._defaults["_clip"], 0.0, 1.0, cls._defaults["_loop"], 1.0, 1.0),)

    @property
    def _clip(self) -> str:
        return self._tracks[0][0] or next(iter(self._loaded_clips() or ()), "") if self._is_playing() else ""

    @_clip.setter
    def _clip(self, name: str) -> None:
        self.play(name, loop=self._started or self._loop)

    @property
    def _loop(self) -> bool:
        return not self._is_playing() or self._tracks[0][3]

    @_loop.setter
    def _loop(self, loop: bool) -> None:
        if self._is_playing():
            self._retime(self._tracks[0][2], loop)

    @property
    def ended(self) -> bool:
        """Whether a clip that does not loop has played to its end."""
        return self._ended

    @property
    def time(self) -> float:
        """How far the current clip has got, in seconds. Assign it to jump there."""
        return self._time_of(self._tracks[0], self._clips()) if self._is_playing() else 0.0

    @time.setter
    def time(self, time: float) -> None:
        time = _finite("time", time)
        if self._is_playing():
            self._rebase()
            first, *others = self._tracks
            if self._is_synced and first[2]:
                self._tracks = tuple(
                    (track[0], time * track[2] / first[2], *track[2:]) if track[5] else track
                    for track in self._tracks
                )
            else:
                self._tracks = ((first[0], time, *first[2:]), *others)
            self._ended, self._ending = False, not first[3]

    def play(
        self, clip: str, *, fade: float = 0, loop: bool = True, speed: float = 1, restart: bool = False
    ) -> None:
        """Change to this clip, over `fade` seconds. A negative `speed` plays it backward.

        If it is already playing and `restart` is false, it goes on from where it is.
        """
        tracks = self._tracks
        is_alone = bool(tracks) and tracks[0][5] == 1 and (len(tracks) == 1 or not tracks[1][5])
        if restart or not is_alone or tracks[0][0] != clip:
            self._change({_as_name(clip): 1.0}, fade, bool(loop), _finite("speed", speed), restart, False)
        elif tracks[0][2] != speed or tracks[0][3] != loop:
            self._retime(_finite("speed", speed), bool(loop))

    def blend(self, weights: Mapping[str, float], *, fade: float = 0, sync: bool = False) -> None:
        """Loop several clips at once, as in `{"Walk": 0.3, "Run": 0.7}`, and fade out all others.

        With `sync`, they are stretched to one duration and kept in step, as a walk and a run must be.
        """
        if not isinstance(weights, Mapping):
            raise ArgumentError(f"blend() takes weights by clip, as in {{'Walk': 0.5}}, not {weights!r}")
        wanted = {_as_name(name): _finite(f"the weight of {name!r}", weights[name], 0) for name in weights}
        current = {track[0]: track[5] for track in self._tracks if track[5]}
        if current != {name: weight for name, weight in wanted.items() if weight} or not (
            self._loop and self._is_synced == sync and (sync or not current or self._tracks[0][2] == 1)
        ):
            self._change(wanted, fade, True, 1.0, False, bool(sync))

    def start(self) -> None:
        """Check the clips' names, if the model has loaded."""
        self._started = True
        self._check(track[0] for track in self._tracks if track[5])

    def stop(self) -> None:
        """Keep its place, which can still be read once its mesh has gone."""
        self._rebase()
        self._started = False

    def update(self, dt: float) -> None:
        """Move on through the clips and the fade."""
        if self._waiting and not self._begin():
            return
        if self.speed > 0:
            self._clock += self.speed * dt
            self._faded += self.speed * dt
            self._advanced_in = self.world.tick
            if self._ending:
                self._end_if_due()

    def _layers(self, data: ModelData, lag: float = 0.0) -> list[Layer]:
        """What `posing.pieces` needs for this model, as of `lag` seconds ago, which is at most one tick."""
        clips = clips_by_name(data)
        is_moving = lag > 0 and self._advanced_in == self.world.tick - 1 and not self.world.paused
        back = lag * max(self.speed, 0.0) if is_moving else 0.0
        clock, progress, layers = self._clock - back, self._progress(back), []
        for name, time, speed, loop, before, after in self._tracks:
            weight, clip = before + (after - before) * progress, clips.get(name or next(iter(clips), ""))
            if clip is not None and weight > 0:
                layers.append((clip, _within(time + speed * clock, clip.duration, loop), weight))
        return layers

    def _is_playing(self) -> bool:
        return bool(self._tracks) and self._tracks[0][5] > 0

    def _clips(self) -> _Clips | None:
        """None before its first tick, so that how soon a file loads during a setup changes no state."""
        return None if self._waiting else self._loaded_clips()

    def _check(self, names: Iterable[str]) -> None:
        if (clips := self._loaded_clips()) is not None:
            for name in names:
                self._known(name, clips)

    def _loaded_clips(self) -> _Clips | None:
        model = self._mesh.model if self._started else None
        return clips_by_name(model.value) if model is not None and model.ready else None

    def _progress(self, back: float = 0.0) -> float:
        return min(max(self._faded - back, 0.0) / self._fade, 1.0) if self._fade > 0 else 1.0

    def _time_of(self, track: _Track, clips: _Clips | None) -> float:
        time, clip = track[1] + track[2] * self._clock, None if clips is None else clips.get(track[0])
        return time if clip is None else _within(time, clip.duration, track[3])

    def _rebase(self) -> None:
        """Set the clock to 0 without moving any clip, so that their speeds can change."""
        clips = self._clips()
        self._tracks = tuple((track[0], self._time_of(track, clips), *track[2:]) for track in self._tracks)
        self._clock = 0.0

    def _retime(self, speed: float, loop: bool) -> None:
        self._rebase()
        (name, time, _, _, before, after), *others = self._tracks
        self._tracks = ((name, time, speed, loop, before, after), *others)
        self._ended = self._ended and not loop and (speed == 0 or self._is_at_end())
        self._ending = not (loop or self._ended)

    def _is_at_end(self) -> bool:
        clips = self._clips()
        if clips is None or not self._is_playing():
            return False
        name, time, speed = self._tracks[0][:3]
        duration = clips[name].duration if name in clips else 0.0
        time += speed * self._clock
        return time >= duration * (1 - _NUDGE) if speed > 0 else speed < 0 and time <= duration * _NUDGE

    def _end_if_due(self) -> None:
        if self._is_at_end():
            self._ended, self._ending = True, False
            self.send(AnimationEnded(self._tracks[0][0]))

    def _begin(self) -> bool:
        """Check and place what was asked for while the model was loading. False if it still is."""
        if not self._waiting:
            return True
        if self._loaded_clips() is None:
            return False
        asked = [track for track in self._tracks if track[5]]
        self._tracks, self._waiting, self._ending = (), False, False
        if asked:
            _, time, speed, loop = asked[0][:4]
            self._change({track[0]: track[5] for track in asked}, 0, loop, speed, True, self._is_synced)
            if time:
                self.time = time
        return True

    def _known(self, name: str, clips: _Clips) -> str:
        if name in clips or (clips and not name):
            return name if name in clips else next(iter(clips))
        advice = advise(name, clips)
        raise BadValueError(f"{self._mesh.model!r} has no clip{f' {name!r}' * bool(name)} to play; {advice}")

    def _change(
        self, wanted: dict[str, float], fade: float, loop: bool, speed: float, restart: bool, sync: bool
    ) -> None:
        """Fade from the present weights to these."""
        fade, clips = _finite("fade", fade, 0), self._clips()
        self._check(wanted)
        if clips is not None:
            wanted = {self._known(name, clips): weight for name, weight in wanted.items()}
        names = sorted(filter(wanted.__getitem__, wanted), key=wanted.__getitem__, reverse=True)
        if clips is None:
            tracks = [(name, 0.0, speed, loop, wanted[name], wanted[name]) for name in names]
        else:
            leaving, tracks = self._present(clips), []
            for name in names:
                old = next((track for track in leaving if track[0] == name), None)
                if old is None or restart or not (old[5] or (old[3] and loop)):
                    time, weight = clips[name].duration if speed < 0 else 0.0, 0.0
                else:
                    leaving.remove(old)
                    time, weight = old[1], old[4]
                tracks.append((name, time, speed, loop, weight, wanted[name]))
            if sync and tracks:
                tracks = _in_step(tracks, clips)
            tracks += _fading_out(leaving) if fade else ()
        self._tracks, self._clock, self._fade, self._faded = tuple(tracks), 0.0, fade, 0.0
        self._waiting, self._is_synced = clips is None, sync
        self._ended, self._ending = False, not loop

    def _present(self, clips: _Clips) -> list[_Track]:
        """The tracks that still count, each with its time now, and its weight now as that before a fade."""
        progress = self._progress()
        tracks = [
            (track[0], self._time_of(track, clips), track[2], track[3], weight, track[5])
            for track in self._tracks
            for weight in [track[4] + (track[5] - track[4]) * progress]
        ]
        return [track for track in tracks if track[0] in clips and (track[4] or track[5])]


def _in_step(tracks: list[_Track], clips: _Clips) -> list[_Track]:
    """Give the tracks the weighted mean of their durations, and the phase of the one that shows most."""
    mean = sum(clips[track[0]].duration * track[5] for track in tracks) / sum(track[5] for track in tracks)
    if not mean > 0:
        return tracks
    name, time, *_ = max(tracks, key=lambda track: (clips[track[0]].duration > 0, track[4]))
    phase = time / clips[name].duration
    return [
        (name, phase * clips[name].duration, clips[name].duration / mean, loop, before, after)
        for name, _, _, loop, before, after in tracks
    ]


def _fading_out(tracks: list[_Track]) -> list[_Track]:
    """One track for each clip, the heaviest with the weight of all, so that restarts cannot pile up."""
    merged: dict[str, _Track] = {}
    for name, time, speed, loop, weight, _ in sorted(tracks, key=lambda track: track[4]):
        merged[name] = name, time, speed, loop, weight + (merged[name][4] if name in merged else 0.0), 0.0
    return list(merged.values())

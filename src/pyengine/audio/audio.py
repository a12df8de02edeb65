"""A world's sounds, music and volumes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, Never, TypeVar

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import ArgumentError, BadValueError, reject_keywords
from pyengine.audio.groups import MASTER, VolumeGroups, seconds_run
from pyengine.audio.ramp import Ramp
from pyengine.audio.voice import Ears, Place, Voice
from pyengine.resources.media import Music, Sound
from pyengine.values.points import is_point
from pyengine.values.ranges import number

if TYPE_CHECKING:
    from pyengine.world.world import World

_Source = TypeVar("_Source", Sound, Music)

_PLAY_KEYWORDS = ("volume", "loop", "group", "fade", "pan", "at", "reach")
_LINGER = 0.25  # seconds that an ended voice is kept, since a device looks only once a frame
_FEW = 64  # voices


class Audio:
    """`world.audio`. It only keeps account of what plays; a game with a window makes that heard."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._groups = VolumeGroups(world)
        self._voices: list[Voice] = []
        self._tidy_at = _FEW
        self._by_path: dict[str, Sound] = {}
        self._listener: Entity | None = None

    def play(
        self,
        sound: Sound | str | PathLike[str],
        *,
        volume: float = 1.0,
        loop: bool = False,
        group: str = "effects",
        fade: float = 0.0,
        pan: float = 0.0,
        at: Place | None = None,
        reach: float | None = None,
        **unknown: Never,
    ) -> Voice:
        """Play a sound, fading in for `fade` seconds.

        `at` is an entity to follow, or a point: the sound is panned by where that is, and dies away at
        `reach` pixels from the listener. A loop at an entity ends with it.
        """
        reject_keywords("play()", unknown, _PLAY_KEYWORDS)
        world = self._world
        if isinstance(sound, str | PathLike):  # kept, so that the file is read once
            sound = self._by_path.get(fspath(sound)) or self._by_path.setdefault(fspath(sound), Sound(sound))
        ignores_pause = world.paused and at is None  # a menu's, then
        clock = partial(seconds_run, world) if ignores_pause else partial(getattr, world, "time")
        voice = Voice(self, _checked(sound, Sound), clock, self._groups.check_group(group), bool(loop))
        voice._ignores_pause = ignores_pause
        voice.pan = pan
        self._place(voice, at, reach)
        self._begin(voice, volume, fade)
        if len(self._voices) >= self._tidy_at:
            self._tidy()
        self._voices.append(voice)
        return voice

    def play_music(
        self,
        music: Music | str | PathLike[str],
        *,
        volume: float = 1.0,
        loop: bool = True,
        fade: float = 0.0,
        **unknown: Never,
    ) -> Voice:
        """Stream a piece, in place of any other. That fades out for `fade` seconds, and then this fades in.

        If the same file is playing already, it goes on, at the new volume.
        """
        reject_keywords("play_music()", unknown, ("volume", "loop", "fade"))
        music = _checked(Music(music) if isinstance(music, str | PathLike) else music, Music)
        groups, present = self._groups, self.music
        voice = Voice(self, music, groups.now, "music", bool(loop))
        self._begin(voice, volume, fade)
        if present is not None and (present._source.path, present._loop) == (music.path, voice._loop):
            present.fade(volume, fade)
            return present
        self._queue(voice, fade)
        return voice

    @property
    def music(self) -> Voice | None:
        """The piece that is playing or about to, unless it has been told to stop."""
        last = self._groups.tracks[-1:]
        return next((track for track in last if track.playing and track._envelope.target), None)

    def stop(self, group: str = MASTER, *, fade: float = 0.0) -> None:
        """Stop all that this world plays in a group, now or after fading out; by default, everything."""
        self._groups.check_group(group)
        fade = number("fade", fade, 0)
        for voice in (*self._voices, *self._groups.tracks):
            if group in (MASTER, voice._group):
                voice.stop(fade=fade)

    def add_group(self, group: str) -> None:
        """Make a volume group besides `"effects"` and `"music"`, unless it exists."""
        if not isinstance(group, str):
            raise ArgumentError(f"a volume group is named by a string such as 'speech', not {group!r}")
        self._groups.volumes.setdefault(group, Ramp(1.0))

    def volume(self, group: str = MASTER) -> float:
        """A group's volume, from 0 to 1. That of `"master"` multiplies all the others."""
        return self._groups.volumes[self._groups.check_group(group)].at(self._groups.now())

    def set_volume(self, group: str, volume: float, *, fade: float = 0.0) -> None:
        """Change a group's volume, now or steadily over `fade` seconds."""
        groups = self._groups
        ramp = groups.volumes[groups.check_group(group)]
        groups.volumes[group] = ramp.towards(
            number("volume", volume, 0, 1), groups.now(), number("fade", fade, 0)
        )

    @property
    def listener(self) -> Entity | None:
        """The entity that hears positioned sounds. With None, or when it dies, the screen's center does."""
        return self._listener

    @listener.setter
    def listener(self, entity: Entity | None) -> None:
        if entity is not None and not isinstance(entity, Entity):
            raise ArgumentError(f"the listener is an entity, or None for the camera, not {entity!r}")
        self._listener = entity

    def _begin(self, voice: Voice, volume: float, fade: float) -> None:
        voice.volume = volume
        voice._envelope = Ramp(1.0, seconds=number("fade", fade, 0))
        self._world.preload(voice._source)

    def _place(self, voice: Voice, at: Place | None, reach: float | None) -> None:
        if reach is not None:
            voice._reach = number("reach", reach, 1)
        if isinstance(at, Entity):
            if at.world is not self._world:
                raise BadValueError(f"{at!r} is in another world; use that one's audio")
            place = at.world_transform  # of the dying too, for a last cry
            voice._entity, voice._place = at, (place.x, place.y)
        elif is_point(at):
            voice._place = number("x", at[0]), number("y", at[1])
        elif at is not None:
            raise ArgumentError(f"at is an entity or an (x, y), not {at!r}")

    def _queue(self, voice: Voice, fade: float) -> None:
        """Make it the music, after any that has `fade` seconds to end."""
        groups = self._groups
        for track in groups.tracks:
            track.stop(fade=fade)
        groups.tracks = [track for track in groups.tracks if track.playing]
        waits = [min(track._stop_at, track._length()) - track._time() for track in groups.tracks]
        voice._start = groups.now() + max(waits, default=0.0)
        groups.tracks.append(voice)

    def _tidy(self) -> None:
        self._voices = [
            voice
            for voice in self._voices
            if not voice._stopped() and voice._time() < voice._length() + _LINGER
        ]
        self._tidy_at = 2 * len(self._voices) + _FEW

    def _take_over(self, other: Audio) -> None:
        """This world is now on top of the stack that the other's was. Music that it has begun comes along."""
        own, music, self._groups = self._groups, self.music, other._groups
        self._groups.follow(self._world)
        if own is not self._groups:
            for group, ramp in own.volumes.items():
                self._groups.volumes.setdefault(group, Ramp(ramp.target))
            if music is not None:
                music._clock = self._groups.now
                self._queue(music, 0.0)
        if (music := self.music) is not None:
            self._world.preload(music._source)  # the world that asked for it may not step again

    @contextmanager
    def _playing_on(self) -> Iterator[None]:
        """Around a jump of the world's clocks, which sounds and music take no notice of."""
        groups, now, times = self._groups, self._groups.now(), [voice._clock() for voice in self._voices]
        yield
        groups._offset += now - groups.now()
        for voice, time in zip(self._voices, times, strict=False):
            voice._start += voice._clock() - time

    def _ears(self) -> Ears:
        """A listener lends its place alone, since left and right are the screen's."""
        x, y, rotation = self._world._view_center()
        if self._listener is not None and self._listener.alive:
            place = self._listener.world_transform
            x, y = place.x, place.y
        return x, y, rotation


def _checked(source: Any, cls: type[_Source]) -> _Source:
    if isinstance(source, cls):
        return source
    if isinstance(source, Sound | Music):
        call = "play" if isinstance(source, Sound) else "play_music"
        raise ArgumentError(f"{source!r} is not a pe.{cls.__name__}; give it to world.audio.{call}()")
    raise ArgumentError(f"{source!r} cannot be played; give a path or a pe.{cls.__name__}")

"""A world's sounds, music and volumes."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Never, TypeVar
from weakref import ref

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import ArgumentError, BadValueError, reject_keywords
from pyengine.audio.by_path import SoundCache, music_at
from pyengine.audio.groups import MASTER, VolumeGroups, seconds_run
from pyengine.audio.ramp import Ramp
from pyengine.audio.voice import HIGHEST_PITCH, LOWEST_PITCH, Ears, Place, Voice
from pyengine.audio.voice_list import VoiceList
from pyengine.resources.media import Music, Sound
from pyengine.values.points import is_point
from pyengine.values.ranges import number

if TYPE_CHECKING:
    from pyengine.world.world import World

_Source = TypeVar("_Source", Sound, Music)

_PLAY_KEYWORDS = (
    "volume",
    "loop",
    "group",
    "fade",
    "pan",
    "at",
    "reach",
    "pitch",
    "pitch_variation",
    "limit",
)
_MUSIC_KEYWORDS = ("volume", "loop", "fade", "crossfade", "intro", "loop_start")
_FEW = 64  # voices
_ROUNDING = 1e-9  # seconds


class Audio:
    """`world.audio`. It only keeps account of what plays; a game with a window makes that heard."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._groups = VolumeGroups(world)
        self._voices = VoiceList()
        self._tidy_at = _FEW
        self._tidied = -1.0  # as with the rest of these times, in `seconds_run`
        self._by_path = SoundCache()
        self._listener: Entity | None = None
        self._varied = (0.0, 0)  # when a pitch was last varied, and how many were then
        self._on_top_since = -1.0
        self._left_at: float | None = None  # by the stack's clock, while the world is out of its stack
        self._left_covered = False
        self._left_fade = 0.0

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
        pitch: float = 1.0,
        pitch_variation: float = 0.0,
        limit: int = 6,
        **unknown: Never,
    ) -> Voice:
        """Play a sound, fading in for `fade` seconds.

        `at` is an entity to follow, or a point: the sound is panned by where that is, and dies away at
        `reach` pixels from the listener. A loop at an entity ends with it.

        With a `pitch_variation` of 0.1, the pitch is up to 10% higher or lower, at random. At most `limit`
        voices of this sound are heard at once: the loudest, and of equally loud ones the newest.
        """
        reject_keywords("play()", unknown, _PLAY_KEYWORDS)
        world = self._world
        if isinstance(sound, str | PathLike):
            sound = self._by_path.get(sound, world._resources.cache)
        voice = Voice(self._groups, _checked(sound, Sound), self._groups.check_group(group), bool(loop))
        if not isinstance(limit, int) or limit < 1:
            raise BadValueError(f"limit is a whole number of voices, 1 or more, not {limit!r}")
        voice._limit, voice.pan = limit, pan
        voice._pitch = self._vary(pitch, pitch_variation)
        voice._ignores_pause = world.paused and at is None  # a menu's, then
        if group == "music":
            voice._clock = self._stack_time
        elif voice._ignores_pause:
            voice._clock = partial(seconds_run, world)
        else:
            voice._clock = partial(getattr, world, "time")
        voice._audio, voice._start = self, voice._clock()
        self._place(voice, at, reach)
        self._begin(voice, volume, Ramp(1.0, seconds=number("fade", fade, 0)))
        # Before a new file takes up memory, release the old ones.
        is_new = not sound._seen_ready and self._tidied != seconds_run(world)
        if is_new or len(self._voices) >= self._tidy_at:
            self._tidy()
        self._voices.append(voice)
        if self._left_at is not None and not loop:
            self._hand_over(voice)
        return voice

    def play_music(
        self,
        music: Music | str | PathLike[str],
        *,
        volume: float = 1.0,
        loop: bool = True,
        fade: float = 0.0,
        crossfade: float = 0.0,
        intro: Music | str | PathLike[str] | None = None,
        loop_start: float | None = None,
        **unknown: Never,
    ) -> Voice:
        """Stream a piece, in place of any other. If it is playing already, it goes on at the new volume.

        With `fade`, the old piece fades out for that many seconds, and then this fades in. With `crossfade`,
        they do so together. An `intro` is played once, first. A loop goes back to `loop_start` seconds, or
        else to where the file's loop tags say.
        """
        reject_keywords("play_music()", unknown, _MUSIC_KEYWORDS)
        fade, crossfade = number("fade", fade, 0), number("crossfade", crossfade, 0)
        if fade and crossfade:
            raise BadValueError("play_music() takes fade or crossfade, not both")
        voice, present = Voice(self._groups, self._as_music(music), "music", bool(loop)), self.music
        voice._intro = None if intro is None else self._as_music(intro)
        voice._loop_start = None if loop_start is None else number("loop_start", loop_start, 0)
        self._begin(voice, volume, Ramp(1.0, seconds=fade or crossfade, equal_power=bool(crossfade)))
        if present is not None and _piece(present) == _piece(voice):
            present.fade(volume, fade or crossfade)
            return present
        self._queue(voice, fade or crossfade, together=bool(crossfade))
        return voice

    @property
    def music(self) -> Voice | None:
        """The piece that is playing or about to, unless it has been told to stop."""
        track = None if self._groups.track is None else self._groups.track()
        return track if track is not None and track.playing and track._envelope.target else None

    def stop(self, group: str = MASTER, *, fade: float = 0.0) -> None:
        """Stop all that plays in a group, now or after fading out; by default, everything.

        The scenes beneath this one keep their paused sounds.
        """
        self._groups.check_group(group)
        fade = number("fade", fade, 0)
        beneath = (world.audio._voices.all() for world in self._world.scenes if world is not self._world)
        layers = [voice for voices in beneath for voice in voices if voice._group == "music"]
        for voice in (*self._voices.all(), *self._groups.voices.all(), *layers):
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
        """The entity that hears positioned sounds. With None, or when it dies, every camera does."""
        return self._listener

    @listener.setter
    def listener(self, entity: Entity | None) -> None:
        if entity is not None and not isinstance(entity, Entity):
            raise ArgumentError(f"the listener is an entity, or None for the camera, not {entity!r}")
        self._listener = entity

    def _stack_time(self) -> float:
        return self._groups.now()

    def _as_music(self, music: Music | str | PathLike[str]) -> Music:
        if isinstance(music, str | PathLike):
            return music_at(music, self._world._resources.cache)
        return _checked(music, Music)

    def _vary(self, pitch: float, variation: float) -> float:
        """Seeded by the tick, so that it replays, and takes no number from the game's own generator."""
        pitch = number("pitch", pitch, LOWEST_PITCH, HIGHEST_PITCH)
        if not (variation := number("pitch_variation", variation, 0, 1)):
            return pitch
        (then, count), now = self._varied, seconds_run(self._world)
        self._varied = now, count + 1 if now == then else 1
        pitch *= 1 + random.Random(str(self._varied)).uniform(-variation, variation)
        return min(max(pitch, LOWEST_PITCH), HIGHEST_PITCH)

    def _begin(self, voice: Voice, volume: float, envelope: Ramp) -> None:
        voice.volume, voice._envelope = volume, envelope
        self._world.preload(*voice._sources())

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

    def _queue(self, voice: Voice, fade: float, *, together: bool = False) -> None:
        """Make it the music, and give any other `fade` seconds to end."""
        groups = self._groups
        tracks = [track for track in groups.voices.all() if isinstance(track._source, Music)]
        for track in tracks:
            track._fade_out(fade, equal_power=together)
        waits = [min(track._stop_at, track._length()) - track._time() for track in tracks if track.playing]
        voice._start = groups.now() + (0.0 if together else max(waits, default=0.0))
        groups.voices.tidy()
        groups.voices.append(voice)
        groups.track = ref(voice)

    def _tidy(self) -> None:
        self._voices.tidy()
        self._groups.voices.tidy()
        self._by_path.trim()
        self._tidy_at, self._tidied = 2 * len(self._voices) + _FEW, seconds_run(self._world)

    def _take_over(self, other: Audio) -> None:
        """This world is now on top of the stack that the other's was. Music that it has begun comes along."""
        own, music = self._groups, self.music
        with self._voices_playing_on():
            self._groups = other._groups
            self._groups.follow(self._world)
        self._on_top_since, self._left_at = seconds_run(self._world), None
        if own is not self._groups:
            for group, ramp in own.volumes.items():
                self._groups.volumes.setdefault(group, Ramp(ramp.target))
            for voice in self._voices.all():
                voice._groups = self._groups
            if music is not None:
                own.voices.discard(music)
                music._groups, music._clock, own.track = self._groups, self._groups.now, None
                self._queue(music, 0.0)
        for voice in self._groups.voices:
            if voice.playing:
                self._world.preload(*voice._sources())  # the world that asked for it may not step again

    def _leave(self, *, covered: bool, fade: float) -> None:
        """This world has left its stack, which plays out the sounds and fades that could be heard."""
        self._left_covered = covered or self._on_top_since == seconds_run(self._world)  # or just uncovered
        self._left_fade = fade
        for voice in self._voices.all():
            if not voice._loop or voice._envelope.target == 0:
                if voice._waits(covered=self._left_covered):
                    voice.stop()
                self._hand_over(voice)
        self._left_at = self._groups.now()

    def _presence(self) -> float:
        """How loud its loops are, from 1 to 0: once it has left, they fade out with its picture."""
        if self._left_at is None or (away := self._groups.now() - self._left_at) <= _ROUNDING:
            return 1.0
        return 1 - away / self._left_fade if away < self._left_fade else 0.0

    def _rescue(self, loop: Voice) -> bool:
        """Hand over a loop that was left behind and is to fade out. The next tick is the last chance."""
        ticks = (self._groups.now() - (self._left_at or 0.0)) * self._world.tick_rate
        is_heard = ticks < 1.5 and not loop._waits(covered=self._left_covered)
        if is_heard:
            self._hand_over(loop)
        return is_heard

    def _hand_over(self, voice: Voice) -> None:
        """Make it the stack's. It must not keep this world alive."""
        voice._locate()
        if voice._place is not None:
            voice._last_ears = self._ears()
        voice._keep_time_by(self._groups.now)
        voice._audio = voice._entity = None
        self._voices.discard(voice)
        self._groups.voices.append(voice)
        if voice.playing:
            self._groups._world.preload(voice._source)

    @contextmanager
    def _playing_on(self) -> Iterator[None]:
        """Around a jump of the world's clocks, which sounds and music take no notice of."""
        with self._voices_playing_on():
            groups, now = self._groups, self._groups.now()
            yield
            groups._offset += now - groups.now()
        self._varied, self._on_top_since = (0.0, 0), -1.0

    @contextmanager
    def _voices_playing_on(self) -> Iterator[None]:
        times = {voice: voice._clock() for voice in self._voices.all()}
        yield
        for voice, time in times.items():
            voice._start += voice._clock() - time

    def _ears(self) -> Ears:
        """A listener lends its place alone, since left and right are the screen's."""
        views = self._world._view_centers()
        if self._listener is None or not self._listener.alive:
            return views
        place = self._listener.world_transform
        return [(place.x, place.y, views[0][2])]


def _piece(track: Voice) -> object:
    return [source.path for source in track._sources()], track._loop, track._loop_start


def _checked(source: Any, cls: type[_Source]) -> _Source:
    if isinstance(source, cls):
        return source
    if isinstance(source, Sound | Music):
        call = "play" if isinstance(source, Sound) else "play_music"
        raise ArgumentError(f"{source!r} is not a pe.{cls.__name__}; give it to world.audio.{call}()")
    raise ArgumentError(f"{source!r} cannot be played; give a path or a pe.{cls.__name__}")

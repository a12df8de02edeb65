"""A sound that belongs to an entity."""

from dataclasses import KW_ONLY, field
from os import PathLike

from pyengine._core.support.errors import ArgumentError
from pyengine.audio.voice import Voice
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, CheckedComponent, checked
from pyengine.ecs.order import Phase
from pyengine.ecs.transients import transient
from pyengine.resources.media import Sound
from pyengine.values.ranges import number


def _as_sound(sound: Sound | str | PathLike[str] | None) -> Sound | None:
    if isinstance(sound, str | PathLike):
        return Sound(sound)
    if sound is not None and not isinstance(sound, Sound):
        raise ArgumentError(f"{sound!r} is not a sound; give a path or a pe.Sound")
    return sound


class Speaker(CheckedComponent, phase=Phase.LATE):
    """Plays a sound from where its entity is, from its start until it stops: `pe.Speaker("hum.ogg")`.

    `sound` and `volume` can be changed as it plays. The other fields count when a sound begins.
    """

    sound: Checked[Sound | str | PathLike[str] | None, Sound | None] = Checked(_as_sound)
    """What it plays; None for silence."""
    _: KW_ONLY
    volume: float = checked(lambda volume: number("it", volume, 0, 1))
    """From 0 to 1."""
    loop: bool = True
    """Whether it repeats."""
    group: str = "effects"
    """Its volume group."""
    reach: float | None = None
    """How far it carries, in pixels; None is one and a half screens' widths."""
    fade: float = 0.0
    """The seconds over which it fades in, and out when it stops."""

    _sound: Sound | None = field(default=None, init=False)
    _volume: float = field(default=1.0, init=False)
    _begun: Sound | None = field(default=None, init=False)
    _voice: Voice | None = transient()

    __saved__ = be.tests(_sound=be.maybe(be.a(Sound)), _begun=be.maybe(be.a(Sound)))

    @property
    def playing(self) -> bool:
        """Whether its sound has begun and not ended."""
        return self._voice is not None and self._voice.playing

    @property
    def voice(self) -> Voice | None:
        """The playing of its sound, for changing the `pitch`. There is a new one whenever a sound begins."""
        return self._voice

    def start(self) -> None:
        """Begin the sound."""
        self._begun = self._sound
        if self._sound is not None:
            self._voice = self.world.audio.play(
                self._sound,
                volume=self._volume,
                loop=self.loop,
                group=self.group,
                fade=self.fade,
                at=self.entity,
                reach=self.reach,
            )

    def update(self, dt: float) -> None:
        """Follow changes to `sound` and `volume`."""
        voice = self._voice
        heard = self._begun if voice is None and not self.loop else voice and voice._source
        if (
            self._sound is not heard or self._sound is not self._begun
        ):  # after a load, only a loop begins again
            self._silence()
            Speaker.start(self)
        elif voice is not None and voice._volume.target != self._volume:
            voice.volume = self._volume

    def stop(self) -> None:
        """End the sound."""
        self._silence()

    def _silence(self) -> None:
        if (voice := self._voice) is not None:
            voice._locate()
            voice._entity = self._voice = None  # or the entity's death would cut the fade short
            voice.stop(fade=self.fade)

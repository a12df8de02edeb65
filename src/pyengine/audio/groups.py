"""What the worlds of one stack share: the volume groups, the music, and a clock that no pause stops."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import ref

from pyengine._core.support.errors import BadValueError, suggest
from pyengine.audio.ramp import Ramp
from pyengine.audio.voice_list import VoiceList

if TYPE_CHECKING:
    from pyengine.audio.voice import Voice
    from pyengine.world.world import World

MASTER = "master"


def seconds_run(world: World) -> float:
    """With its pauses. During a tick, the present is that tick's end."""
    return (world.tick + world._stepping) / world.tick_rate


class VolumeGroups:
    def __init__(self, world: World) -> None:
        self.volumes = dict.fromkeys((MASTER, "effects", "music"), Ramp(1.0))
        self.voices = VoiceList()  # music, and the sounds that have outlasted their worlds
        self.track: ref[Voice] | None = None  # the latest music
        self._world = world
        self._offset = 0.0

    @property
    def screen_width(self) -> int:
        return self._world._screen_size[0]

    def now(self) -> float:
        return self._offset + seconds_run(self._world)

    def follow(self, world: World) -> None:
        """Keep time by another world's ticks from now on."""
        self._offset = self.now() - seconds_run(world)
        self._world = world

    def skip_tick(self) -> None:
        """Count a tick that no world runs, as in a fade between scenes."""
        self._offset += 1 / self._world.tick_rate

    def check_group(self, group: str) -> str:
        if not isinstance(group, str) or group not in self.volumes:
            hint = suggest(str(group), self.volumes)
            raise BadValueError(f"there is no volume group {group!r} (add_group() makes one); {hint}")
        return group

    def level(self, group: str) -> float:
        now = self.now()
        return self.volumes[MASTER].at(now) * (1.0 if group == MASTER else self.volumes[group].at(now))

"""The files that a game plays by path, which only the engine holds."""

from os import PathLike, fspath

from pyengine.resources.media import Music, Sound
from pyengine.resources.resource import Cache

_MOST_BYTES = 24 << 20
_MOST_SOUNDS = 1024


# As classes of their own, these share no load with the game's resources. So whether one is in memory
# changes no component's start, and a save need not list it.
class PathSound(Sound):
    _is_saved = False

    def __repr__(self) -> str:
        return super().__repr__().removeprefix("Path")


class PathMusic(Music):
    _is_saved = False

    def __repr__(self) -> str:
        return super().__repr__().removeprefix("Path")


def music_at(path: str | PathLike[str], loads: Cache) -> Music:
    music = Music(path)
    return music if loads.holds(music) else PathMusic(path)


class SoundCache:
    """The sounds that were played most recently, so that a frequent one is read only once."""

    def __init__(self) -> None:
        self._sounds: dict[str, Sound] = {}  # least recently used first
        self._is_trimmed = True

    def get(self, path: str | PathLike[str], loads: Cache) -> Sound:
        """A file that the game has loaded itself is not read again."""
        sound = self._sounds.pop(fspath(path), None)
        if sound is None:
            if loads.holds(sound := Sound(path)):
                return sound
            sound, self._is_trimmed = PathSound(path), False
        self._sounds[fspath(path)] = sound
        return sound

    def trim(self) -> None:
        """Drop the oldest until the rest fit. One that is playing is kept by its voice."""
        if self._is_trimmed:
            return
        total, self._is_trimmed = 0, True
        for count, (path, sound) in enumerate(reversed(list(self._sounds.items()))):
            load = sound._shared_load
            if load is not None and not load.done:
                self._is_trimmed = False  # its size is not known yet
            elif load is not None and load.succeeded:
                total += len(load.value._frames)
            if count >= _MOST_SOUNDS or (count and total > _MOST_BYTES):
                del self._sounds[path]

"""A browser's `Output`. Web Audio mixes on a thread of its own, so a slow frame is never heard."""

from typing import Any
from weakref import WeakKeyDictionary

from pyengine.backends.speakers import Part
from pyengine.backends.web.browser import page
from pyengine.backends.web.sound_reader import native_rate
from pyengine.resources.media import Samples, Track
from pyengine.resources.sound_headers import decodable

_clips: WeakKeyDictionary[Samples | Track, Any] = WeakKeyDictionary()  # the page's copy of each


class WebAudioOutput:
    """It cannot play until the player has pressed something."""

    def __init__(self) -> None:
        self._audio = page().audio

    def poll(self) -> bool:
        return bool(self._audio.isRunning())

    def start(self, parts: list[Part]) -> "_Playing":
        voice = self._audio.newVoice()
        for value, seconds, loop in parts:
            voice.add(self._clip(value), seconds, *loop or (0, 0))
        return _Playing(voice)

    def commit(self) -> None:
        self._audio.commit()

    def release(self) -> None:
        """The page keeps its audio context, which another game could not start without another click."""

    def _clip(self, value: Samples | Track) -> Any:
        if value not in _clips:
            if isinstance(value, Track):
                data = decodable(value.data)
                _clips[value] = self._audio.music(data, native_rate(data))
            else:
                _clips[value] = self._audio.sound(value._frames, value._frame_rate)
        return _clips[value]


class _Playing:
    def __init__(self, voice: Any) -> None:
        self._voice = voice
        self._controls: tuple[float, float, float, bool] | None = None

    @property
    def ended(self) -> bool:
        return bool(self._voice.ended)

    def control(self, left: float, right: float, pitch: float, paused: bool) -> None:
        if (controls := (left, right, pitch, paused)) != self._controls:
            self._controls = controls
            self._voice.control(*controls)

    def stop(self, *, wait: bool) -> None:
        self._voice.stop()

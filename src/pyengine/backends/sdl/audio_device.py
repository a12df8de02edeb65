"""SDL's audio device, which pulls its samples from the core's mixer. All the games of a process share it."""

from __future__ import annotations

import ctypes
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from pyengine._core.audio.mixer import Mixer
from pyengine.backends.sdl.errors import last_error
from pyengine.backends.sdl.library import sdl2, subsystem_lock

RATE = 44100
_BUFFER = 512  # frames: 12 ms
_RETRY = 0.5  # seconds between attempts to get a device back
_LONGEST_RETRY = 4.0  # which double up to this
_ALSA = "libasound.so.2"  # a constant, or PyInstaller would see the name and ship this system's copy


class AudioDevice:
    """If it cannot be opened, or is unplugged, it is tried again on a thread, since that can take long."""

    _shared: AudioDevice | None = None

    @classmethod
    def acquire(cls) -> AudioDevice:
        if cls._shared is None:
            cls._shared = cls()
        cls._shared._users += 1
        return cls._shared

    def __init__(self) -> None:
        self.mixer = Mixer()
        self._users = 0
        self._id = 0
        self._problem: str | None = None  # why the last attempt failed
        self._has_warned = False
        self._retry_at, self._patience = 0.0, _RETRY
        self._opener: threading.Thread | None = None
        self._changing = threading.Lock()  # guards `_id` and `_is_released` against the opener
        self._is_released = False
        self._open()

    def release(self) -> None:
        self._users -= 1
        if not self._users:
            AudioDevice._shared = None
            with self._changing:
                self._is_released, device, self._id = True, self._id, 0
            _close(device)
            if self._opener is not None:
                self._opener.join(_RETRY)

    def poll(self) -> bool:
        """Whether it is playing. When it is lost, the mixer is emptied."""
        if self._opener is not None and self._opener.is_alive():
            return False
        if self._id and sdl2.SDL_GetAudioDeviceStatus(self._id) != sdl2.SDL_AUDIO_STOPPED:
            self._has_warned, self._patience = False, _RETRY
            return True
        self.mixer.commit(clear=True)
        if self._problem is not None and not self._has_warned:
            self._has_warned = True
            message = f"there is no audio device ({self._problem}), so the game is silent until there is one"
            warnings.warn_explicit(message, RuntimeWarning, "pyengine", 0)  # no source line is at fault
        if self._id or time.monotonic() >= self._retry_at:
            lost, self._id = self._id, 0
            self._opener = threading.Thread(
                target=self._open, args=(lost,), name="pyengine-audio", daemon=True
            )
            self._opener.start()
        return False

    def _open(self, lost: int = 0) -> None:
        _close(lost)
        if lost:
            time.sleep(_RETRY / 5)  # the system needs a moment to choose another default
        with _quiet_alsa():
            device, self._problem = _open(self.mixer)
        self._retry_at = time.monotonic() + self._patience
        self._patience = min(2 * self._patience, _LONGEST_RETRY)
        with self._changing:
            if not self._is_released:
                if device:
                    sdl2.SDL_PauseAudioDevice(device, 0)
                self._id = device
                return
        _close(device)


def _open(mixer: Mixer) -> tuple[int, str | None]:
    """The default device, or else 0 and the reason. SDL converts to whatever format it has."""
    function, context = mixer.callback()
    spec = sdl2.SDL_AudioSpec(RATE, sdl2.AUDIO_S16SYS, 2, _BUFFER, sdl2.SDL_AudioCallback(function), context)
    with subsystem_lock:
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_AUDIO):
            return 0, last_error()
    if device := sdl2.SDL_OpenAudioDevice(None, 0, spec, None, 0):
        return device, None
    reason = last_error()
    with subsystem_lock:
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)
    return 0, reason


def _close(device: int) -> None:
    if device:
        sdl2.SDL_CloseAudioDevice(device)
        with subsystem_lock:
            sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)


@contextmanager
def _quiet_alsa() -> Iterator[None]:
    """With no sound card, ALSA would print eight lines of its own before the one warning."""
    try:
        set_handler = ctypes.CDLL(_ALSA).snd_lib_error_set_local  # for this thread
    except (OSError, AttributeError):
        yield
        return
    set_handler.argtypes, set_handler.restype = [ctypes.c_void_p], ctypes.c_void_p
    ignore = ctypes.CFUNCTYPE(None)(lambda: None)
    before = set_handler(ignore)
    try:
        yield
    finally:
        set_handler(before)

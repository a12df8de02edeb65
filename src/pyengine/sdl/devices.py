"""The keyboard, pads and the window's own events, fed to a world's input."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import byref
from typing import Any

from pyengine.input import Input
from pyengine.keys import KEYS, PAD_BUTTONS
from pyengine.sdl.library import sdl2, subsystem_lock
from pyengine.sdl.screen import quit_subsystem

_KEYBOARD = -1  # a pad's number is 0 or more

# What turns our names into SDL's, in this order.
_KEY_SPELLINGS = {
    "keypad_enter": "kp_ENTER",
    "enter": "return",
    "keypad_": "kp_",
    "left_bracket": "leftbracket",
    "right_bracket": "rightbracket",
    "left_": "l",
    "right_": "r",
    "page_": "page",
    "caps_": "caps",
}
_BUTTON_SPELLINGS = {
    "pad_left_": "LEFT",
    "pad_right_": "RIGHT",
    **{f"pad_{way}": f"DPAD_{way.upper()}" for way in ("left", "right", "up", "down")},
    "pad_": "",
}


def _codes(prefix: str, names: tuple[str, ...], spellings: dict[str, str]) -> dict[int, str]:
    codes = {}
    for name in names:
        spelling = name
        for ours, theirs in spellings.items():
            spelling = spelling.replace(ours, theirs)
        codes[getattr(sdl2, prefix + spelling.upper())] = name
    return codes


_KEY_NAMES = _codes("SDL_SCANCODE_", KEYS, _KEY_SPELLINGS)
_BUTTON_NAMES = _codes("SDL_CONTROLLER_BUTTON_", PAD_BUTTONS, _BUTTON_SPELLINGS)

# SDL has one queue for the process, so whichever window reads it must pass events on to the others.
_listening: list[Devices] = []


class Devices:
    """What one window hears."""

    def __init__(self, window_id: int, actions: Input, on_close: Callable[[], None]) -> None:
        self._window_id = window_id
        self._actions = actions
        self._on_close = on_close
        self._pads: dict[int, Any] = {}
        with subsystem_lock:
            self._has_pads = sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER) == 0
        for index in range(sdl2.SDL_NumJoysticks() if self._has_pads else 0):
            self._open_pad(index)
        _listening.append(self)

    def poll(self) -> None:
        """Act on all that has happened since the last call."""
        event = sdl2.SDL_Event()
        while sdl2.SDL_PollEvent(byref(event)):
            for devices in _listening:
                devices._hear(event)

    def close(self) -> None:
        """Stop listening, and release whatever is still down."""
        _listening.remove(self)
        self._actions._release_device(_KEYBOARD)
        for number in list(self._pads):
            self._close_pad(number)
        if self._has_pads:
            quit_subsystem(sdl2.SDL_INIT_GAMECONTROLLER)

    def _hear(self, event: Any) -> None:
        match event.type:
            case sdl2.SDL_KEYDOWN | sdl2.SDL_KEYUP if event.key.windowID in (0, self._window_id):
                name = _KEY_NAMES.get(event.key.keysym.scancode)
                if name is not None and not event.key.repeat:
                    self._actions._set_key(name, _KEYBOARD, event.type == sdl2.SDL_KEYDOWN)
            case sdl2.SDL_CONTROLLERBUTTONDOWN | sdl2.SDL_CONTROLLERBUTTONUP:
                name = _BUTTON_NAMES.get(event.cbutton.button)
                if name is not None:
                    down = event.type == sdl2.SDL_CONTROLLERBUTTONDOWN
                    self._actions._set_key(name, event.cbutton.which, down)
            case sdl2.SDL_CONTROLLERDEVICEADDED:
                self._open_pad(event.cdevice.which)
            case sdl2.SDL_CONTROLLERDEVICEREMOVED:
                self._close_pad(event.cdevice.which)
            case sdl2.SDL_WINDOWEVENT if event.window.windowID == self._window_id:
                if event.window.event == sdl2.SDL_WINDOWEVENT_FOCUS_LOST:
                    self._actions._release_device(_KEYBOARD)
                elif event.window.event == sdl2.SDL_WINDOWEVENT_CLOSE:
                    self._on_close()
            case sdl2.SDL_QUIT:
                self._on_close()

    def _open_pad(self, index: int) -> None:
        number = sdl2.SDL_JoystickGetDeviceInstanceID(index)
        if number not in self._pads and (pad := sdl2.SDL_GameControllerOpen(index)):
            self._pads[number] = pad

    def _close_pad(self, number: int) -> None:
        self._actions._release_device(number)
        if number in self._pads:
            sdl2.SDL_GameControllerClose(self._pads.pop(number))

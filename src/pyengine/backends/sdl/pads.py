"""Opening SDL's game pads, and translating their events."""

from dataclasses import dataclass, field
from typing import Any

from pyengine.backends.pad_players import PadPlayers
from pyengine.backends.sdl.library import sdl2, subsystem_lock
from pyengine.backends.sdl.window import quit_subsystem
from pyengine.input.keys import PAD_BUTTONS, WAYS

_FULL = 32767
_AXES = [
    getattr(sdl2, f"SDL_CONTROLLER_AXIS_{name}")
    for name in ("LEFTX", "LEFTY", "RIGHTX", "RIGHTY", "TRIGGERLEFT", "TRIGGERRIGHT")
]


def _button_code(name: str) -> int:
    name = name.removeprefix("pad_")
    spelling = f"dpad_{name}" if name in WAYS else name.replace("_", "")
    return int(getattr(sdl2, f"SDL_CONTROLLER_BUTTON_{spelling.upper()}"))


_BUTTON_NAMES = {_button_code(name): name for name in PAD_BUTTONS}


@dataclass
class _Pad:
    handle: Any
    player: int
    axes: dict[int, float] = field(default_factory=dict)


class Pads:
    """One window's pads."""

    def __init__(self, players: PadPlayers) -> None:
        self._players = players
        self._pads: dict[int, _Pad] = {}  # by SDL's instance id, which is new each time a pad is plugged in
        with subsystem_lock:
            self._available = sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER) == 0
        for index in range(sdl2.SDL_NumJoysticks() if self._available else 0):
            self._open(index)

    def hear(self, event: Any, dead_zone: float) -> None:
        """Handle a pad's event, and ignore any other."""
        match event.type:
            case sdl2.SDL_CONTROLLERBUTTONDOWN | sdl2.SDL_CONTROLLERBUTTONUP:
                pad, name = self._pads.get(event.cbutton.which), _BUTTON_NAMES.get(event.cbutton.button)
                if pad is not None and name is not None:
                    is_down = event.type == sdl2.SDL_CONTROLLERBUTTONDOWN
                    self._players.set_key(name, pad.player, float(is_down))
            case sdl2.SDL_CONTROLLERAXISMOTION if pad := self._pads.get(event.caxis.which):
                pad.axes[event.caxis.axis] = event.caxis.value / _FULL
                self._players.report_axes(pad.player, [pad.axes.get(axis, 0.0) for axis in _AXES], dead_zone)
            case sdl2.SDL_CONTROLLERDEVICEADDED:
                self._open(event.cdevice.which)
            case sdl2.SDL_CONTROLLERDEVICEREMOVED:
                self._close(event.cdevice.which)

    def close(self) -> None:
        """Close every pad."""
        for number in list(self._pads):
            self._close(number)
        if self._available:
            quit_subsystem(sdl2.SDL_INIT_GAMECONTROLLER)

    def _open(self, index: int) -> None:
        number = sdl2.SDL_JoystickGetDeviceInstanceID(index)
        if number in self._pads or self._players.is_full:
            return
        if handle := sdl2.SDL_GameControllerOpen(index):
            model = bytes(sdl2.SDL_JoystickGetDeviceGUID(index).data)
            identity = model, sdl2.SDL_GameControllerGetSerial(handle)
            self._pads[number] = _Pad(handle, self._players.add(identity))

    def _close(self, number: int) -> None:
        if pad := self._pads.pop(number, None):
            self._players.remove(pad.player)
            sdl2.SDL_GameControllerClose(pad.handle)

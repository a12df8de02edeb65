"""Game pads: assigning them to players, and applying the dead zone to sticks and triggers."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from pyengine.backends.sdl.library import sdl2, subsystem_lock
from pyengine.backends.sdl.window import quit_subsystem
from pyengine.input.input import MOST_PLAYERS
from pyengine.input.keys import PAD_BUTTONS, WAYS

_FULL = 32767
_STICKS = {
    "left": (sdl2.SDL_CONTROLLER_AXIS_LEFTX, sdl2.SDL_CONTROLLER_AXIS_LEFTY),
    "right": (sdl2.SDL_CONTROLLER_AXIS_RIGHTX, sdl2.SDL_CONTROLLER_AXIS_RIGHTY),
}
_TRIGGERS = {"left": sdl2.SDL_CONTROLLER_AXIS_TRIGGERLEFT, "right": sdl2.SDL_CONTROLLER_AXIS_TRIGGERRIGHT}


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
    """One window's pads, reported through `set_key(key, player, value)` and `plug(player, is_in)`."""

    def __init__(self, set_key: Callable[[str, int, float], None], plug: Callable[[int, bool], None]) -> None:
        self._set_key = set_key
        self._plug = plug
        self._pads: dict[int, _Pad] = {}  # by SDL's instance id, which is new each time a pad is plugged in
        self._last_held: dict[int, object] = {}  # the identity of each player's latest pad
        with subsystem_lock:
            self._available = sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER) == 0
        for index in range(sdl2.SDL_NumJoysticks() if self._available else 0):
            self._open(index)

    @property
    def players(self) -> list[int]:
        """The numbers of the players who have a pad."""
        return sorted(pad.player for pad in self._pads.values())

    def hear(self, event: Any, dead_zone: float) -> None:
        """Handle a pad's event, and ignore any other."""
        match event.type:
            case sdl2.SDL_CONTROLLERBUTTONDOWN | sdl2.SDL_CONTROLLERBUTTONUP:
                pad, name = self._pads.get(event.cbutton.which), _BUTTON_NAMES.get(event.cbutton.button)
                if pad is not None and name is not None:
                    self._set_key(name, pad.player, float(event.type == sdl2.SDL_CONTROLLERBUTTONDOWN))
            case sdl2.SDL_CONTROLLERAXISMOTION if pad := self._pads.get(event.caxis.which):
                pad.axes[event.caxis.axis] = event.caxis.value / _FULL
                self._report_axes(pad, dead_zone)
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

    def _report_axes(self, pad: _Pad, dead_zone: float) -> None:
        def beyond_dead_zone(travel: float) -> float:
            return max(min(travel, 1.0) - dead_zone, 0.0) / (1 - dead_zone)

        for side, axes in _STICKS.items():
            x, y = (pad.axes.get(axis, 0.0) for axis in axes)
            travel = math.hypot(x, y)  # a round dead zone, so that aim does not snap to the axes
            for way, part in zip(WAYS, (-x, x, -y, y), strict=True):
                value = part / travel * beyond_dead_zone(travel) if part > 0 else 0.0
                self._set_key(f"pad_{side}_stick_{way}", pad.player, value)
        for side, axis in _TRIGGERS.items():
            self._set_key(f"pad_{side}_trigger", pad.player, beyond_dead_zone(pad.axes.get(axis, 0.0)))

    def _open(self, index: int) -> None:
        number = sdl2.SDL_JoystickGetDeviceInstanceID(index)
        if number in self._pads or len(self._pads) == MOST_PLAYERS:
            return
        if handle := sdl2.SDL_GameControllerOpen(index):
            model = bytes(sdl2.SDL_JoystickGetDeviceGUID(index).data)
            identity = model, sdl2.SDL_GameControllerGetSerial(handle)
            taken = self.players
            owners = sorted(player for player, held in self._last_held.items() if held == identity)
            player = next(
                player for candidates in (owners, count(1)) for player in candidates if player not in taken
            )
            self._pads[number] = _Pad(handle, player)
            self._last_held[player] = identity
            self._plug(player, True)

    def _close(self, number: int) -> None:
        if pad := self._pads.pop(number, None):
            self._plug(pad.player, False)
            sdl2.SDL_GameControllerClose(pad.handle)

"""The page's keyboard, pointer and pads, fed to a world's input. page/input.js queues the events."""

import json
from typing import Any

from pyengine.backends.input_feed import InputFeed
from pyengine.backends.web.browser import page
from pyengine.backends.web.key_codes import (
    KEY_NAMES,
    MOUSE_BUTTON_NAMES,
    PAD_BUTTON_NAMES,
    PAD_TRIGGERS,
    layout_of,
)
from pyengine.input.actions import ANYONE
from pyengine.input.editing import CARET_KEYS, command
from pyengine.input.input import Caret, Input


class InputDevices(InputFeed):
    """Translates the page's events into input events for a world."""

    def __init__(self, actions: Input, size: tuple[int, int]) -> None:
        super().__init__(actions, size)
        self._source = page().input
        self._modes = False, False, False  # as the page was last told
        self._caret: Caret | None = None
        self._players: dict[int, int] = {}  # by the browser's index of each pad
        self._source.open()
        self._hear_all()  # now, since a setup function may label keys or count pads

    def poll(self) -> None:
        """Apply the mouse and typing modes, then handle all pending events."""
        if (modes := self._wanted_modes()) != self._modes:
            self._modes = modes
            self._source.setModes(*modes)
        if (caret := self._input._caret if self._input._has_field else None) != self._caret:
            self._caret = caret
            self._source.setCaret(*caret or (0, 0, 0, ""))
        self._hear_all()

    def close(self) -> None:
        """Stop listening, and release whatever is still down."""
        self._source.close()
        self._release(ANYONE)
        while self._players:
            self._pad_players.remove(self._players.popitem()[1])

    def _hear_all(self) -> None:
        if events := self._source.take():
            for event in json.loads(events):
                self._hear(event)
        self._tell_layout()

    def _hear(self, event: list[Any]) -> None:
        match event:
            case "key", code, down if code in KEY_NAMES:
                self._set_key(KEY_NAMES[code], ANYONE, float(down))
            case "repeat", code if KEY_NAMES.get(code) in CARET_KEYS:  # the first press is `Input`'s
                self._type(self._input._command_for(KEY_NAMES[code]))
            case "text", text:
                self._type(_printable(text))
            case "compose", text:
                self._edit(f"compose {_printable(text)}")
            case "backspace", True if self._input._has_field:
                self._edit("word backspace")
            case "backspace", _:
                self._type("\b")
            case "edit", words:
                self._edit(words)
            case "pointer", x, y, buttons, captured:
                self._point_at((float(x), float(y)), captured=captured)
                for bit, name in enumerate(MOUSE_BUTTON_NAMES):
                    self._set_key(name, ANYONE, float(buttons >> bit & 1))
            case ("motion" | "wheel") as kind, x, y:
                self._input._hear((kind, float(x), float(y)))
            case ["leave"]:
                self._set_away(True)
            case ["blur"]:
                self._lose_focus()
            case ["windowed"]:  # the player has left the full screen, which no page can prevent
                self._input._world.window.fullscreen = False
            case "layout", characters:
                self._layout = layout_of(characters)
            case "pad", index, model, buttons, sticks:
                self._hear_pad(index, model, buttons, sticks)
            case "unplug", index if index in self._players:
                self._pad_players.remove(self._players.pop(index))

    def _edit(self, words: str) -> None:
        if self._input._has_field:
            self._type(command(words))

    def _hear_pad(self, index: int, model: str, buttons: list[float], sticks: list[float]) -> None:
        if index not in self._players:
            if self._pad_players.is_full:
                return
            self._players[index] = self._pad_players.add(model)
        player = self._players[index]
        for number, name in PAD_BUTTON_NAMES.items():
            self._set_key(name, player, float(buttons[number] > 0.5))
        self._pad_players.report_axes(player, sticks + buttons[PAD_TRIGGERS], self._input.dead_zone)


def _printable(text: str) -> str:
    return "".join(character for character in text if character >= " " and character != "\x7f")

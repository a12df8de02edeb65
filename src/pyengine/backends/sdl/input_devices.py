"""The keyboard, mouse, pads and the window's own events, fed to a world's input.

`WindowPlatform` polls once a frame.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from ctypes import byref
from typing import Any

from pyengine.backends.input_feed import InputFeed
from pyengine.backends.sdl import text_entry
from pyengine.backends.sdl.library import sdl2
from pyengine.backends.sdl.pads import Pads
from pyengine.backends.sdl.window import Window
from pyengine.input.actions import ANYONE
from pyengine.input.input import Input
from pyengine.input.keys import KEYS, MOUSE_BUTTONS, PRINTED

# Replacements that turn the engine's key names into SDL's, applied in this order.
_SPELLINGS = {
    "intl_backslash": "nonusbackslash",
    "intl_ro": "international1",
    "intl_yen": "international3",
    "menu": "application",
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


def _scancode(name: str) -> int:
    for ours, theirs in _SPELLINGS.items():
        name = name.replace(ours, theirs)
    return int(getattr(sdl2, f"SDL_SCANCODE_{name.upper()}"))


_KEY_NAMES = {_scancode(name): name for name in KEYS} | {sdl2.SDL_SCANCODE_NONUSHASH: "backslash"}
_BUTTON_NAMES = dict(enumerate(MOUSE_BUTTONS, sdl2.SDL_BUTTON_LEFT))


def _layout() -> str:
    """What is printed on the keys, as `keys.printed_name` takes it."""
    printed = []
    for key, usual in PRINTED.items():
        code = sdl2.SDL_GetKeyFromScancode(_scancode(key))
        character = chr(code) if code <= sys.maxunicode and chr(code).isprintable() and code > 32 else usual
        printed.append(character.upper() if len(character.upper()) == 1 else character)
    return "" if printed == list(PRINTED.values()) else "".join(printed)


# SDL has one queue for the process, so whichever window reads it must pass events on to the others.
_listening: list[InputDevices] = []


class InputDevices(InputFeed):
    """Translates one window's SDL events into input events for a world."""

    def __init__(self, window: Window, actions: Input, on_close: Callable[[], None]) -> None:
        super().__init__(actions, window.size)
        self._window = window
        self._on_close = on_close
        self.intercept: Callable[[Any], bool] | None = None  # sees each event first; True consumes it
        self._in_window: tuple[int, int] | None = None  # the pointer, in the window's units
        self._in_shortcut = False
        self._layout = _layout()
        self._caret: object = None  # as SDL was last told
        self._typing = self._relative = self._hidden = False  # the modes last set in SDL
        self._pads = Pads(self._pad_players)
        self._tell_layout()  # now, since a setup function may label keys
        _listening.append(self)

    def poll(self) -> None:
        """Apply the mouse and typing modes, then handle all pending events."""
        self._set_modes(*self._wanted_modes())
        self._tell_layout()
        if self._typing and (caret := self._input._caret) is not None and caret[:3] != self._caret:
            self._caret = caret[:3]
            text_entry.place_candidates(self._window, caret)
        event = sdl2.SDL_Event()
        while sdl2.SDL_PollEvent(byref(event)):
            for devices in _listening:
                devices._hear(event)

    def lend_mouse(self, lent: bool) -> None:
        """Give the mouse to a tool, releasing its buttons in the game, or take it back."""
        self.mouse_lent = lent
        for name in MOUSE_BUTTONS:
            self._set_key(name, ANYONE, 0.0)

    def close(self) -> None:
        """Stop listening, and release whatever is still down."""
        _listening.remove(self)
        self._set_modes(False, False, False)
        self._release(ANYONE)
        self._pads.close()

    def _set_modes(self, typing: bool, relative: bool, hidden: bool) -> None:
        if typing != self._typing:
            (sdl2.SDL_StartTextInput if typing else sdl2.SDL_StopTextInput)()
        if relative != self._relative:
            sdl2.SDL_SetRelativeMouseMode(relative)
        if hidden != self._hidden:
            sdl2.SDL_ShowCursor(sdl2.SDL_DISABLE if hidden else sdl2.SDL_ENABLE)
        self._typing, self._relative, self._hidden = typing, relative, hidden

    def _hear(self, event: Any) -> None:
        ours = event.window.windowID in (0, self._window.id)  # windowID has one offset in all event types
        if self.intercept is not None and ours and self.intercept(event):
            return
        match event.type:
            case sdl2.SDL_KEYMAPCHANGED:
                self._layout = _layout()
            case sdl2.SDL_KEYDOWN | sdl2.SDL_KEYUP if ours:
                self._hear_key(event.key, event.type == sdl2.SDL_KEYDOWN)
            case sdl2.SDL_RENDER_DEVICE_RESET:  # this event has no window id
                self._window.recover()
            case sdl2.SDL_TEXTINPUT | sdl2.SDL_TEXTEDITING | sdl2.SDL_TEXTEDITING_EXT if ours:
                text = text_entry.from_text_event(event, self._input)
                self._type("" if self._in_shortcut else text)
            case sdl2.SDL_MOUSEMOTION if ours:
                self._hear_motion(event.motion)
            case sdl2.SDL_MOUSEBUTTONDOWN | sdl2.SDL_MOUSEBUTTONUP if ours:
                self._point(event.button.x, event.button.y)
                if name := _BUTTON_NAMES.get(event.button.button):
                    self._set_key(name, ANYONE, float(event.type == sdl2.SDL_MOUSEBUTTONDOWN))
            case sdl2.SDL_MOUSEWHEEL if ours:
                self._input._hear(("wheel", float(event.wheel.x), float(-event.wheel.y)))
            case sdl2.SDL_WINDOWEVENT if ours:
                self._hear_window(event.window.event)
            case sdl2.SDL_QUIT:
                self._on_close()
            case _:
                self._pads.hear(event, self._input.dead_zone)

    def _hear_key(self, event: Any, down: bool) -> None:
        key = event.keysym
        if (name := _KEY_NAMES.get(key.scancode)) and not event.repeat:
            self._set_key(name, ANYONE, float(down))
        # With Ctrl and a letter that is not Latin, SDL also reports the letter as typed.
        self._in_shortcut = down and name in PRINTED and text_entry.is_shortcut(key)
        if down and self._typing:
            self._type(text_entry.from_key(event, name, self._input))

    def _hear_window(self, change: int) -> None:
        match change:
            case sdl2.SDL_WINDOWEVENT_FOCUS_LOST:
                self._lose_focus()
            case sdl2.SDL_WINDOWEVENT_LEAVE:
                self._in_window = None
                self._set_away(True)
            case sdl2.SDL_WINDOWEVENT_SIZE_CHANGED if self._in_window is not None and not self._is_away:
                self._point(*self._in_window)
            case sdl2.SDL_WINDOWEVENT_CLOSE:
                self._on_close()

    def _hear_motion(self, event: Any) -> None:
        if self._relative:
            self._input._hear(("motion", float(event.xrel), float(event.yrel)))
        else:
            x, y = self._point(event.x, event.y)
            from_x, from_y = self._window.to_frame(event.x - event.xrel, event.y - event.yrel)
            self._input._hear(("motion", x - from_x, y - from_y))

    def _point(self, window_x: int, window_y: int) -> tuple[float, float]:
        place = self._window.to_frame(window_x, window_y)
        self._in_window = window_x, window_y
        self._point_at(place, captured=self._relative)
        return place

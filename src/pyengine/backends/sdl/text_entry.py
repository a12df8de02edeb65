"""What SDL's events mean while a game is typing: characters, the clipboard and input methods."""

from ctypes import c_void_p, cast, string_at
from typing import Any

from pyengine.backends.sdl.library import sdl2
from pyengine.backends.sdl.window import Window
from pyengine.input.editing import CARET_KEYS, command
from pyengine.input.input import Caret, Input


def from_text_event(event: Any, actions: Input) -> str:
    """The text to feed for characters that were typed, or are being composed."""
    if event.type == sdl2.SDL_TEXTINPUT:
        return _printable(event.text.text)
    if event.type == sdl2.SDL_TEXTEDITING:
        composed = event.edit.text
    else:  # a long one, which SDL has allocated
        address = c_void_p.from_buffer(event, type(event.editExt).text.offset)
        composed = string_at(address)
        sdl2.SDL_free(cast(address, c_void_p))
    return command(f"compose {_printable(composed)}") if actions._has_field else ""


def from_key(event: Any, name: str | None, actions: Input) -> str:
    """The text to feed for a key that goes down or repeats. The first press of a caret key is `Input`'s."""
    key, caret = event.keysym, actions._caret if actions._has_field else None
    # A shortcut goes by its letter; or, on a layout with no Latin letters, by its place on a US keyboard.
    letter = (chr(key.sym) if 32 < key.sym < 127 else name) if is_shortcut(key) else None
    if letter == "v" or (name == "insert" and key.mod & sdl2.KMOD_SHIFT):
        return _printable(sdl2.SDL_GetClipboardText() or b"")
    if caret is None:
        return "\b" if name == "backspace" else ""
    if name == "backspace":
        return command("word backspace") if key.mod & (sdl2.KMOD_CTRL | sdl2.KMOD_ALT) else "\b"
    if letter in ("c", "x") and caret.selection:
        sdl2.SDL_SetClipboardText(caret.selection.encode(errors="replace"))
    if letter in ("a", "x"):
        return command("all" if letter == "a" else "cut")
    return actions._command_for(name) if event.repeat and name in CARET_KEYS else ""


def is_shortcut(key: Any) -> bool:
    """Whether Ctrl or Command is held. AltGr, which types characters, is Ctrl and Alt on Windows."""
    return bool(key.mod & (sdl2.KMOD_CTRL | sdl2.KMOD_GUI)) and not key.mod & sdl2.KMOD_ALT


def place_candidates(window: Window, caret: Caret) -> None:
    """Have an input method show its choices beside the caret."""
    width, height = window.size
    if 0 <= caret.x <= width and 0 <= caret.top <= caret.bottom <= height:
        (x, top), (_, bottom) = (
            window.from_frame(caret.x, caret.top),
            window.from_frame(caret.x, caret.bottom),
        )
        sdl2.SDL_SetTextInputRect(sdl2.SDL_Rect(x, top, 1, bottom - top))


def _printable(encoded: bytes) -> str:
    text = encoded.decode(errors="replace")
    return "".join(character for character in text if character >= " " and character != "\x7f")

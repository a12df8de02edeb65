"""The names of all that can be bound. A key is named for its place on a US keyboard, whatever the layout."""

from collections.abc import Iterable
from string import ascii_lowercase, digits

from pyengine._core.support.errors import ArgumentError, BadValueError, suggest

WAYS = ("left", "right", "up", "down")

# What is printed on each key that differs between layouts, on a US keyboard or on those that have the key.
PRINTED = {
    **{key: key.upper() for key in ascii_lowercase + digits},
    "minus": "-",
    "equals": "=",
    "left_bracket": "[",
    "right_bracket": "]",
    "backslash": "\\",
    "semicolon": ";",
    "apostrophe": "'",
    "grave": "`",
    "comma": ",",
    "period": ".",
    "slash": "/",
    "intl_backslash": "<",
    "intl_ro": "_",
    "intl_yen": "\N{YEN SIGN}",
}
TYPING_KEYS = (
    *PRINTED,
    *("space", "backspace"),
    *(f"keypad_{key}" for key in (*digits, "plus", "minus", "multiply", "divide", "period")),
)
KEYS = (
    *TYPING_KEYS,
    *WAYS,
    *(f"f{number}" for number in range(1, 13)),
    *("enter", "keypad_enter", "escape", "tab", "caps_lock", "pause", "menu"),
    *("insert", "delete", "home", "end", "page_up", "page_down"),
    *("left_shift", "right_shift", "left_ctrl", "right_ctrl", "left_alt", "right_alt"),
)
MOUSE_BUTTONS = ("mouse_left", "mouse_middle", "mouse_right", "mouse_back", "mouse_forward")
IMPULSES = tuple(f"{source}_{way}" for source in ("wheel", "motion") for way in WAYS)  # these last one tick
PAD_BUTTONS = (
    *("pad_a", "pad_b", "pad_x", "pad_y", "pad_start", "pad_back"),
    *(f"pad_{way}" for way in WAYS),
    *("pad_left_shoulder", "pad_right_shoulder", "pad_left_stick", "pad_right_stick"),
)
PAD_AXES = (
    *(f"pad_{side}_stick_{way}" for side in ("left", "right") for way in WAYS),
    *("pad_left_trigger", "pad_right_trigger"),
)

_MEANINGS: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in KEYS + MOUSE_BUTTONS + IMPULSES + PAD_BUTTONS + PAD_AXES},
    **{name: (f"left_{name}", f"right_{name}") for name in ("shift", "ctrl", "alt")},
    "return": ("enter",),
}


def is_key(name: object) -> bool:
    return isinstance(name, str) and name in _MEANINGS


def keys_named(name: object) -> tuple[str, ...]:
    """The keys or buttons that a name stands for."""
    if not isinstance(name, str):
        raise ArgumentError(f"{name!r} is not a key's name; give strings such as 'space', one an argument")
    if name not in _MEANINGS:
        raise BadValueError(f"there is no key or button {name!r}; {suggest(name.lower(), _MEANINGS)}")
    return _MEANINGS[name]


def all_keys_named(names: Iterable[object]) -> tuple[str, ...]:
    """The keys or buttons that several names stand for, each once."""
    return tuple(dict.fromkeys(key for name in names for key in keys_named(name)))


def printed_name(key: str, layout: str) -> str:
    """`layout` has a character for each of `PRINTED`, or is empty for the US layout."""
    if key in PRINTED:
        return dict(zip(PRINTED, layout, strict=False)).get(key, PRINTED[key])
    return key.replace("_", " ").title()

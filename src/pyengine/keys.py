"""The names of keys and pad buttons. A key is named for its place on a US keyboard, whatever the layout."""

from string import ascii_lowercase, digits

from pyengine._core.errors import ArgumentError, BadValueError, suggest

KEYS = (
    *ascii_lowercase,
    *digits,
    *(f"f{number}" for number in range(1, 13)),
    *("left", "right", "up", "down", "space", "enter", "escape", "tab", "backspace", "caps_lock", "pause"),
    *("insert", "delete", "home", "end", "page_up", "page_down"),
    *("minus", "equals", "left_bracket", "right_bracket", "backslash", "semicolon", "apostrophe", "grave"),
    *("comma", "period", "slash"),
    *("left_shift", "right_shift", "left_ctrl", "right_ctrl", "left_alt", "right_alt"),
    *(f"keypad_{key}" for key in (*digits, "enter", "plus", "minus", "multiply", "divide", "period")),
)
PAD_BUTTONS = (
    *("pad_a", "pad_b", "pad_x", "pad_y", "pad_left", "pad_right", "pad_up", "pad_down"),
    *(
        "pad_start",
        "pad_back",
        "pad_left_shoulder",
        "pad_right_shoulder",
        "pad_left_stick",
        "pad_right_stick",
    ),
)

_MEANINGS: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in KEYS + PAD_BUTTONS},
    **{name: (f"left_{name}", f"right_{name}") for name in ("shift", "ctrl", "alt")},
    "return": ("enter",),
}


def keys_named(name: object) -> tuple[str, ...]:
    """The keys or buttons that a name stands for."""
    if not isinstance(name, str):
        raise ArgumentError(f"{name!r} is not a key's name; give strings such as 'space', one an argument")
    if name not in _MEANINGS:
        raise BadValueError(f"there is no key or button {name!r}; {suggest(name.lower(), _MEANINGS)}")
    return _MEANINGS[name]

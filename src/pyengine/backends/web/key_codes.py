"""The engine's names for a browser's keys and buttons. Both name a key for its place on a US keyboard."""

from pyengine.input.keys import KEYS, PRINTED, WAYS

_CODES = {
    **{way: f"Arrow{way.title()}" for way in WAYS},
    "equals": "Equal",
    "apostrophe": "Quote",
    "grave": "Backquote",
    "menu": "ContextMenu",
    "keypad_plus": "NumpadAdd",
    "keypad_minus": "NumpadSubtract",
    "keypad_period": "NumpadDecimal",
}


def _code(name: str) -> str:
    if name in _CODES:
        return _CODES[name]
    if len(name) == 1:
        return f"Digit{name}" if name.isdigit() else f"Key{name.upper()}"
    words = name.replace("keypad", "numpad").replace("ctrl", "control").split("_")
    return "".join(map(str.title, reversed(words) if words[0] in ("left", "right") else words))


KEY_NAMES = {_code(name): name for name in KEYS}
"""By `KeyboardEvent.code`."""

MOUSE_BUTTON_NAMES = ("mouse_left", "mouse_right", "mouse_middle", "mouse_back", "mouse_forward")
"""In the order of the bits of `MouseEvent.buttons`."""

PAD_BUTTON_NAMES = {
    **dict(enumerate(("pad_a", "pad_b", "pad_x", "pad_y", "pad_left_shoulder", "pad_right_shoulder"))),
    **dict(enumerate(("pad_back", "pad_start", "pad_left_stick", "pad_right_stick"), 8)),
    **dict(enumerate(("pad_up", "pad_down", "pad_left", "pad_right"), 12)),
}
"""By their numbers in the standard gamepad mapping."""

PAD_TRIGGERS = slice(6, 8)


def layout_of(characters: dict[str, str]) -> str:
    """What is printed on the keys, as `keys.printed_name` takes it, from the character of each code."""
    printed = []
    for key, usual in PRINTED.items():
        character = characters.get(_code(key), usual)
        character = character if len(character) == 1 and character.isprintable() else usual
        printed.append(character.upper() if len(character.upper()) == 1 else character)
    return "" if printed == list(PRINTED.values()) else "".join(printed)

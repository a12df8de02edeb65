"""The keys that stock components give to their actions, where a game has given none."""

from collections.abc import Mapping

from pyengine.input.actions import ANYONE
from pyengine.input.input import Input
from pyengine.input.keys import all_keys_named

DEFAULT_BINDINGS = {
    "left": ("left", "a", "pad_left", "pad_left_stick_left"),
    "right": ("right", "d", "pad_right", "pad_left_stick_right"),
    "up": ("up", "w", "pad_up", "pad_left_stick_up"),
    "down": ("down", "s", "pad_down", "pad_left_stick_down"),
    "jump": ("space", "pad_a"),
    "turn_left": ("pad_right_stick_left",),
    "turn_right": ("pad_right_stick_right",),
}
DEFAULT_BINDINGS_3D = {
    **{name: DEFAULT_BINDINGS[name] for name in ("left", "right", "turn_left", "turn_right")},
    "forward": ("up", "w", "pad_up", "pad_left_stick_up"),
    "back": ("down", "s", "pad_down", "pad_left_stick_down"),
    "rise": ("space", "pad_right_trigger"),
    "sink": ("shift", "pad_left_trigger"),
    "turn_up": ("pad_right_stick_up",),
    "turn_down": ("pad_right_stick_down",),
    "roll_left": ("q", "pad_left_shoulder"),
    "roll_right": ("e", "pad_right_shoulder"),
}
UI_BINDINGS = {
    **{f"ui_{way}": (way, f"pad_{way}", f"pad_left_stick_{way}") for way in ("left", "right", "up", "down")},
    "ui_next": ("tab",),
    "ui_reverse": ("shift",),
    "ui_accept": ("enter", "keypad_enter", "space", "pad_a"),
    "ui_click": ("mouse_left",),
}
LATER_UI_BINDINGS = {  # which a version 1 recording's digests do not have
    "ui_page_up": ("page_up", "pad_left_shoulder"),
    "ui_page_down": ("page_down", "pad_right_shoulder"),
    "ui_back": ("escape", "pad_b"),
}


def bind_defaults(
    input: Input, *actions: str | None, usual: Mapping[str, tuple[str, ...]] = DEFAULT_BINDINGS
) -> None:
    """Bind those of the actions that have a usual name and are not bound yet."""
    bind_missing(input, {action: usual[action] for action in actions if action and action in usual})


def bind_missing(input: Input, bindings: Mapping[str, tuple[str, ...]]) -> None:
    """Give keys to the actions that are not bound yet, until the game binds them."""
    for action, keys in bindings.items():
        if action not in input._bindings:
            input._scene.fall_back_on((ANYONE, action), all_keys_named(keys))

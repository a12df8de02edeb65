"""The keys that stock components give to their actions, where a game has given none."""

from pyengine.input.input import Input

DEFAULT_BINDINGS = {
    "left": ("left", "a", "pad_left", "pad_left_stick_left"),
    "right": ("right", "d", "pad_right", "pad_left_stick_right"),
    "up": ("up", "w", "pad_up", "pad_left_stick_up"),
    "down": ("down", "s", "pad_down", "pad_left_stick_down"),
    "jump": ("space", "pad_a"),
    "turn_left": ("pad_right_stick_left",),
    "turn_right": ("pad_right_stick_right",),
}


def bind_defaults(input: Input, *actions: str | None) -> None:
    """Bind those of the actions that have a usual name and are not bound yet."""
    bound = input.bindings
    for action in actions:
        if action in DEFAULT_BINDINGS and action not in bound:
            input.bind(action, *DEFAULT_BINDINGS[action])

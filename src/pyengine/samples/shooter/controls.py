"""The actions, and how to tell the player of them."""

import pyengine as pe

# What the player can rebind, on the options screen.
KEYS: dict[str, tuple[str, ...]] = {
    "left": ("left", "a", "pad_left", "pad_left_stick_left"),
    "right": ("right", "d", "pad_right", "pad_left_stick_right"),
    "jump": ("space", "z", "up", "w", "pad_a"),
    "shoot": ("x", "j", "pad_x", "pad_right_trigger"),
    "rewind": ("c", "k", "pad_y", "pad_left_trigger"),
    "restart": ("r", "pad_back"),
}
SHORT = {"LEFT": "←", "RIGHT": "→", "UP": "↑", "DOWN": "↓"}


def bind(world: pe.World) -> None:
    """Bind the default keys. Those that the player has chosen still hold."""
    for action, keys in KEYS.items():
        world.input.bind(action, *keys)
    world.input.bind("pause", "escape", "p", "pad_start")
    world.input.bind("ui_accept", "enter", "space", "z", "pad_a")


def named(world: pe.World, text: str) -> str:
    """With `{jump}` and its like replaced by the player's key, or by a button if a pad is plugged in."""
    has_pad, bindings = world.input.player(1).has_pad, world.input.bindings

    def name(action: str) -> str:
        keys = [key for key in bindings[action] if key.startswith("pad_") == has_pad]
        label = world.input.key_label(keys[0]).upper() if keys else "?"
        return f"({label.removeprefix('PAD ')})" if has_pad else SHORT.get(label, label)

    run, pause = ("STICK", "START") if has_pad else (name("left") + name("right"), "ESC")
    return text.format(run=run, jump=name("jump"), shoot=name("shoot"), rewind=name("rewind"), pause=pause)

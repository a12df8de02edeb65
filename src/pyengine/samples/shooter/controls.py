"""The actions, and how to tell the player of them."""

import pyengine as pe


def bind(world: pe.World) -> None:
    world.input.bind("left", "left", "a", "pad_left", "pad_left_stick_left")
    world.input.bind("right", "right", "d", "pad_right", "pad_left_stick_right")
    world.input.bind("jump", "space", "z", "up", "w", "pad_a")
    world.input.bind("shoot", "x", "j", "pad_x", "pad_right_trigger")
    world.input.bind("rewind", "c", "k", "pad_y", "pad_left_trigger")
    world.input.bind("restart", "r", "pad_back")
    world.input.bind("pause", "escape", "p", "pad_start")
    world.input.bind("ui_accept", "enter", "space", "z", "pad_a")


def named(world: pe.World, text: str) -> str:
    """With `{jump}` and its like replaced by a key, or by a button if a pad is plugged in."""
    if world.input.player(1).has_pad:
        return text.format(run="STICK", jump="(A)", shoot="(X)", rewind="(Y)", pause="START")
    return text.format(run="←→", jump="SPACE", shoot="X", rewind="C", pause="ESC")

"""The player's options, which are kept in a text file, and the screen that changes them."""

import contextlib
import sys
from functools import partial

import pyengine as pe

from . import saving
from .controls import KEYS
from .media import INK, PAPER


class Options(pe.Settings):
    music: float = 1.0
    effects: float = 1.0
    fullscreen: bool = False
    keys: dict[str, tuple[str, ...]] = KEYS


def apply(options: Options, world: pe.World) -> None:
    """Put them into effect, in this scene and all later ones. The default keys must be bound first."""
    world.window.fullscreen = options.fullscreen
    for group, volume in (("music", options.music), ("effects", options.effects)):
        world.audio.set_volume(group, min(max(0, volume), 1))
    for action in KEYS:
        with contextlib.suppress(pe.EngineError):  # the file may name a key that does not exist
            world.input.bind(action, *options.keys.get(action, KEYS[action]))


def add_options(world: pe.World, column: pe.Entity) -> None:
    """Fill a column with a widget for each option."""
    options = Options.open(saving.GAME)

    def change(name: str, value: object) -> None:
        setattr(options, name, value)
        apply(options, world)
        try:
            options.save()
        except pe.SaveError as error:
            print(error, file=sys.stderr)
            saving.tell(world, "The options could not be saved")

    def rebind(keys: object) -> None:
        change("keys", {action: world.input.bindings[action] for action in KEYS})

    rows = world.spawn(pe.Scroll(width=220, height=104, gap=1), parent=column)
    for widget in (
        pe.Slider("Music", value=options.music, step=0.1, on_change=partial(change, "music")),
        pe.Slider("Sounds", value=options.effects, step=0.1, on_change=partial(change, "effects")),
        pe.Checkbox("Full screen", checked=options.fullscreen, on_change=partial(change, "fullscreen")),
        *(pe.KeyBinder(action.title(), action=action, on_change=rebind) for action in KEYS),
        pe.Button("Default keys", align="left", on_activate=partial(change, "keys", KEYS)),
    ):
        widget.color, widget.background, widget.padding = INK, PAPER, 3
        world.spawn(widget, parent=rows)

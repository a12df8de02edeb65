"""The player's options, the screen that changes them, and translation."""

import contextlib
import gettext
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Literal

from theme import Button, Checkbox, Slider, Style, window

import pyengine as pe

GAME = "last-ferry"
WAYS = {"up": "w", "down": "s", "left": "a", "right": "d"}
KEYS = {way: (key, way, f"pad_{way}", f"pad_left_stick_{way}") for way, key in WAYS.items()}


class Options(pe.Settings):
    music: float = 0.6
    effects: float = 0.8
    fullscreen: bool = False
    language: Literal["en", "fr"] = "en"
    keys: dict[str, tuple[str, ...]] = {**KEYS, "talk": ("space", "enter", "pad_a")}


class Wording(pe.Component):
    """Shows words in the map's world, which outlives a change of language."""

    def reword(self) -> None:
        raise NotImplementedError

    @pe.on(pe.Restored)
    def catch_up(self, message: pe.Restored) -> None:
        self.reword()  # the save may be in another language


options = Options.open(GAME)


@cache
def catalog(language: str) -> gettext.NullTranslations:
    return gettext.translation("ferry", Path(__file__).parent / "locale", [language], fallback=True)


def _(text: str) -> str:
    return catalog(options.language).gettext(text)


def N_(text: str) -> str:
    """Marks a text for xgettext, to be translated when it is shown."""
    return text


class KeyBinder(Style, pe.KeyBinder):
    def key_label(self, key: str) -> str:
        return _(super().key_label(key))  # the catalog has the names of the default keys


def reword_all(world: pe.World) -> None:
    """Update the words in the scenes under a menu, which are frozen but in sight."""
    for scene in world.scenes:
        for each in scene.query(Wording):
            each.reword()


def apply(world: pe.World) -> None:
    world.window.fullscreen = options.fullscreen
    for group, volume in (("music", options.music), ("effects", options.effects)):
        world.audio.set_volume(group, min(max(0, volume), 1))  # the player may have edited the file


def bind(world: pe.World) -> None:
    world.input.bind("menu", "escape", "pad_start")
    world.input.bind("point", "mouse_left")
    for action, default in Options().keys.items():
        world.input.bind(action, *default)
        with contextlib.suppress(pe.EngineError):  # the file may name a key that does not exist
            world.input.bind(action, *options.keys[action])


def options_screen(rebuild: Callable[[], object], world: pe.World) -> None:
    """`rebuild` replaces the menu underneath, in the new language."""

    def change(name: str, value: object) -> None:
        setattr(options, name, value)
        apply(world)
        try:
            options.save()
        except pe.SaveError as error:
            print(error, file=sys.stderr)
            column.children[0][pe.Label].text = _("The options could not be saved")

    def rebind(keys: object) -> None:
        change("keys", {action: world.input.bindings[action] for action in names})

    def switch_language() -> None:
        change("language", "fr" if options.language == "en" else "en")
        reword_all(world)
        world.scenes.pop()
        rebuild()
        world.scenes.push(partial(options_screen, rebuild), overlay=True)

    column = window(world, _("Options"), back=world.scenes.pop)
    rows = world.spawn(pe.Scroll(width=200, height=112, gap=1), parent=column)
    names = {"up": _("Up"), "down": _("Down"), "left": _("Left"), "right": _("Right"), "talk": _("Talk")}
    for widget in (
        Button(_("Language: English"), align="left", on_activate=switch_language),
        Slider(_("Music"), value=options.music, step=0.1, on_change=partial(change, "music")),
        Slider(_("Sounds"), value=options.effects, step=0.1, on_change=partial(change, "effects")),
        Checkbox(_("Full screen"), checked=options.fullscreen, on_change=partial(change, "fullscreen")),
        *(KeyBinder(names[a], action=a, prompt=_("Press a key"), on_change=rebind) for a in names),
    ):
        world.spawn(widget, parent=rows)
    world.spawn(Button(_("Back"), on_activate=world.scenes.pop), parent=column)

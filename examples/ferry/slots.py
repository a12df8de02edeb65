"""Three save slots, each with a caption."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from options import GAME, _
from story import PLACES, Journey
from theme import Button, window

import pyengine as pe


def slots() -> list[Path]:
    return [pe.user_folder(GAME) / f"slot{number}.save" for number in (1, 2, 3)]


def caption(slot: Path) -> str:
    try:
        info = pe.save_info(slot)
        minutes, seconds = divmod(info["seconds"], 60)
        return f"{info['name']}, {minutes}:{seconds:02}\n{_(PLACES[info['place']])}"
    except FileNotFoundError:
        return _("Empty")
    except (pe.SaveError, KeyError):
        return _("Unreadable")


def ask_to_replace(world: pe.World) -> None:
    no, yes = partial(world.scenes.pop, False), partial(world.scenes.pop, True)
    buttons = Button(_("Keep it"), on_activate=no), Button(_("Replace it"), on_activate=yes)
    window(world, _("This slot has a save"), *buttons, back=no)


def show_slots(world: pe.World, title: str, use: Callable[[Path], None], saving: bool) -> None:
    async def attempt(slot: Path) -> None:
        if saving and slot.exists() and not await world.scenes.push(ask_to_replace, overlay=True):
            return
        try:
            use(slot)
        except pe.SaveError as error:
            print(error, file=sys.stderr)
            column.children[0][pe.Label].text = _("Could not save") if saving else _("Could not load")

    def choose(slot: Path) -> None:
        world.start_script(attempt(slot))

    column = window(world, title, back=world.scenes.pop)
    for slot in slots():
        button = Button(caption(slot), width=170, height=26, on_activate=partial(choose, slot))
        button.enabled = saving or slot.exists()
        world.spawn(button, parent=column)
    world.spawn(Button(_("Back"), on_activate=world.scenes.pop), parent=column)


def save_screen(game: pe.World, journey: Journey, world: pe.World) -> None:
    def save(slot: Path) -> None:
        place = game.one(pe.Level).path.stem
        game.save(slot, info={"name": journey.name, "place": place, "seconds": int(journey.seconds)})
        world.scenes.replace(partial(save_screen, game, journey), overlay=True)

    show_slots(world, _("Save"), save, saving=True)


def load_screen(world: pe.World) -> None:
    def load(slot: Path) -> None:
        world.scenes.clear(pe.World.load(slot, assets=world.assets), fade=0.6)

    show_slots(world, _("Load"), load, saving=False)

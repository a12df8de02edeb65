"""Save and continue. A save is the whole world, in one file in the user's folder."""

import sys
from pathlib import Path

import pyengine as pe

from .media import HEIGHT, PAPER, RED, WIDTH
from .referee import Progressed, Referee

GAME = "last-rocket-home"


def save_file() -> Path:
    return pe.user_folder(GAME) / "game.save"


def tell(world: pe.World, text: str, color: str = RED) -> None:
    """Show a notice for a few seconds, in place of the last."""
    if last := world.find("notice"):
        last.destroy()
    label = pe.Label(text, color, wrap=WIDTH - 24, padding=3, background=PAPER)
    world.spawn(pe.Transform(WIDTH / 2, HEIGHT - 28), label, pe.Lifetime(5), name="notice")


def save(game: pe.World, shown: pe.World) -> bool:
    """Returns whether it worked. If not, it says so in the world that is `shown`."""
    try:
        game.save(save_file())
    except pe.SaveError as error:
        print(error, file=sys.stderr)
        tell(shown, "The game could not be saved")
        return False
    return True


def load(shown: pe.World) -> pe.World | None:
    """The saved game; or None, and a notice in the world that is `shown`."""
    try:
        game = pe.World.load(save_file())
        game.one(Referee)  # it may be some other game's
    except pe.EngineError as error:
        print(error, file=sys.stderr)
        tell(shown, "The saved game cannot be read")
        return None
    return game


class Autosave(pe.Component):
    """Saves at each checkpoint and new level."""

    @pe.on(Progressed)
    def save_soon(self, progress: Progressed) -> None:
        self.world.defer(lambda: save(self.world, self.world))

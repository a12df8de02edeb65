"""A side-scrolling platform shooter. Play it with `pyengine demo`.

Read `factories.py` and `monsters.py` first: they show which small components make up each thing in the game.
"""

import pyengine as pe

from .bot import Bot
from .media import SIZE
from .menus import play, title
from .options import Options, apply
from .referee import Referee, State
from .saving import GAME

__all__ = ["SIZE", "TITLE", "finished", "play", "setup", "summary"]

TITLE = "Last Rocket Home"


def setup(world: pe.World, *, autoplay: bool = False) -> None:
    """Show the title in an empty world. With `autoplay`, a bot plays the whole game there instead."""
    if autoplay:
        play(world).add(Bot())
    else:
        title(world)
    apply(Options.open(GAME), world)


def finished(world: pe.World) -> bool:
    """Whether the game has been won."""
    return any(referee.state is State.WON for scene in world.scenes for referee in scene.query(Referee))


def summary(world: pe.World) -> str:
    """One line that says how the game stands."""
    for scene in world.scenes:
        for referee in scene.query(Referee):
            return (
                f"{referee.state.value}: level {referee.level + 1}, score {referee.score} "
                f"in {referee.seconds:.1f} s, deaths {referee.deaths}"
            )
    return "at the title"

"""How game code, which knows no window, ends the game."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Quit:
    """`world.post(pe.Quit())` ends the game after that tick. With no game running, it is only a message."""

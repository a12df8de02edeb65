"""The rules of a whole game: score, death, win and restart."""

from enum import Enum

import pyengine as pe

from . import hud, level
from .contact import Escaped, Lost, Scored

ESCAPE_POINTS = 1000


class State(Enum):
    PLAYING = "playing"
    DEAD = "dead"
    WON = "won"


class Referee(pe.Component, phase=pe.Phase.INPUT):
    """Hears what the level posts. Its entity is the only one that outlives a restart."""

    state: State = State.PLAYING
    score: int = 0
    best: int = 0
    seconds: float = 0.0
    attempt: int = 0

    def start(self) -> None:
        self.subscriptions = [
            self.world.subscribe(Scored, lambda scored: self.award(scored.points)),
            self.world.subscribe(Lost, self.lose),
            self.world.subscribe(Escaped, self.win),
        ]
        self.restart()

    def stop(self) -> None:
        for subscription in self.subscriptions:
            subscription.cancel()

    def update(self, dt: float) -> None:
        if self.world.input.pressed("quit"):
            self.world.post(pe.Quit())
        elif self.world.input.pressed("restart"):
            self.restart()
        elif self.state is State.PLAYING:
            self.seconds += dt
            self.show_standing()

    def restart(self) -> None:
        for entity in self.world:
            if entity != self.entity:
                entity.destroy()
        self.state, self.score, self.seconds = State.PLAYING, 0, 0.0
        self.attempt += 1
        level.build(self.world)
        hud.build(self.world)
        self.show_standing()

    def award(self, points: int) -> None:
        self.score += points
        self.best = max(self.best, self.score)
        self.show_standing()

    def lose(self, death: Lost) -> None:
        self.state = State.DEAD
        hud.announce(self.world, "YOU DIED", "#ff5068", f"Best score {self.best}\nPress R to try again")

    def win(self, escape: Escaped) -> None:
        self.state = State.WON
        self.award(ESCAPE_POINTS)
        detail = f"{self.score} points in {self.seconds:.1f} seconds\nPress R to play again"
        hud.announce(self.world, "HOMEWARD BOUND!", "#6fe3b4", detail)

    def show_standing(self) -> None:
        minutes, seconds = divmod(int(self.seconds), 60)
        hud.show(self.world, "score", f"SCORE {self.score}")
        hud.show(self.world, "clock", f"{minutes}:{seconds:02}")

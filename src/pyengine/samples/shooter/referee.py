"""The rules of a whole game: score, death, checkpoints, the next level, the win, and restarts."""

from enum import Enum

import pyengine as pe

from . import factories, levels
from .boss import Mood, Warden
from .media import MUSIC, SOUNDS
from .news import Escaped, Lost, Reached, Scored

LEVEL_POINTS = 1000
CHEER_SECONDS = 2.2  # between levels
MOURNING_SECONDS = 0.6  # before a jump tries again, so that one meant for the game does not


class State(Enum):
    PLAYING = "playing"
    DEAD = "dead"
    CLEARED = "cleared"
    WON = "won"


class Progressed:
    """Sent to the referee's entity at each new level and checkpoint."""


class Referee(pe.Component, phase=pe.Phase.INPUT):
    """Hears the news of the level. Its entity is the only one that outlives a level."""

    level: int = 0
    state: State = State.PLAYING
    since: float = 0.0  # seconds in that state
    score: int = 0
    banked: int = 0  # the score when the level began
    seconds: float = 0.0
    deaths: int = 0

    @property
    def over(self) -> bool:
        """Whether the game is won, and the rocket has had its moment."""
        return self.state is State.WON and self.since > 3

    def start(self) -> None:
        self.restart()

    def update(self, dt: float) -> None:
        self.since += dt
        if self.state is State.PLAYING:
            self.seconds += dt
        if self.world.input.pressed("restart"):
            self.restart()
        elif self.state is State.DEAD and self.since > MOURNING_SECONDS and self.world.input.pressed("jump"):
            self.revive()
        elif self.state is State.CLEARED and self.since > CHEER_SECONDS:
            self.level, self.banked = self.level + 1, self.score
            self.restart()
            self.send(Progressed())
        self.choose_music()

    def restart(self) -> None:
        """Begin the level afresh."""
        for entity in self.world:
            if entity != self.entity:
                entity.destroy()
        start = levels.load(self.world, levels.NAMES[self.level])
        self.respawn = self.world.spawn(factories.marker(start.x, start.y), name="respawn").transform
        self.score = self.banked
        self.revive()

    def revive(self) -> None:
        """Put the player at the last checkpoint, in the level as it stands."""
        camera = self.world.one(pe.Camera)
        camera.target = self.world.spawn(factories.player(self.respawn.x, self.respawn.y))
        camera.cut()
        self.state, self.since = State.PLAYING, 0.0

    def choose_music(self) -> None:
        """By how things stand, so that it is right after a load or a rewind too."""
        name = levels.NAMES[self.level]
        if self.state is State.WON:
            name = "title"
        elif any(warden.mood is not Mood.SLEEP for warden in self.world.query(Warden)):
            name = "warden"
        self.world.audio.play_music(MUSIC[name], volume=0.6, crossfade=0.8)

    @pe.on(Scored)
    def award(self, scored: Scored) -> None:
        self.score += scored.points

    @pe.on(Reached)
    def move_marker(self, checkpoint: Reached) -> None:
        self.respawn.x, self.respawn.y = checkpoint.x, checkpoint.y
        self.send(Progressed())

    @pe.on(Lost)
    def lose(self, death: Lost) -> None:
        self.state, self.since = State.DEAD, 0.0
        self.deaths += 1

    @pe.on(Escaped)
    def clear(self, escape: Escaped) -> None:
        self.state, self.since = State.WON if self.level == len(levels.NAMES) - 1 else State.CLEARED, 0.0
        self.score += LEVEL_POINTS
        self.world.audio.play(SOUNDS["fanfare"])

"""What stays on the screen while the world scrolls. It only reads the game, so it is no part of a save."""

import pyengine as pe

from . import media
from .boss import Mood, Warden
from .controls import named
from .factories import HEARTS
from .media import HEIGHT, WIDTH
from .referee import CHEER_SECONDS, Referee, State

FADE_SECONDS = 0.4
BAR_WIDTH = 120


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


class Hud(pe.Representation):
    """Built for the entity named "referee"."""

    def start(self) -> None:
        middle = WIDTH / 2
        self.hearts = [
            self.show(pe.Sprite(media.THINGS, screen=True), x=9 + 10 * n, y=10) for n in range(HEARTS)
        ]
        self.score = self.show(pe.Text("", media.GOLD, align="left", screen=True), x=42, y=10)
        self.clock = self.show(pe.Text("", media.INK, align="right", screen=True), x=WIDTH - 6, y=10)
        self.slot = self.show(pe.Shape(BAR_WIDTH + 4, 8, media.PAPER, screen=True), x=middle, y=10)
        bar = pe.Shape(0, 4, media.RED, origin_x=0, screen=True)
        self.bar = self.show(bar, x=middle - BAR_WIDTH / 2, y=10)
        self.band = self.show(pe.Shape(WIDTH, 44, media.PAPER, alpha=0.75, screen=True), x=middle, y=46)
        self.headline = self.show(pe.Text("", size=16, screen=True), x=middle, y=39)
        self.detail = self.show(pe.Text("", media.INK, screen=True), x=middle, y=58)
        self.farewell = self.show(pe.Text("", media.INK, screen=True), x=middle, y=HEIGHT - 10)
        self.curtain = self.show(pe.Shape(WIDTH, HEIGHT, media.PAPER, screen=True), x=middle, y=HEIGHT / 2)

    def update(self, dt: float) -> None:
        referee, player = self.entity[Referee], self.world.find("player")
        health = player[pe.Health].points if player else 0 if referee.state is State.DEAD else HEARTS
        for number, heart in enumerate(self.hearts):
            heart.frame = media.HEART if number < health else media.NO_HEART
        self.score.text, self.clock.text = f"{referee.score:05}", clock(referee.seconds)

        awake = [warden.health for warden in self.world.query(Warden) if warden.mood is not Mood.SLEEP]
        self.slot.visible = self.bar.visible = bool(awake)
        for boss in awake:
            self.bar.width = BAR_WIDTH * boss.points / boss.maximum

        self.headline.text, self.headline.color, self.detail.text = self.banner(referee)
        self.band.visible = bool(self.headline.text)
        self.farewell.text = named(self.world, "Thanks for playing! Press {jump}") if referee.over else ""
        light = {State.PLAYING: referee.since, State.CLEARED: CHEER_SECONDS - referee.since}
        self.curtain.alpha = 1 - max(0, min(light.get(referee.state, FADE_SECONDS) / FADE_SECONDS, 1))
        self.curtain.visible = self.curtain.alpha > 0

    def banner(self, referee: Referee) -> tuple[str, str, str]:
        """A headline, its color, and a line under it."""
        tally = f"Score {referee.score}   Time {clock(referee.seconds)}   Deaths {referee.deaths}"
        match referee.state:
            case State.PLAYING if referee.since < 2:
                return self.world.one(pe.Level).properties["title"], media.GOLD, f"Level {referee.level + 1}"
            case State.DEAD:
                return (
                    "YOU DIED",
                    media.RED,
                    named(self.world, "Hold {rewind} to rewind, or {jump} to try again"),
                )
            case State.CLEARED:
                return "LEVEL CLEAR", media.CYAN, tally
            case State.WON:
                return "HOMEWARD BOUND!", media.LIME, tally
        return "", media.INK, ""

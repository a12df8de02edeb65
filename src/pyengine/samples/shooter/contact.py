"""What happens when things meet, and the messages that tell the referee."""

from dataclasses import dataclass

import pyengine as pe

from .effects import Exhaust, burst, caption

HEROES, FOES = 1, 2  # teams: a `pe.Damage` spares a `pe.Health` of its own


@dataclass(frozen=True)
class Scored:
    points: int


class Lost:
    """Posted when the player dies."""


class Escaped:
    """Posted when the player reaches the rocket."""


class Claimed:
    """Sent to an entity that has been picked up."""


class Mortal(pe.Component):
    """Ends the game when its `pe.Health` runs out."""

    @pe.on(pe.Died)
    def die(self, death: pe.Died) -> None:
        burst(self.entity, "#f58a34", 28)
        self.world.post(Lost())


class Shatter(pe.Component):
    """Breaks on a wall."""

    @pe.on(pe.Hit)
    def shatter(self, hit: pe.Hit) -> None:
        burst(self.entity, "#ffd95a", 3)
        self.entity.destroy()


class Pickup(pe.Component):
    """Is claimed when the player touches it."""

    @pe.on(pe.Touch)
    def collect(self, touch: pe.Touch) -> None:
        if pe.Controls in touch.other:
            self.send(Claimed())


class Bounty(pe.Component):
    """When claimed or killed, it scores, and vanishes in sparks."""

    points: int
    color: str

    @pe.on(Claimed)
    @pe.on(pe.Died)
    def pay(self, message: Claimed | pe.Died) -> None:
        burst(self.entity, self.color, 10)
        self.world.spawn(caption(self.transform.x, self.transform.y - 10, f"+{self.points}"))
        self.world.post(Scored(self.points))
        self.entity.destroy()


class Goal(pe.Component):
    """Takes the player on board, and lifts off."""

    @pe.on(pe.Touch)
    def board(self, touch: pe.Touch) -> None:
        if pe.Controls in touch.other:
            touch.other.destroy()
            self.entity.add(pe.Body(gravity=-60), Exhaust(), pe.DestroyOutsideCamera(margin=80))
            self.world.post(Escaped())

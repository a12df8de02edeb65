"""What happens when things meet, and the messages that tell the referee."""

from dataclasses import dataclass

import pyengine as pe

from .effects import Exhaust, burst, caption
from .player import Controls


@dataclass(frozen=True)
class Scored:
    points: int


class Died:
    """Posted when the player dies."""


class Escaped:
    """Posted when the player reaches the rocket."""


class Claimed:
    """Sent to an entity that has been shot or picked up."""


class Deadly(pe.Component):
    """Marks what kills a `Mortal`."""


class Shootable(pe.Component):
    """Marks what a `Bullet` destroys."""


class Mortal(pe.Component):
    """Dies on touching anything `Deadly`."""

    @pe.on(pe.Touch)
    def die(self, touch: pe.Touch) -> None:
        if Deadly in touch.other:
            burst(self.entity, "#f58a34", 28)
            self.world.post(Died())
            self.entity.destroy()


class Bullet(pe.Component):
    """Destroys the first `Shootable` that it touches, and itself there or at a wall."""

    @pe.on(pe.Touch)
    def strike(self, touch: pe.Touch) -> None:
        if Shootable in touch.other:
            touch.other.send(Claimed())
            self.entity.destroy()

    @pe.on(pe.Hit)
    def shatter(self, hit: pe.Hit) -> None:
        burst(self.entity, "#ffd95a", 3)
        self.entity.destroy()


class Pickup(pe.Component):
    """Is claimed when the player touches it."""

    @pe.on(pe.Touch)
    def collect(self, touch: pe.Touch) -> None:
        if Controls in touch.other:
            self.send(Claimed())


class Bounty(pe.Component):
    """When claimed, it scores, and vanishes in sparks."""

    points: int
    color: str

    @pe.on(Claimed)
    def pay(self, claim: Claimed) -> None:
        burst(self.entity, self.color, 10)
        self.world.spawn(*caption(self.transform.x, self.transform.y - 10, f"+{self.points}"))
        self.world.post(Scored(self.points))
        self.entity.destroy()


class Goal(pe.Component):
    """Takes the player on board, and lifts off."""

    @pe.on(pe.Touch)
    def board(self, touch: pe.Touch) -> None:
        if Controls in touch.other:
            touch.other.destroy()
            self.entity.add(pe.Body(gravity=-60), Exhaust(), DestroyOutsideCamera(margin=80))
            self.world.post(Escaped())


class DestroyOutsideCamera(pe.Component):
    """Removes its entity once it is out of sight, so that nothing is shot before it is seen."""

    margin: float = 4.0

    def update(self, dt: float) -> None:
        if not self.world.one(pe.Camera).view.contains(self.transform.x, self.transform.y, self.margin):
            self.entity.destroy()

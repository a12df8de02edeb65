"""The components that programs in a world use. It runs after game_library.py, in the same globals."""

from game_library import FIRST, Subject, begin, note, rng
from game_values import Prod, Wound  # noqa: F401

import pyengine as pe

RED, BLUE = pe.Image("red.svg"), pe.Image("blue.svg")


class Vitals(pe.Component):
    SHOWN = "life", "hits", "tag", "friend", "history", "enabled"
    life: float = 10.0
    hits: int = 0
    tag: str = "a"
    friend: pe.Entity | None = None

    def start(self):
        self.history = []

    def stop(self):
        note(("stopped", self.entity))

    @pe.on(Wound)
    def suffer(self, message, sender):
        self.life -= message.amount
        self.hits += 1
        self.history.append(sender and sender.entity)
        if self.life < -20:
            self.entity.destroy()


class ToughVitals(Vitals):
    @property
    def tag(self):
        return "tough"

    def suffer(self, message, sender):
        super().suffer(Wound(message.amount / 2), sender)


class Cinder(pe.Component):
    SHOWN = "heat", "age", "enabled"
    heat: float = 1.0

    def start(self):
        self.age = note(0)

    def update(self, dt):
        self.age += 1
        self.transform.x += self.heat
        if self.age > 2:
            self.entity.destroy()


class Mote(pe.Component):
    """Only numbers and no hook, so specialised code needs no object for it."""

    SHOWN = "size", "count"
    size: float = 1.0
    count: int = 0


class Performer(Subject, pe.Component):
    """A program defines `Lead`, a subclass."""

    SHOWN = (*Subject.SHOWN, "number", "enabled")
    vitals: Vitals = pe.sibling()
    body: pe.Body = pe.sibling()
    sprite: pe.Sprite = pe.sibling()
    cinder: Cinder | None = pe.sibling()
    hp: int = 0
    speed: float = 0.0
    awake: bool = False

    def __init__(self, n):
        Subject.__init__(self, n)
        self.number, self.other = n, self


def populate(world, lead):
    begin()
    world.preload(RED, BLUE)
    world.wait_for_resources()
    performers = [lead((n + FIRST) % 4) for n in range(3)]
    for n, performer in enumerate(performers):
        performer.other = performers[n - 1]
        parts = ToughVitals() if n == 2 else Vitals(), pe.Body(vx=n), pe.Sprite(RED), pe.Collider(4, 4)
        world.spawn(pe.Transform(x=3 * n, y=n), performer, *parts, name=f"n{n}")
    world.spawn(pe.Transform(x=2), Vitals(), Cinder(), pe.Collider(2, 2))
    world.subscribe(Wound, note)
    rng.seed(1)
    return performers

"""Generated worlds of ordinary Python values, whose future depends on order, identity and shared memory.

Run as a script, it loads each save that it is given, plays on, and prints what came of it.
"""

import collections
import enum
import json
import sys
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple

import numpy

import pyengine as pe

TICKS = 25


class State:
    def __init__(self, name):
        self.name = name


@dataclass(frozen=True)
class Cell:
    x: int
    y: int


class Spot(NamedTuple):
    x: int
    y: int


class Power(enum.IntFlag):
    SWIM = 1
    FLY = 2


class Herd(set):
    pass


class Moods:
    CALM, CROSS = State("mood"), State("mood")


IDLE, NOTHING, RESTING, HOME = State("idle"), object(), "having a rest", (3, 4)
STATES = {"chase": State("chase"), "flee": [State("flee")]}
fallback = State("fallback")
CONSTANTS = [
    IDLE,
    NOTHING,
    RESTING,
    HOME,
    Moods.CALM,
    Moods.CROSS,
    STATES["chase"],
    STATES["flee"][0],
    fallback,
]


def member(chance, world):
    """Something that hashes alike in every process."""
    number = chance.randrange(60)
    beasts = list(world.query(Beast))
    makers = (
        lambda: number * 8,
        lambda: number / 4,
        lambda: (number, chance.randrange(3)),
        lambda: Cell(number, 1),
        lambda: Spot(number, 2),
        lambda: Power(number % 4),
        lambda: frozenset({number, number + 8}),
        lambda: chance.choice(beasts) if beasts else 0,
        lambda: chance.choice(beasts).entity if beasts else 0,
    )
    return chance.choice(makers)()


def number_of(value):
    if isinstance(value, pe.Component | pe.Entity):
        return getattr(value, "entity", value).id
    return hash(value) % 1009


class Beast(pe.Component):
    tally: int = 0

    def __init__(self, chance, pack=None):
        super().__init__()
        self.state = chance.choice(CONSTANTS)
        self.near = chance.choice((set, Herd))()
        self.seen = frozenset()
        self.notes = chance.choice(
            (dict, collections.OrderedDict, collections.UserDict, collections.Counter)
        )()
        self.grid = numpy.zeros((3, 4), chance.choice(("i8", "f4")))
        self.window = chance.choice((self.grid[1], self.grid[::-1, 1], self.grid.reshape(-1)[2:5]))
        self.subscription = None
        if pack is not None:
            pack.add(self)  # before it has an entity

    def start(self):
        if self.world.random.random() < 0.5:
            self.subscription = self.world.subscribe(pe.Destroyed, self.mourn)

    def mourn(self, message, weight=1):
        self.world.one(Warden).note(self.entity.id * weight)

    def update(self, dt):
        world, chance = self.world, self.world.random
        warden = world.one(Warden)
        warden.note(next((at for at, constant in enumerate(CONSTANTS) if constant is self.state), -1))
        for value in (*self.near, *self.seen, *self.notes):
            warden.note(number_of(value))
        self.window[0] += 1
        warden.note(int(self.grid.sum()))
        match chance.randrange(12):
            case 0 | 1 | 2 | 3:
                self.near.update(member(chance, world) for _ in range(chance.choice((1, 3, 3, 150))))
            case 4 if self.near:
                self.near -= set(list(self.near)[:: chance.randrange(1, 4)])
            case 5 if self.near:
                warden.note(number_of(self.near.pop()))
            case 6:
                self.seen = frozenset(self.near)
            case 7:
                self.notes[member(chance, world)] = chance.random()
            case 8:
                self.state = chance.choice(CONSTANTS)
            case 9 if self.subscription is not None:
                self.subscription.cancel()
            case 10:
                self.subscription = world.subscribe(pe.Destroyed, partial(self.mourn, weight=3))
            case 11 if chance.random() < 0.4:
                self.entity.destroy()
                world.spawn(Beast(chance, warden.pack if chance.random() < 0.5 else None))


class Warden(pe.Component):
    history: int = 0
    pack: set[Beast] = set()

    def note(self, number):
        self.history = (self.history * 31 + number) % 1_000_000_007

    def update(self, dt):
        for beast in self.pack:
            self.note(beast.entity.id)


def build(seed, *, compile=True):
    world, chance = pe.World(seed, compile=compile), Random(seed)
    warden = world.add(Warden())
    for _ in range(chance.randrange(1, 6)):
        world.spawn(Beast(chance, chance.choice((warden.pack, None))))
    world.step(chance.randrange(30))
    return world


def future(world):
    """The digests and the history, now and after some ticks."""
    before = world.digest()
    world.step(TICKS)
    return [before, world.one(Warden).history, world.digest()]


if __name__ == "__main__":
    print(json.dumps([future(pe.World.load(path)) for path in sys.argv[1:]]))

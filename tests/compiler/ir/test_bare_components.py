"""Specialised code spawns, adds, removes and loops without making components, and nothing can tell."""

import gc
import textwrap

import pytest
from side_by_side import WorldRun, compare_calls, compare_failing_guards, compare_with_little_time

import pyengine as pe

PROGRAM = """
import weakref

class Spark(pe.Component):
    SHOWN = "heat", "count", "lit", "enabled", "extra"
    heat: float = 1.5
    count: int = 0
    lit: bool = False

class Ember(Spark):
    pass

class Fuel(pe.Component):
    SHOWN = ("amount",)
    amount: float

class Flame(pe.Component):
    fuel: Fuel = pe.sibling()

class Meddler(pe.Component):
    trick: int = 0

    def start(self):
        note([(type(each).__name__, is_started(each)) for each in self.entity.components])
        if self.trick == 1:
            self.entity.remove(Spark)
        elif self.trick == 2:
            self.entity.destroy()
        elif self.trick == 3:
            raise ValueError("undone")

class Mortal(pe.Component):
    def __del__(self):
        note("freed")

class Keeper:
    def __del__(self):
        note("let go")

class Painted(pe.Component):
    picture = pe.Image("red.svg")

from pyengine._core.ecs.registry import is_started

def run(self, dt):
    world = self.world
    n = world.tick + self.number
    if not hasattr(self, "pets"):
        self.pets = [world.spawn(Spark(n), Fuel(2)), world.spawn(pe.Transform(n), Ember())]
        self.pets += world.spawn_many(2, Spark(3.0, 4))
    pet = self.pets[n % 4]
    for k in range(3):
        try:
{}
        except Exception as error:
            note(error)

class Lead(Performer):
    update = run
"""
BARE = "for _ in range(3): world.spawn(pe.Transform(n), Spark(k, n, k > 0)); world.spawn(Ember(k), Fuel(1))"
STATEMENTS = [
    "world.spawn(pe.Transform(n, k / 2), Spark(k, n, k > 1))",
    "note(world.spawn(Spark(lit=True, heat=n), Fuel(amount=k)).components)",
    "world.spawn(Spark(k, k), pe.Collider(2, 2), pe.Transform(y=k), pe.Sprite(RED))",
    "world.spawn(*[Spark(n), Fuel(1)]); world.spawn(Spark(n), name='named'); world.spawn(Spark(), Painted())",
    "spark = Spark(n); entity = world.spawn(spark, Fuel(k)); spark.count += 1; note(entity[Spark] is spark)",
    "both = Spark(n), Fuel(k); note(world.spawn(*both)[Fuel] is both[1])",
    "(lambda spark: (world.spawn(spark), note(spark.entity)))(Spark(k))",
    "(lambda spark: world.spawn(spark, spark))(Spark(k))",
    "world.spawn(Spark(n), Fuel(note(k) or 1.0), Spark(k) if n == 3 else Ember())",
    "world.spawn(Fuel(1), Meddler((n + k) % 4), Spark(k), pe.Transform(1))",
    "world.spawn(Flame(), Fuel(1) if n + k < 4 else Spark())",
    "world.spawn(Spark((1.5, 2, True, 2**60 + 1, 10**400, 'hot', None)[(n + 3 * k) % 7]))",
    "world.spawn(Spark(0, (1, True, 2**63, 2.0)[(n + k) % 4]), Fuel(1))",
    "world.spawn(Fuel() if n == 2 else Spark(1, heat=2) if n == 3 else Spark(1, enabled=False))",
    "Spark.start = (lambda spark: note(spark.heat)) if n + k == 4 else Spark.start; world.spawn(Spark(n))",
    "n + k == 4 and setattr(Spark, '__post_init__', lambda spark: note(spark.heat)); world.spawn(Spark(n))",
    "n + k == 4 and type('Late', (pe.Manager[Spark].__origin__,), {'__orig_bases__': (pe.Manager[Spark],), "
    "'added': lambda _, each: note(each.heat)}); world.spawn(Spark(n)); note(k)",
    "sparks = world.query(Spark); note(len(sparks)); world.spawn(Spark(k)); note(len(sparks))",
    "note([(a.heat, world.spawn(Spark(9)).id, sum(b.heat for b in world.query(Spark, without=Fuel)))"
    " for a in world.query(Spark, without=Fuel) if a.heat < 3 and k == 0])",
    "note(pet.alive); pet.destroy(); note((pet.alive, len(world), len(world.query(Spark))))",
    "entity = world.spawn(Spark(k)); entity.destroy(); entity.destroy(); entity.add(Fuel(1))\n"
    "note(entity.get(Fuel))",
    "child = world.spawn(Spark(k), parent=pet if pet.alive else None); k == 2 and pet.destroy()\n"
    "note(child.alive)",
    "note(Fuel in pet); pet.remove(Fuel) if Fuel in pet else pet.add(Fuel(k)); note(pet.get(Fuel))",
    "pet.add(Mortal()); note(k); pet.remove(Mortal); note(k)",
    "pet.add(Ember(k)); pet[Ember].extra = Keeper(); pet.remove(Ember); note(k)",
    "pet.add(Ember(k)); watch = weakref.ref(pet[Ember], lambda _: note('gone')); pet.remove(Ember)\n"
    "note(watch())",
    "pet.add(Ember(k)); ember = pet[Ember]; pet.remove(Ember); ember.heat += 1\n"
    "note((ember.heat, Ember in pet))",
    "entity = world.spawn(Fuel(1), Flame()); entity.remove(Flame if n + k < 4 else Fuel)\n"
    "entity.remove(Fuel)",
    "entity = world.spawn(Spark(), Ember()); entity.remove(Spark); entity.remove(Spark)\n"
    "entity.remove(Spark)",
    "pet.add(Fuel(1), Ember()) if n % 2 else pet.add(pe.Transform()); pet.remove(Fuel); pet.remove(Ember)",
    *[
        f"{BARE}\n{loop}"
        for loop in (
            "note([(t.x, s.heat, s.count, s.lit) for t, s in world.query(pe.Transform, Spark)])",
            "for s in world.query(Spark): s.heat += 1; note(s.heat)",
            "for s in world.query(Spark): note(s.count); s.entity[Spark].count = k; note(s.count)",
            "for s in world.query(Spark, without=Fuel): s.count > 1 and s.entity.remove(Spark); note(s.heat)",
            "for s in world.query(Spark): world.spawn(Fuel(s.heat)); s.entity.destroy(); note(s.heat)",
            "best = max(world.query(Spark), key=lambda s: s.heat + s.count); note((best, best.entity))",
            "note(sum(a is b for a in world.query(Fuel) if a.amount == 1 for b in world.query(Fuel)))",
            "for s, _ in ((s, s.heat) for s in world.query(Spark)): s.entity.remove(Spark); note(s)",
            "for s in world.query(Fuel): note(s.amount); n > 2 and setattr(Fuel, 'amount', property(bool))",
            "for s in world.query(Spark, without=Ember): Spark in pet and pet.remove(Spark); note(s.heat)",
            "for t, s in world.query(pe.Transform, Fuel): note(s.amount); pet.destroy(); note((t.x, s))",
            "for s in world.query(Spark): note(1 / (s.count - 2) + s.heat)",
        )
    ],
    "n > 1 and k == 2 and self.entity.remove(Lead); self.hp += 1; note(self.hp)",
]


def program(statement):
    return PROGRAM.format(textwrap.indent(statement, " " * 12))


@pytest.mark.parametrize("statement", STATEMENTS)
def test_a_change_does_what_it_does_in_python(statement):
    assert compare_calls(program(statement), WorldRun).native_calls


@pytest.mark.parametrize("statement", STATEMENTS[::6])
def test_generic_frames_can_take_over(statement):
    assert compare_with_little_time(program(statement), WorldRun)


@pytest.mark.parametrize("statement", STATEMENTS[:2])
def test_any_guard_can_fail(statement):
    assert compare_failing_guards(program(statement), WorldRun, follow=False, step=7)


class Drift(pe.Component):
    speed: float = 0.0


class Dizzy(pe.Component):
    seconds: float = 0.0


class Nest(pe.Component):
    total: float = 0.0

    def update(self, dt):
        made = [self.world.spawn(pe.Transform(x, 1), Drift(x / 2)) for x in range(100)]
        for entity in made:
            entity.add(Dizzy(2))
        self.total = sum(dizzy.seconds + drift.speed for drift, dizzy in self.world.query(Drift, Dizzy))
        for entity in made[::2]:
            entity.remove(Dizzy)
        for x in range(100):
            self.world.spawn(Drift(x), pe.Collider(1, 1, mask=0))


def objects_of(cls, world):
    return sum(type(each) is cls and each.world is world for each in gc.get_objects())


def test_components_that_nothing_looks_at_get_no_objects(no_hurry):
    world = pe.World()
    world.spawn(Nest())
    world.step(3)
    assert (len(world.query(Drift)), len(world.query(Dizzy))) == (600, 150)
    assert objects_of(Drift, world) + objects_of(Dizzy, world) < 20
    assert world.one(Nest).total == sum(
        2 + x / 2 for x in [*range(100), *range(1, 100, 2), *range(1, 100, 2)]
    )
    assert [drift.speed for drift in world.query(Drift)][:100] == [x / 2 for x in range(100)]


def test_components_that_remove_themselves_in_one_pass_are_freed_in_turn(no_hurry):
    class Fleeting(pe.Component):
        def update(self, dt):
            self.entity.remove(Fleeting)

        def __del__(self):
            left.append(len(world.query(Fleeting)))

    left, world = [], pe.World()
    for _ in range(100):
        world.spawn(Fleeting())
    world.step()
    assert left == list(range(99, -1, -1))

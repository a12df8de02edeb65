"""A digest changes with the state, and with nothing else."""

import math
import os
import subprocess
import sys
from dataclasses import field

import pytest

import pyengine as pe


class Pack(pe.Component):
    weight: float = 0.0
    count: int = 0
    things: list = field(default_factory=list)


def camp():
    world = pe.World(1)
    world.input.bind("jump", "space")
    world.spawn(Pack(things=[1, {"a": (2,)}]), name="first"), world.spawn(Pack(), name="second")
    return world


def pack(world):
    return world.find("first")[Pack]


CHANGES = {
    "nothing": lambda world: None,
    "float": lambda world: setattr(pack(world), "weight", 5e-324),
    "negative zero": lambda world: setattr(pack(world), "weight", -0.0),
    "int": lambda world: setattr(pack(world), "count", 1),
    "another's int": lambda world: setattr(world.find("second")[Pack], "count", 1),
    "item": lambda world: pack(world).things.append(None),
    "item's type": lambda world: pack(world).things.__setitem__(0, 1.0),
    "item as a bool": lambda world: pack(world).things.__setitem__(0, True),
    "order of items": lambda world: pack(world).things.reverse(),
    "deep item": lambda world: pack(world).things[1].update(a=(3,)),
    "undeclared": lambda world: setattr(pack(world), "extra", None),
    "enabled": lambda world: setattr(pack(world), "enabled", False),
    "name": lambda world: setattr(world.find("first"), "name", "third"),
    "parent": lambda world: setattr(world.find("first"), "parent", world.find("second")),
    "child": lambda world: setattr(world.find("second"), "parent", world.find("first")),
    "order": lambda world: setattr(world.find("first"), "update_order", (Pack,)),
    "spawn": lambda world: world.spawn(),
    "death": lambda world: world.find("first").destroy(),
    "removal": lambda world: world.find("first").remove(Pack),
    "tick": lambda world: world.step(),
    "pause": lambda world: setattr(world, "paused", True),
    "post": lambda world: world.post(1),
    "later post": lambda world: world.post(1, delay=1),
    "timer": lambda world: world.after(1, print),
    "random": lambda world: world.random.random(),
    "input": lambda world: world.input.press("jump"),
}


def test_every_change_gives_a_digest_of_its_own():
    found = {}
    for name, change in CHANGES.items():
        change(world := camp())
        assert found.setdefault(world.digest(), name) == name


def test_looking_subscribing_and_taking_snapshots_change_nothing():
    world = camp()
    world.spawn_many(5, pe.Lifetime(1))
    digest = world.digest()
    world.input.held("jump"), world.input.player(3), world.space.pairs(), world.subscribe(int, print)
    for component in (*world.query(pe.Lifetime), *world.query(pe.Transform), pack(world)):
        getattr(component, "__dict__", None)
    world.snapshot(), world.explain()
    assert world.digest() == digest


def test_all_nans_are_alike_and_sharing_does_not_count():
    one, other, shared = camp(), camp(), [1]
    pack(one).weight, pack(one).things = math.nan, [shared, shared, math.nan]
    pack(other).weight, pack(other).things = -math.nan, [[1], [1], -math.nan]
    assert one.digest() == other.digest()


@pytest.mark.parametrize("depth", [10, 20_000])
def test_a_change_shows_at_any_depth(depth):
    world = camp()
    inner = pack(world).things
    for _ in range(depth):
        inner.append(inner := [pack(world).things])
    digest = world.digest()
    inner.append(1)
    assert world.digest() != digest


class Room:
    def __init__(self, number):
        self.number, self.doors, self.loot = number, set(), []


def test_a_graph_of_sets_does_not_depend_on_addresses():
    worlds = [camp() for _ in range(4)]
    for world in worlds:
        rooms = [Room(number) for number in range(9)]
        for room in rooms:
            room.doors.update(rooms[(room.number + step) % 9] for step in (1, 3, 4))
        pack(world).things = [rooms[0]]
    rooms[8].loot.append("key")
    assert worlds[0].digest() == worlds[1].digest() == worlds[2].digest() != worlds[3].digest()


WORDS = """
import pyengine as pe
class Words(pe.Component):
    words: set
world = pe.World(1)
world.spawn(Words({"ant", "bee", "cat", ("dog", frozenset("eel")), None, Words}), name="zoo")
print(world.digest())
"""


def test_it_does_not_depend_on_the_hash_seed():
    command = [sys.executable, "-c", WORDS]
    found = {subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"}
    assert len(found) == 1

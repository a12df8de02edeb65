"""Which passes run in blocks. The rule counts and reads no clock, so these tests count too."""

import math
import random
import textwrap

import pytest
from twins import define, xs

import pyengine as pe

TABLES = {
    "SHORT": [0.5, 1.5, 2.5, 3.5],
    "LONG": [index / 2 for index in range(64)],
    "BY_NUMBER": {index: index / 2 for index in range(32)},
    "SMALL_GRID": [[row * column / 2 for column in range(16)] for row in range(16)],
    "GRID": [[row * column / 2 for column in range(64)] for row in range(64)],
}


@pytest.fixture
def _in_blocks():
    """Here the engine chooses."""


class Agent(pe.Component):
    number: int = 0
    total: float = 0.0
    target: pe.Entity | None = None


def populate(body, count, **names):
    """A world of agents that are numbered from 0, their class, and its globals."""
    source = f"def update(self, dt):\n{textwrap.indent(body, '    ')}\n"
    namespace = define(source, {"math": math, **TABLES, **names})
    cls = type("Subject", (Agent,), {"update": namespace["update"]})
    world = pe.World()
    for number in range(count):
        world.spawn(cls(number))
    return world, cls, namespace


def runner_of(world):
    return next(runner for place in world._places() for runner in place.runners)


def share_in_blocks(world, ticks=300):
    """Of the updates in these ticks: those that blocks did, or tried and left by an exit."""
    runner = runner_of(world)
    before = runner.block_calls + sum(runner.exits().values())
    world.step(ticks)
    return (runner.block_calls + sum(runner.exits().values()) - before) / (ticks * len(world))


@pytest.mark.parametrize(
    "body",
    [
        "self.transform.x += self.total * dt",
        "self.total = SHORT[self.number % 4]",
        "for item in LONG:\n    self.total += item * dt",
        "self.total += dt\nif self.number % 100 == 0:\n    str(dt)",
    ],
)
def test_blocks_keep_what_they_do_well(body):
    assert share_in_blocks(populate(body, 1000)[0]) == 1


@pytest.mark.parametrize(
    "body",
    [
        "self.total = LONG[self.number % 64]",
        "self.total = BY_NUMBER[self.number % 32]",
        "self.total = SMALL_GRID[self.number % 16][self.number // 16 % 16]",
        "self.total = GRID[self.number % 64][self.number // 64 % 64]",
        "if self.number < 0:\n    for i in range(30):\n        self.total += math.sqrt(self.total + i) / dt",
        "for item in LONG:\n    if item >= self.number % 2:\n        break\n    self.total += 1",
    ],
)
def test_blocks_never_take_a_method_in_which_each_entity_would_pay_for_much_that_it_skips(body):
    assert share_in_blocks(populate(body, 1000)[0], 20) == 0


@pytest.mark.parametrize(("count", "share"), [(1, 0), (3, 0), (20, 1)])
def test_blocks_need_enough_entities(count, share):
    assert share_in_blocks(populate("self.total += dt", count)[0]) == share


def test_they_need_more_when_a_table_has_to_be_read_for_each_pass():
    assert share_in_blocks(populate("self.total = SHORT[self.number % 4]", 8)[0]) == 0


@pytest.mark.parametrize("period", [1, 2, 4])
def test_a_method_with_many_exits_is_tried_only_now_and_then(period):
    world = populate(f"self.total += dt\nif self.number % {period} == 0:\n    str(dt)", 1000)[0]
    assert 0 < share_in_blocks(world) < 0.01


def test_it_returns_to_blocks_when_the_exits_stop():
    world, _, namespace = populate("if LOUD:\n    str(dt)\nself.transform.x += 1", 100, LOUD=True)
    world.step(200)
    namespace["LOUD"] = False
    world.step(128)
    assert share_in_blocks(world, 72) == 1
    assert xs(world) == [400] * 100


def test_it_returns_as_soon_after_a_restore_to_a_much_earlier_tick():
    world, _, namespace = populate("if LOUD:\n    str(dt)\nself.transform.x += 1", 20, LOUD=True)
    snapshot = world.snapshot()
    world.step(1000)
    world.restore(snapshot)
    namespace["LOUD"] = False
    assert share_in_blocks(world, 10) == 1


def test_an_occasional_burst_of_exits_is_put_up_with():
    world = populate("self.total += dt\nif self.world.tick % 60 == 30:\n    str(dt)", 1000)[0]
    assert share_in_blocks(world) > 0.98


@pytest.mark.parametrize("shared", [True, False])
def test_blocks_read_other_entities_only_if_they_are_mostly_the_same_one(shared):
    world, cls, _ = populate("self.total = self.target.transform.x + self.target.transform.y", 1000)
    entities, chance = list(world), random.Random(1)
    for agent in world.query(cls):
        agent.target = entities[0] if shared else chance.choice(entities)
    share = share_in_blocks(world)
    assert share == 1 if shared else share < 0.02


def test_the_same_game_makes_the_same_choices():
    def choices():
        body = "self.total += dt\nif self.number % 50 < self.world.tick % 40:\n    str(dt)"
        world = populate(body, 600)[0]
        return [share_in_blocks(world, 1) for _ in range(100)]

    first = choices()
    assert first == choices()
    assert min(first) == 0 and max(first) == 1

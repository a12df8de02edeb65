"""Chains of deferred actions. tests/saves has what they are for."""

from functools import partial

import pytest

import pyengine as pe


class Saver:
    def __init__(self, world):
        self.world, self.ticks = world, []

    def save(self):
        self.ticks.append(self.world.tick)
        self.world.defer(self.save)


def test_an_action_that_defers_itself_runs_once_a_tick(world):
    saver = Saver(world)
    world.defer(saver.save)
    world.step(3)
    assert saver.ticks == [1, 2, 3]


def test_so_do_two_that_defer_each_other(world):
    log = []

    def ping():
        log.append(("ping", world.tick))
        world.defer(pong)

    def pong():
        log.append(("pong", world.tick))
        world.defer(ping)

    world.defer(ping)
    world.step(2)
    assert log == [("ping", 1), ("pong", 1), ("ping", 2), ("pong", 2)]


def test_a_chain_that_ends_runs_after_one_tick(world):
    log = []

    def count(n):
        log.append(n)
        if n:
            world.defer(partial(count, n - 1))

    shared = partial(count, 0)
    for action in shared, lambda: world.defer(shared), partial(count, 20_000):
        world.defer(action)
    world.step()
    assert log == [0, 20_000, 0, *range(19_999, -1, -1)]


@pytest.mark.parametrize("doubles", [True, False])
def test_an_endless_chain_is_dropped_and_the_world_goes_on(world, doubles):
    def again():
        for action in (again, again) if doubles else (lambda: again(),):
            world.defer(action)

    world.defer(again)
    with pytest.raises(pe.LimitError, match="deferred actions"):
        world.step(100)
    world.step(100)


def test_after_an_exception_the_rest_wait_for_the_next_tick(world):
    saver = Saver(world)
    world.defer(lambda: 1 / 0)
    world.defer(saver.save)
    with pytest.raises(ZeroDivisionError):
        world.step()
    world.step()
    assert saver.ticks == [2]

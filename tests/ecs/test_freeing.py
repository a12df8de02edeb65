"""What a game lets go of is freed."""

import gc
import subprocess
import sys
import tracemalloc
import weakref

import pytest

import pyengine as pe

pytestmark = pytest.mark.usefixtures("blocks", "small_heap")


class Speed(pe.Component):
    dx: float = 1.0


class Walker(pe.Component):
    speed: Speed = pe.sibling()
    luggage: object = None

    def update(self, dt):
        self.transform.x += self.speed.dx


class Thing:
    def hear(self, message):
        pass


def is_freed(reference):
    gc.collect()
    return reference() is None


@pytest.mark.parametrize("compile", [True, False])
def test_a_world_is_freed_with_all_that_points_back_at_it(compile):
    world = pe.World(compile=compile)
    walker = Walker(luggage=world)
    entity = world.spawn(Speed(), walker, name="walker", order=(Walker, Speed))
    world.subscribe(str, lambda message, world=world: None)
    world.post(world, to=entity, delay=100)
    world.step(3)
    walker.loop = iter(world.query(Walker))
    world.spawn(Speed()).destroy()
    references = [weakref.ref(item) for item in (world, entity, walker)]
    del world, entity, walker
    assert all(map(is_freed, references))


@pytest.mark.parametrize("compile", [True, False])
def test_classes_are_freed_with_the_last_world_that_used_them(compile):
    def play():
        class Shout:
            pass

        class Runner(Walker, after=Walker):
            @pe.on(Shout)
            def hear(self, message):
                pass

        class Coach(pe.Manager[Runner]):
            def each(self, runner, dt):
                runner.transform.y += dt

        world = pe.World(compile=compile)
        world.spawn(Speed(), Runner()).send(Shout())
        world.step(3)
        return [weakref.ref(cls) for cls in (Shout, Runner, Coach)]

    references = play()
    assert all(map(is_freed, references))


@pytest.mark.parametrize("how", ["destroy", "remove"])
def test_a_component_is_freed_by_the_end_of_the_tick(world, how):
    entity = world.spawn(Speed(), Walker(luggage=Thing()))
    world.step()
    references = weakref.ref(entity[Walker]), weakref.ref(entity[Walker].luggage)
    entity.destroy() if how == "destroy" else entity.remove(Walker)
    world.step()
    assert [reference() for reference in references] == [None, None]


def test_delivered_messages_and_cancelled_listeners_are_freed(world):
    message, listener = Thing(), Thing()
    subscription = world.subscribe(Thing, listener.hear)
    world.post(message)
    world.step()
    subscription.cancel()
    references = weakref.ref(message), weakref.ref(listener)
    del message, listener
    assert all(map(is_freed, references))


def test_a_held_component_keeps_its_world_working():
    walker = pe.World().spawn(Speed(2), Walker())[Walker]
    gc.collect()
    walker.world.step()
    assert walker.transform.x == 2


def test_memory_levels_off_under_churn(world):
    def churn(ticks):
        for _ in range(ticks):
            entities = [world.spawn(Speed(), Walker(), name=f"{world.tick} {n}") for n in range(10)]
            entities[0].update_order = (Walker, Speed)
            entities[1].remove(Walker)
            world.post("hello", to=entities[2], delay=0.05)
            world.subscribe(str, print).cancel()
            world.step()
            for speed in world.query(Speed):
                speed.entity.destroy()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before, after = churn(200), churn(1000)
    finally:
        tracemalloc.stop()
    assert after - before < 8000  # less than a pointer a tick


AT_EXIT = """
import pyengine as pe

class Link(pe.Component):
    other: object = None

    def __del__(self):
        self.transform.x += len(self.world)

class Chain(pe.Component):
    other: object = None

world = pe.World()
world.spawn(Link(world))
chain = None
for _ in range(100_000):
    chain = Chain(chain)
del chain
loop = iter(world.query(Link))
world.post("never", delay=9)
block = world.query(Link).arrays()
block.__enter__()
"""


def test_the_interpreter_exits_cleanly_with_a_world_in_use():
    result = subprocess.run([sys.executable, "-X", "dev", "-c", AT_EXIT], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")

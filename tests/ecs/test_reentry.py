"""Hooks, handlers and finalizers that change the world from inside the engine's own calls."""

import contextlib
import gc
import random
from collections import Counter

import pytest

import pyengine as pe

PLACES = ["start", "update", "handler", "stop", "added", "removed", "each", "manager update", "subscriber"]


def run_from(place, world, action):
    """Takes a component through its whole life, calling `action` with it once, from that place."""
    pending = [action]

    def reach(here, component):
        if here == place and pending:
            pending.pop()(component)

    class Actor(pe.Component):
        def start(self):
            reach("start", self)

        def update(self, dt):
            reach("update", self)

        @pe.on(str)
        def hear(self, message):
            reach("handler", self)

        def stop(self):
            reach("stop", self)

    class Agent(pe.Manager[Actor]):
        def added(self, actor):
            reach("added", actor)

        def removed(self, actor):
            reach("removed", actor)

        def update(self, dt):
            reach("manager update", actor)

        def each(self, actor, dt):
            reach("each", actor)

    actor = Actor()
    entity = world.spawn(actor)
    world.subscribe(pe.Spawned, lambda message: reach("subscriber", actor))
    world.post("hello", to=entity)
    world.step()
    entity.destroy()
    world.step()
    assert not pending


class Pebble(pe.Component):
    size: int = 0


@pytest.mark.parametrize("place", PLACES)
def test_growing_the_pools_keeps_the_callers_own_values(world, place):
    seen = []

    def grow(actor):
        actor.transform.x = 1
        world.spawn_many(3000, Pebble(2))
        actor.transform.x += 1
        seen.append(actor.transform.x)

    run_from(place, world, grow)
    assert (seen, len(world), sum(transform.x for transform in world.query(pe.Transform))) == ([2], 3000, 0)


@pytest.mark.parametrize("place", PLACES)
def test_destroying_everything_announces_each_death_once(world, place):
    world.spawn_many(3, Pebble())
    dead = []
    world.subscribe(pe.Destroyed, lambda batch: dead.extend(batch.entities))
    run_from(place, world, lambda actor: [entity.destroy() for entity in world])
    assert (len(world), len(dead), len(set(dead))) == (0, 4, 4)


@pytest.mark.parametrize("place", PLACES)
def test_stepping_is_refused(world, place):
    def step(actor):
        with pytest.raises(pe.EngineError, match=r"step\(\)"):
            world.step()

    run_from(place, world, step)
    assert world.tick == 2


@pytest.mark.parametrize("place", PLACES)
def test_another_world_may_be_stepped(world, place):
    other = pe.World()
    run_from(place, world, lambda actor: other.step(3))
    assert other.tick == 3


def test_components_after_a_start_that_destroys_the_entity_neither_start_nor_stop(world):
    log = []

    class Logged(pe.Component):
        def start(self):
            log.append("start")

        def stop(self):
            log.append("stop")

    class Dud(pe.Component):
        def start(self):
            self.entity.destroy()

    assert not world.spawn(Dud(), Logged()).alive
    assert log == []


@pytest.mark.parametrize("change", ["destroy", "remove", "disable", "add"])
def test_a_handler_changes_who_hears_the_rest_of_a_send(world, change):
    heard = []

    class Second(pe.Component):
        @pe.on(str)
        def hear(self, message):
            heard.append(type(self).__name__)

    class First(pe.Component):
        @pe.on(str)
        def hear(self, message):
            match change:
                case "destroy":
                    self.entity.destroy()
                case "remove":
                    self.entity.remove(Second)
                case "disable":
                    self.entity[Second].enabled = False
                case "add":
                    self.entity.add(type("Third", (Second,), {})())

    world.spawn(First(), Second()).send("hello")
    assert heard == (["Second"] if change == "add" else [])


def test_a_value_may_change_the_world_while_it_is_being_assigned(world):
    class Meddler:
        def __index__(self):
            entity.destroy()
            world.step()
            world.spawn_many(3000, Pebble(1))
            return 9

    entity = world.spawn(Pebble())
    pebble = entity[Pebble]
    pebble.size = Meddler()
    assert (pebble.size, {other.size for other in world.query(Pebble)}) == (9, {1})


def test_a_components_finalizer_may_change_the_world(world):
    class Seed(pe.Component):
        def __del__(self):
            world.spawn_many(100, Pebble(1))
            if Seed in neighbour:
                neighbour.remove(Seed)

    neighbour = world.spawn(Seed())
    world.spawn(Seed()).destroy()
    world.step()
    gc.collect()
    assert (len(world), sum(pebble.size for pebble in world.query(Pebble))) == (201, 200)


class Tantrum(Exception):
    pass


class Chaos:
    """Does random things from every hook, and keeps the books that say what must then be true."""

    def __init__(self, world, seed):
        self.world, self.random, self.fuel = world, random.Random(seed), 0
        self.entities, self.made, self.updates = [], [], Counter()
        self.born, self.dead = Counter(), Counter()
        world.subscribe(pe.Spawned, lambda message: self.born.update([message.entity]))
        world.subscribe(pe.Destroyed, lambda batch: self.dead.update(batch.entities))
        world.subscribe(object, lambda message: self.act())
        self.classes = self.define(self)

    @staticmethod
    def define(chaos):
        class Part(pe.Component):
            serial: int = 0
            stage: str = "new"

            def start(self):
                assert self.stage == "new"
                self.stage = "started"
                try:
                    chaos.act()
                except Tantrum:
                    self.stage = "failed"
                    raise

            def update(self, dt):
                assert self.stage == "started" and self.entity.alive and self.enabled
                chaos.updates[self, self.world.tick] += 1
                chaos.act()

            @pe.on(str)
            def hear(self, message):
                assert self.stage != "stopped" and self.entity.alive
                chaos.act()

            def stop(self):
                assert self.stage == "started"
                self.stage = "stopped"
                chaos.act()

        class Keeper(pe.Manager[Part]):
            def __init__(self):
                self.balance = Counter()

            def added(self, part):
                chaos.act()
                self.balance[part] += 1

            def removed(self, part):
                self.balance[part] -= 1
                chaos.act()

        chaos.Part, chaos.Keeper = Part, Keeper
        return [type(name, (Part,), {}) for name in "ABC"]

    def make(self, cls):
        self.made.append(cls(len(self.made)))
        return self.made[-1]

    def act(self):
        while self.fuel > 0 and self.random.random() < 0.45:
            self.fuel -= 1
            self.do_something()

    def do_something(self):
        choice, some = self.random.choice, self.random.sample(self.classes, self.random.randint(1, 3))
        entity, cls = choice([*self.world, None]), some[0]
        action = choice(["spawn"] * 3 + ["add", "remove"] * 2 + ["destroy", "send", "post", "order", "raise"])
        if entity is None or action == "spawn":
            self.entities.append(self.world.spawn(*map(self.make, some)))
        elif action == "add":
            entity.add(*(self.make(cls) for cls in some if cls not in entity))
        elif action == "remove" and cls in entity:
            entity.remove(cls)
        elif action == "destroy":
            entity.destroy()
        elif action == "send":
            entity.send("hello")
        elif action == "post":
            self.world.post("hello", to=choice([entity, None]), delay=choice([0, 0.03]))
        elif action == "order":
            entity.update_order = some
        elif action == "raise":
            raise Tantrum

    def check(self):
        attached = [part for entity in self.world for part in entity.components[1:]]
        keeper = self.world.manager(self.Keeper)
        assert set(attached) == {part for part in self.made if part.stage == "started"}
        assert Counter(attached) == Counter(keeper.components) == keeper.balance
        assert [part.serial for part in self.made] == list(range(len(self.made)))
        assert len(self.world) == len(list(self.world))
        for cls in self.classes:
            assert list(self.world.query(cls)) == [entity[cls] for entity in self.world if cls in entity]
        assert set(self.updates.values()) <= {1}


@pytest.mark.parametrize("seed", range(20))
def test_random_changes_from_every_hook_keep_the_world_consistent(world, seed):
    chaos = Chaos(world, seed)
    for _ in range(40):
        chaos.fuel = 15
        with contextlib.suppress(Tantrum):
            chaos.do_something()
        chaos.check()
        with contextlib.suppress(Tantrum):
            world.step()
        chaos.check()
    chaos.fuel = 0
    world.step()
    assert set(chaos.born.values()) == set(chaos.dead.values()) == {1}
    assert set(chaos.entities) <= set(chaos.born) and set(chaos.born) - set(chaos.dead) == set(world)

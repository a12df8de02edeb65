"""Entities, their look-ups, and the world that makes them."""

import enum
import random
import subprocess
import sys
from collections.abc import Sequence

import pytest

import pyengine as pe


class Health(pe.Component):
    hp: int = 3


class Shield(Health):
    pass


class Armour(Health):
    pass


class Bag(pe.Component):
    items: list = []
    owner: object = None


class Team(enum.Enum):
    RED = 1


def test_every_entity_has_a_transform(world):
    entity = world.spawn(Health())
    assert entity.transform is entity[pe.Transform] is entity[Health].transform
    assert repr(entity.transform) == "Transform(x=0.0, y=0.0, rotation=0.0, scale_x=1.0, scale_y=1.0)"


def test_a_given_transform_is_the_one_used(world):
    transform = pe.Transform(1, 2, rotation=90)
    entity = world.spawn(Health(), transform)
    assert entity.transform is transform and transform.entity is entity
    assert (transform.x, transform.y, transform.rotation) == (1, 2, 90)


def test_the_transform_cannot_be_removed_doubled_or_subclassed(world):
    entity = world.spawn(pe.Transform(x=4))
    with pytest.raises(pe.EngineError, match="Transform"):
        entity.remove(pe.Transform)
    with pytest.raises(pe.EngineError, match="two Transform"):
        entity.add(pe.Transform())
    with pytest.raises(pe.EngineError, match="two Transform"):
        world.spawn(pe.Transform(), pe.Transform())
    with pytest.raises(pe.EngineError, match="subclass Transform"):
        type("Pose", (pe.Transform,), {})
    assert (entity.transform.x, len(world)) == (4, 1)


def test_the_object_passed_in_is_the_component_for_good(world):
    others = world.spawn_many(100, Health())
    health = Health(7)
    entity = world.spawn(health)
    for other in others:
        other.destroy()
    world.step()
    world.spawn_many(5000, Health())
    assert entity[Health] is entity.get(Health) is next(iter(world.query(Health))) is health
    assert (health.hp, health.entity, health.world) == (7, entity, world)


def test_an_absent_component(world):
    entity = world.spawn(Bag())
    assert Health not in entity and entity.get(Health) is None
    with pytest.raises(pe.MissingComponentError, match="Health"):
        entity[Health]
    with pytest.raises(pe.MissingComponentError, match="Health"):
        entity.remove(Health)


def test_adds_and_removals_show_at_once(world):
    entity, health, bag = world.spawn(), Health(), Bag()
    entity.add(health, bag)
    assert entity.components == (entity.transform, health, bag)
    entity.remove(Health)
    assert entity.components == (entity.transform, bag)
    entity.add(Health(9))
    assert (entity[Health].hp, health.hp) == (9, 3)


def test_an_entity_has_one_component_of_a_class(world):
    entity = world.spawn(Health(1))
    with pytest.raises(pe.EngineError, match="two Health"):
        entity.add(Bag(), Health(2))
    with pytest.raises(pe.EngineError, match="two Health"):
        world.spawn(Health(), Health())
    assert (entity[Health].hp, Bag in entity, len(world)) == (1, False, 1)


def test_a_component_attaches_once(world):
    health = Health()
    entity = world.spawn(health)
    for attach in (world.spawn, pe.World().spawn, world.spawn().add):
        with pytest.raises(pe.EngineError, match="attaches once"):
            attach(health)
    entity.remove(Health)
    with pytest.raises(pe.EngineError, match="attaches once"):
        entity.add(health)


def test_a_look_up_takes_the_exact_class_else_the_first_attached_subclass(world):
    world.spawn(Shield(), Armour())
    armour, shield, exact = Armour(), Shield(), Health()
    entity = world.spawn(armour, shield)
    assert Health in entity and entity[Health] is armour
    entity.add(exact)
    assert entity[Health] is exact
    entity.remove(Health)
    entity.remove(Health)
    assert entity[Health] is shield and Armour not in entity


def test_an_entity_hashes_by_id(world):
    first, second = world.spawn(), world.spawn()
    assert first.id != second.id and hash(first) == hash(first.id)
    assert {first: "a", second: "b"}[world.entity(first.id)] == "a"
    assert first != pe.World().spawn()


def test_an_id_that_never_was_is_refused(world):
    entity = world.spawn()
    for wrong in (entity.id + 1, -1, 2**80):
        with pytest.raises(pe.EngineError, match=str(wrong)):
            world.entity(wrong)


@pytest.mark.parametrize("name", ["rat", Team.RED, ""])
def test_find_gives_the_earliest_living_entity_of_a_name(world, name):
    first, second = world.spawn(name=name), world.spawn(name=name)
    assert first.name is name and world.find(name) is first
    first.destroy()
    assert world.find(name) is second
    second.destroy()
    assert world.find(name) is None


def test_renaming_moves_an_entity_between_names(world):
    first, second = world.spawn(name="egg"), world.spawn(name="hen")
    first.name = "hen"
    assert (world.find("egg"), world.find("hen")) == (None, first)
    first.name = None
    assert world.find("hen") is second


def test_one_needs_exactly_one(world):
    with pytest.raises(pe.MissingComponentError, match="Health"):
        world.one(Health)
    shield = world.spawn(Shield())[Shield]
    assert world.one(Health) is shield
    world.spawn(Health())
    with pytest.raises(pe.EngineError, match="2 Health"):
        world.one(Health)


def test_a_world_counts_and_lists_its_living_entities(world):
    first, dead, last = world.spawn(), world.spawn(), world.spawn()
    dead.destroy()
    assert (len(world), list(world)) == (2, [first, last])
    assert first in world and dead not in world and first not in pe.World()


@pytest.mark.parametrize("extras", [(), (Bag(),)], ids=["numbers", "objects"])
def test_spawn_many_gives_a_sequence_of_independent_entities(world, extras):
    template = Health(5)
    entities = world.spawn_many(4, template, pe.Transform(x=2), *extras)
    assert isinstance(entities, Sequence) and list(entities) == list(world)
    assert list(entities[1:3]) == [entities[1], entities[-2]] and entities[2] in entities
    assert list(reversed(entities)) == list(world)[::-1] and entities.index(entities[3]) == 3
    entities[0][Health].hp = 0
    assert [(entity[Health].hp, entity.transform.x) for entity in entities] == [(0, 2), *[(5, 2)] * 3]
    assert world.spawn(template)[Health].hp == 5
    assert len(world.spawn_many(0, Health(), *extras)) == 0


def test_spawn_many_copies_deeply_but_shares_entities(world):
    king = world.spawn()
    first, second = world.spawn_many(2, Bag([["coin"]], king), name="guard")
    first[Bag].items[0].append("gem")
    assert second[Bag].items == [["coin"]]
    assert first[Bag].owner is second[Bag].owner is king
    assert (first.name, second.name) == ("guard", "guard")


def test_spawn_many_keeps_links_between_templates_within_each_entity(world):
    health = Health()
    for entity in world.spawn_many(2, health, Bag(owner=health)):
        assert entity[Bag].owner is entity[Health]


def test_spawn_manys_sequence_outlives_its_entities(world):
    entities = world.spawn_many(2, Health())
    entities[0].destroy()
    world.step()
    world.spawn(Health())
    assert [entity.alive for entity in entities] == [False, True]


@pytest.mark.parametrize(("options", "dt"), [({}, 1 / 60), ({"tick_rate": 8}, 0.125)])
def test_step_runs_ticks_of_a_fixed_length(options, dt):
    seen = []

    class Clock(pe.Component):
        def update(self, dt):
            seen.append((self.world.tick, dt))

    world = pe.World(**options)
    world.spawn(Clock())
    world.step()
    world.step(0)
    world.step(2)
    assert (seen, world.tick) == ([(0, dt), (1, dt), (2, dt)], 3)


def test_random_is_seeded_as_pythons():
    assert pe.World(seed=7).random.getstate() == random.Random(7).getstate()


def test_worlds_share_nothing():
    class Age(pe.Component):
        ticks: int = 0

        def update(self, dt):
            self.ticks += 1

    first, second = pe.World(), pe.World()
    first.spawn(Age(), name="elder")
    second.spawn(Age())
    first.step(3)
    assert (first.one(Age).ticks, second.one(Age).ticks, second.tick, second.find("elder")) == (3, 0, 0, None)


def test_a_world_runs_without_importing_sdl_or_numpy():
    script = (
        "import sys, pyengine as pe; world = pe.World(); world.spawn(); world.step();"
        "print({'sdl2', 'sdl2dll', 'numpy'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_arguments_can_be_given_by_their_documented_names():
    class Ear(pe.Component):
        heard: int = 0

        @pe.on(int)
        def hear(self, message):
            self.heard += message

    world = pe.World()
    ear = world.add(component=Ear())
    ear.entity.name = "ear"
    world.find(name="ear").send(message=1)
    world.entity(id=ear.entity.id)[Ear].send(message=2)
    assert ear.heard == 3

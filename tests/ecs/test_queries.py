"""Queries, and changing the world while looping over one."""

import pytest

import pyengine as pe


class Number(pe.Component):
    n: int = 0


class Odd(Number):
    pass


class Prime(Number):
    pass


class Red(pe.Component):
    pass


class Blue(pe.Component):
    pass


def numbers(query):
    return [number.n for number in query]


def test_one_class_gives_components_and_several_give_tuples(world):
    entity = world.spawn(Number(), Red())
    world.spawn(Blue())
    assert list(world.query(Number)) == [entity[Number]]
    assert list(world.query(Red, pe.Transform, Number)) == [(entity[Red], entity.transform, entity[Number])]
    assert (len(world.query(pe.Transform)), len(world.query(Red, Blue))) == (2, 0)


@pytest.mark.parametrize(
    ("without", "expected"),
    [((), [0, 1, 2]), (Red, [0, 2]), ((Red, Blue), [0]), ([Blue], [0, 1]), (Odd, [1, 2])],
)
def test_without_leaves_entities_out(world, without, expected):
    world.spawn(Odd(0))
    world.spawn(Number(1), Red())
    world.spawn(Number(2), Blue())
    query = world.query(Number, without=without)
    assert (numbers(query), len(query)) == (expected, len(expected))


def test_without_covers_subclasses(world):
    world.spawn(Red(), Odd())
    assert len(world.query(Red, without=Number)) == 0


def test_an_entity_appears_once_with_the_component_that_a_look_up_gives(world):
    world.spawn(Odd(1), Prime(-1))
    world.spawn(Prime(2), Odd(-2))
    world.spawn(Odd(-3), Number(3))
    assert (numbers(world.query(Number)), len(world.query(Number))) == ([1, 2, 3], 3)


def test_a_query_goes_in_order_of_spawning(world):
    doomed, early, late = world.spawn(), world.spawn(), world.spawn()
    doomed.destroy()
    world.step()
    world.spawn(Number(3))
    late.add(Odd(2))
    early.add(Number(1))
    assert numbers(world.query(Number)) == [1, 2, 3]


def test_a_kept_query_stays_up_to_date(world):
    query = world.query(Number, without=Red)
    assert len(query) == 0
    entity = world.spawn(Odd(1))
    assert numbers(query) == [1]
    entity.add(Red())
    assert numbers(query) == []
    entity.remove(Red)
    assert numbers(query) == [1]
    entity.destroy()
    assert len(query) == 0


def test_a_disabled_component_still_matches(world):
    world.spawn(Number(1))[Number].enabled = False
    assert numbers(world.query(Number)) == [1]


@pytest.mark.parametrize(
    "change", [pe.Entity.destroy, lambda entity: entity.remove(Number), lambda entity: entity.add(Red())]
)
def test_a_loop_skips_what_stopped_matching(world, change):
    entities = [world.spawn(Number(n)) for n in range(5)]
    seen = []
    for number in world.query(Number, without=Red):
        seen.append(number.n)
        if number.n == 1:
            for index in (0, 1, 3):
                change(entities[index])
    assert seen == [0, 1, 2, 4]


def test_a_loop_skips_what_began_to_match(world):
    world.spawn(Number(1))
    latecomer = world.spawn()
    world.spawn(Number(2))
    seen = []
    for number in world.query(Number):
        seen.append(number.n)
        world.spawn_many(1000, Number(-1))
        if number.n == 1:
            latecomer.add(Number(-2))
    assert seen == [1, 2]


def test_a_loop_gives_the_component_that_an_entity_has_now(world):
    world.spawn(Number(1))
    second = world.spawn(Number(2))
    loop = iter(world.query(Number))
    next(loop)
    second.remove(Number)
    second.add(Odd(3))
    assert numbers(loop) == [3]


def test_a_loop_may_step_the_world_and_never_meets_the_dead_or_their_heirs(world):
    entities = [world.spawn(Number(n)) for n in range(10)]
    seen = []
    for number in world.query(Number):
        seen.append(number.n)
        for entity in entities[1:9]:
            entity.destroy()
        world.step()
        world.spawn_many(8, Number(-1))
    assert seen == [0, 9]


def test_loops_over_one_query_nest(world):
    for n in range(3):
        world.spawn(Number(n))
    query = world.query(Number)
    assert [(a.n, b.n) for a in query for b in query] == [(a, b) for a in range(3) for b in range(3)]

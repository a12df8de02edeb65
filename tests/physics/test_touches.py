"""Overlaps: `world.space.pairs()`, and the `Touch` and `Untouch` messages."""

import gc
import itertools
import math
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyengine as pe


class Log(pe.Component):
    messages: list[object] = []

    @pe.on(pe.Touch)
    @pe.on(pe.Untouch)
    def note(self, message):
        self.messages.append(message)


class Lethal(pe.Component):
    @pe.on(pe.Touch)
    def strike(self, message):
        message.other.destroy()
        self.entity.destroy()


def box(world, x, y, width=10.0, height=10.0, *extras):
    return world.spawn(pe.Transform(x, y), pe.Collider(width, height), Log(), *extras)


def edges(entity):
    x, y, collider = entity.transform.x, entity.transform.y, entity[pe.Collider]
    return x - collider.width / 2, y - collider.height / 2, x + collider.width / 2, y + collider.height / 2


def brute_force(world):
    boxes = [(entity, edges(entity)) for entity in sorted(world, key=lambda entity: entity.id)]
    return [
        (first, second)
        for (first, a), (second, b) in itertools.combinations(boxes, 2)
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    ]


coordinates = st.integers(-20, 20).map(float) | st.floats(-100, 100) | st.floats(-1e300, 1e300)
sizes = st.integers(0, 10).map(float) | st.floats(0, 100) | st.floats(0, 1e300)
boxes = st.tuples(coordinates, coordinates, sizes, sizes)


@settings(deadline=None)
@given(
    st.lists(boxes, max_size=70), st.lists(st.tuples(st.integers(0, 999), st.booleans(), boxes), max_size=8)
)
def test_pairs_and_touches_equal_brute_force_as_boxes_come_go_and_move(initial, changes):
    world = pe.World()
    entities = [box(world, *numbers) for numbers in initial]
    assert world.space.pairs() == brute_force(world)
    for index, replace, numbers in changes:
        if entities and replace:
            entities.pop(index % len(entities)).destroy()
        if replace or not entities:
            entities.append(box(world, *numbers))
        else:
            moved = entities[index % len(entities)].transform
            moved.x, moved.y = numbers[:2]
        expected = brute_force(world)
        assert world.space.pairs() == expected
        world.step()
        for entity in entities:
            touching = set()
            for message in entity[Log].messages:
                assert (message.other in touching) == isinstance(message, pe.Untouch)
                touching ^= {message.other}
            assert touching == {other for pair in expected if entity in pair for other in pair} - {entity}


def test_pairs_equal_brute_force_in_a_moving_crowd_of_mixed_sizes():
    world = pe.World(seed=3)
    uniform = world.random.uniform
    for _ in range(600):
        body = pe.Body(uniform(-900, 900), uniform(-900, 900))
        box(world, uniform(0, 800), uniform(0, 800), 2 ** uniform(0, 8), 2 ** uniform(0, 6), body)
    for _ in range(3):
        world.step()
        pairs = world.space.pairs()
        assert len(pairs) > 300
        assert pairs == brute_force(world)


def test_a_shared_edge_is_no_overlap_and_rotation_and_scale_are_ignored():
    world = pe.World()
    first = box(world, 0, 0)
    box(world, 10, 0)
    box(world, 0, -10)
    first.transform.rotation, first.transform.scale_x = 45, 3
    world.step()
    assert world.space.pairs() == []
    assert first[Log].messages == []


def test_both_sides_hear_an_overlap_begin_and_end_once():
    world = pe.World()
    gate, walker = box(world, 30, 0), box(world, 0, 0, 10, 10, pe.Body(vx=60))
    world.step(30)
    assert (gate[Log].messages, walker[Log].messages) == ([pe.Touch(walker)], [pe.Touch(gate)])
    world.step(30)
    assert gate[Log].messages == [pe.Touch(walker), pe.Untouch(walker)]
    assert walker[Log].messages == [pe.Touch(gate), pe.Untouch(gate)]


def test_touches_come_after_physics_and_before_late_updates():
    seen = []

    class Shove(pe.Component, phase=pe.Phase.PHYSICS):
        def update(self, dt):
            self.transform.x = 0

    class Look(pe.Component, phase=pe.Phase.LATE):
        def update(self, dt):
            seen.extend(self.entity[Log].messages)

    world = pe.World()
    target = box(world, 0, 0)
    box(world, 100, 0, 10, 10, Look(), Shove())
    world.step()
    assert seen == [pe.Touch(target)]


def test_death_ends_a_touch_while_the_dead_can_still_be_looked_at():
    widths = []

    class Mourner(pe.Component):
        @pe.on(pe.Untouch)
        def mourn(self, message):
            widths.append((message.other.alive, message.other[pe.Collider].width))

    world = pe.World()
    box(world, 0, 0, 10, 10, Mourner())
    doomed = box(world, 0, 0, 7, 7)
    world.step()
    doomed.destroy()
    world.step(3)
    assert widths == [(False, 7)]


def test_removing_or_disabling_a_collider_ends_its_touches_and_replacing_it_does_not():
    world = pe.World()
    big = box(world, 0, 0, 100, 100)
    removed, disabled, replaced = (box(world, x, 0) for x in (-20, 0, 20))
    world.step()
    removed.remove(pe.Collider)
    disabled[pe.Collider].enabled = False
    replaced.remove(pe.Collider)
    replaced.add(pe.Collider(4, 4))
    world.step(2)
    assert big[Log].messages[3:] == [pe.Untouch(removed), pe.Untouch(disabled)]
    assert removed[Log].messages == [pe.Touch(big), pe.Untouch(big)]


def test_a_bullet_that_crosses_two_targets_in_a_tick_is_used_up_by_the_nearer():
    world = pe.World()
    far, near = box(world, 80, 0), box(world, 40, 0)
    box(world, 0, 0, 2, 2, pe.Body(vx=6000), Lethal())
    world.step()
    assert far.alive and not near.alive
    assert far[Log].messages == []


def test_the_second_side_is_touched_even_if_the_first_destroyed_itself():
    class Spent(pe.Component):
        @pe.on(pe.Touch)
        def vanish(self, message):
            self.entity.destroy()

    world = pe.World()
    bullet, target = box(world, 0, 0, 2, 2, Spent()), box(world, 0, 0)
    world.step()
    assert target[Log].messages == [pe.Touch(bullet), pe.Untouch(bullet)]


@pytest.mark.parametrize(("start", "touches"), [(-50, 1), (-10, 0)])
def test_two_fast_bodies_touch_only_if_they_are_at_the_crossing_together(start, touches):
    world = pe.World()
    across = box(world, -50, 0, 2, 2, pe.Body(vx=6000))
    box(world, 0, start, 2, 2, pe.Body(vy=6000))
    world.step()
    assert len(across[Log].messages) == 2 * touches


def test_a_crossing_follows_the_slide_and_not_the_straight_line():
    world = pe.World(tick_rate=1)
    world.spawn(pe.Transform(0, 26), pe.Collider(500, 10, solid=True))
    on_the_floor, on_the_chord = box(world, 40, 20, 1, 1), box(world, 50, 10, 1, 1)
    box(world, 0, 0, 2, 2, pe.Body(vx=100, vy=100))
    world.step()
    assert len(on_the_floor[Log].messages) == 2
    assert on_the_chord[Log].messages == []


def test_setting_a_position_is_a_teleport_and_crosses_nothing():
    world = pe.World()
    gate, traveller = box(world, 50, 0), box(world, 0, 0, 10, 10, pe.Body())
    world.step()
    traveller.transform.x = 100
    world.step()
    assert gate[Log].messages == []


def test_a_handler_may_spawn_many_colliders_and_ask_for_pairs():
    counts = []

    class Burst(pe.Component):
        @pe.on(pe.Touch)
        def burst(self, message):
            for index in range(500):
                box(self.world, 100 + index * 20, 0, 10, 10, pe.Body())
            counts.append(len(self.world.space.pairs()))

    world = pe.World()
    box(world, 0, 0, 10, 10, Burst())
    box(world, 0, 0, 10, 10, Burst())
    world.step()
    assert counts == [1, 501]


def test_a_handler_that_raises_costs_nobody_else_their_touch():
    class Faulty(pe.Component):
        @pe.on(pe.Touch)
        def fail(self, message):
            raise KeyError("faulty")

    world = pe.World()
    faulty, other = box(world, 0, 0, 10, 10, Faulty()), box(world, 0, 0)
    with pytest.raises(KeyError, match="faulty"):
        world.step()
    world.step()
    assert other[Log].messages == [pe.Touch(faulty)]


def test_pairs_reports_a_position_that_is_not_a_number():
    world = pe.World()
    world.spawn(pe.Transform(math.nan, 0), pe.Collider(1, 1), name="lost")
    with pytest.raises(pe.EngineError, match=r"Transform\.x on entity 'lost' \(id 1\) is nan"):
        world.space.pairs()


def test_a_world_without_colliders_does_no_collision_work(monkeypatch):
    monkeypatch.delattr(pe.World, "space")
    world = pe.World()
    world.spawn(Log())
    world.step(3)
    assert world.tick == 3


def test_a_world_with_touching_bodies_is_freed():
    world = pe.World()
    for _ in range(3):
        box(world, 0, 0, 10, 10, pe.Body())
    world.step()
    alive = weakref.ref(world)
    del world
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize("ticks_between", [0, 1])
def test_an_entity_that_loads_again_is_told_afresh_what_it_touches(ticks_between):
    @pe.prefab
    def crate():
        return pe.Collider(10, 10), Log()

    world = pe.World()
    entity, other = world.spawn(crate()), box(world, 0, 0)
    world.step()
    entity.unload()
    world.step(ticks_between)
    entity.load()
    world.step(2)
    assert entity[Log].messages == [pe.Touch(other)]
    assert other[Log].messages == [pe.Touch(entity), pe.Untouch(entity), pe.Touch(entity)]


@pytest.mark.parametrize("among_solids", [False, True])
def test_a_trigger_is_swept_by_its_parents_body_but_not_by_a_teleport(among_solids):
    world = pe.World()
    world.spawn(pe.Transform(0, 500), pe.Collider(1, 1, solid=among_solids))
    rocket = world.spawn(pe.Collider(2, 2), pe.Body(vx=6000))
    tip, wire = box(world, 0, 30, 2, 2), box(world, 250, 30, 1, 10)
    tip.parent = rocket
    world.step(6)
    assert wire[Log].messages == [pe.Touch(tip), pe.Untouch(tip)]
    rocket.transform.x = 0
    world.step()
    assert len(wire[Log].messages) == 2

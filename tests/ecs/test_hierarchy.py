import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyengine as pe


class Part(pe.Component):
    log: list

    def stop(self):
        self.log.append((self.entity.name, self.entity.world_transform.x))


def test_a_parent_makes_the_transform_local_and_keeps_its_values(world):
    ship = world.spawn(pe.Transform(100, 50, rotation=90, scale_x=2, scale_y=3))
    turret = world.spawn(pe.Transform(10, 1, rotation=5, scale_x=0.5))
    turret.parent = ship
    assert (turret.transform.x, turret.parent, ship.children) == (10, ship, (turret,))
    assert turret.world_transform == (97, 70, 95, 1, 3)
    turret.parent = None
    assert (turret.world_transform, ship.children) == ((10, 1, 5, 0.5, 1), ())


def test_a_mirrored_parent_mirrors_position_and_rotation(world):
    child = world.spawn(pe.Transform(10, 2, rotation=30), parent=world.spawn(pe.Transform(scale_x=-1)))
    assert child.world_transform == (-10, 2, -30, -1, 1)


def test_world_transforms_follow_native_updates_at_once(world):
    seen = []

    class Slide(pe.Component):
        def update(self, dt):
            self.transform.x += 1

    class Look(pe.Component):
        def update(self, dt):
            seen.append(self.entity.world_transform.x)

    root = world.spawn(Slide())
    world.spawn(Look(), parent=world.spawn(Slide(), parent=root))
    world.step(2)
    root.transform.x = 50
    world.step()
    assert seen == [2, 4, 54]


def test_a_world_transform_cannot_be_assigned_by_mistake(world):
    with pytest.raises(AttributeError):
        world.spawn().world_transform.x = 3


def test_start_sees_the_parent_given_to_spawn(world):
    class Probe(pe.Component):
        x: float = 0.0

        def start(self):
            self.x = self.entity.world_transform.x

    parent = world.spawn(pe.Transform(x=7))
    assert [child[Probe].x for child in world.spawn_many(2, Probe(), parent=parent)] == [7, 7]


def test_destroying_a_ship_made_this_tick_stops_each_part_once_deepest_first(world):
    """Scenario: a ship with a turret with a looping sound."""
    log, batches, playing = [], [], set()

    class Loop(pe.Component):
        def start(self):
            playing.add(self)

        def stop(self):
            playing.remove(self)

    class Yard(pe.Component):
        def update(self, dt):
            ship = self.world.spawn(pe.Transform(x=1), Part(log), name="ship")
            turret = self.world.spawn(pe.Transform(x=1), Part(log), name="turret", parent=ship)
            self.world.spawn(pe.Transform(x=1), Part(log), name="flag", parent=ship)
            self.world.spawn(pe.Transform(x=1), Part(log), Loop(), name="hum", parent=turret)
            assert playing
            ship.destroy()
            turret.destroy()

    world.add(Yard())
    world.subscribe(pe.Destroyed, batches.append)
    world.step()
    assert log == [("hum", 3), ("turret", 2), ("flag", 2), ("ship", 1)]
    assert [[entity.name for entity in batch.entities] for batch in batches] == [
        ["hum", "turret", "flag", "ship"]
    ]
    assert (playing, len(world)) == (set(), 1)


def test_a_stop_that_raises_does_not_save_the_rest_of_the_tree(world):
    class Faulty(pe.Component):
        def stop(self):
            raise KeyError("stop")

    log = []
    root = world.spawn(Part(log), name="root")
    world.spawn(Faulty(), parent=root)
    with pytest.raises(KeyError):
        root.destroy()
    assert (log, len(world)) == ([("root", 0)], 0)


def test_destroying_a_child_leaves_the_parent_and_frees_the_slot_cleanly(world):
    parent = world.spawn(pe.Transform(x=5))
    world.spawn(parent=parent).destroy()
    assert parent.children == ()
    world.step()
    stranger = world.spawn()
    parent.destroy()
    assert (stranger.alive, stranger.parent, stranger.world_transform.x) == (True, None, 0)


def test_cycles_are_refused_and_change_nothing(world):
    top = world.spawn(name="top")
    bottom = world.spawn(name="bottom", parent=world.spawn(parent=top))
    for parent in (top, bottom):
        with pytest.raises(pe.EngineError, match="its own ancestor"):
            top.parent = parent
    assert top.parent is None


def test_a_parent_must_be_an_entity_of_the_same_world(world):
    with pytest.raises(pe.EngineError, match="another world"):
        world.spawn(parent=pe.World().spawn())
    with pytest.raises(TypeError, match="must be an entity or None"):
        world.spawn().parent = "ship"
    assert len(world) == 1


def test_a_child_given_to_a_parent_that_just_died_dies_too(world):
    rat = world.spawn()
    rat.destroy()
    assert not world.spawn(parent=rat).alive
    world.step()
    with pytest.raises(pe.DeadEntityError):
        world.spawn(parent=rat)


def test_an_undone_spawn_takes_its_children_with_it(world):
    class Builder(pe.Component):
        def start(self):
            self.world.spawn(parent=self.entity)
            raise KeyError("start")

    parent = world.spawn()
    with pytest.raises(KeyError):
        world.spawn(Builder(), parent=parent)
    world.step()
    assert (len(world), parent.children) == (1, ())


def test_a_chain_of_a_hundred_thousand_needs_no_recursion():
    world = pe.World()
    root = tip = world.spawn()
    for _ in range(100_000):
        tip = world.spawn(pe.Transform(x=1), parent=tip)
    assert tip.world_transform.x == 100_000
    root.destroy()
    world.step()
    assert len(world) == 0


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 8), st.floats(-720, 720), st.floats(0.5, 2))))
def test_any_reparenting_agrees_with_complex_arithmetic(changes):
    world = pe.World()
    entities = [world.spawn(pe.Transform(index, 3 - index)) for index in range(8)]

    def ancestors(entity):
        return [] if entity is None else [entity, *ancestors(entity.parent)]

    for child, parent, rotation, scale in changes:
        child, parent = entities[child], [*entities, None][parent]
        if child not in ancestors(parent):
            child.parent = parent
        child.transform.rotation, child.transform.scale_x, child.transform.scale_y = rotation, scale, scale
        for entity in entities:
            point = 0j
            for t in (ancestor.transform for ancestor in ancestors(entity)):
                angle = math.radians(t.rotation)
                point = complex(t.x, t.y) + point * t.scale_x * complex(math.cos(angle), math.sin(angle))
            assert complex(*entity.world_transform[:2]) == pytest.approx(point, abs=1e-8)


def test_a_crowd_is_placed_as_each_child_is_alone():
    def grow(world):
        entities = []
        for index in range(700):
            place = pe.Transform(index % 17 * 30, index % 5 * 40, index * 45 - 9000, 1 - index % 3 * 0.75)
            parent = world.random.choice([None, *entities[-3:]])
            entities.append(world.spawn(place, pe.Collider(1e-6, 1e-6), parent=parent))
        return entities

    world = pe.World(seed=3)
    crowd, alone = grow(world), grow(pe.World(seed=3))
    for turn in (0, 12.5):
        for entity in (*crowd[::2], *alone[::2]):
            entity.transform.rotation += turn
        for entity, twin in zip(crowd, alone, strict=True):
            assert entity in world.space.at_point(*twin.world_transform[:2])
            assert entity.world_transform == twin.world_transform

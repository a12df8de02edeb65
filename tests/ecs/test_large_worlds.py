"""What takes another route to stay quick at a large size gives the same answers there."""

import gc
import itertools
import random
from enum import Enum

import pytest

import pyengine as pe


class Tag(pe.Component):
    pass


@pytest.fixture
def world():
    return pe.World()


def test_a_hierarchy_of_any_depth_is_built_read_and_freed():
    world = pe.World()
    link = root = world.spawn()
    for _ in range(30_000):
        link = world.spawn(pe.Transform(x=1), parent=link)
    assert link.world_transform.x == 30_000
    del world, root
    gc.collect()
    del link
    gc.collect()


def test_a_cycle_is_told_from_an_adoption_at_any_depth(world):
    chain = [world.spawn()]
    for _ in range(500):
        world.spawn(parent=chain[-1])
        chain.append(world.spawn(parent=chain[-1]))
    for top in (0, 300, 436, 499):
        with pytest.raises(ValueError, match="its own ancestor"):
            chain[top].parent = chain[-1]
    branch = world.spawn()
    world.spawn(parent=world.spawn(parent=branch))
    branch.parent = chain[-1]
    assert chain[-1].children == (branch,)


def test_a_class_has_any_number_of_fields(world):
    wide = type("Wide", (pe.Component,), {"__annotations__": {f"f{n}": int for n in range(2000)}})
    assert world.spawn(wide(*range(2000)))[wide].f1999 == 1999


def test_an_entity_has_any_number_of_components(world):
    classes = [type("Part", (pe.Component,), {}) for _ in range(300)]
    entity = world.spawn(*(cls() for cls in classes))
    for cls in classes[::2]:
        entity.remove(cls)
    assert [type(part) for part in entity.components[1:]] == classes[1::2]


def test_find_gives_the_earliest_through_renames_and_deaths(world):
    chance = random.Random(1)
    entities = list(world.spawn_many(600, name="a"))
    for turn in range(1500):
        entity = chance.choice(entities)
        if turn > 200 and entity.alive:
            entity.name = chance.choice(["a", "b", None])
        if turn < 200 or chance.random() < 0.1:
            world.find("a").destroy()
            entities.append(world.spawn(name="a"))
        name = chance.choice("ab")
        assert world.find(name) == next((one for one in entities if one.alive and one.name == name), None)


def test_a_count_follows_every_change(world):
    class Failing(pe.Component):
        def start(self):
            raise ValueError

    class Counter(pe.Component):
        def stop(self):
            check()

    def check(*_):
        assert len(world.query(Tag)) == sum(Tag in entity for entity in world)

    chance = random.Random(1)
    world.subscribe(pe.Destroyed, check)
    for _ in range(400):
        entity = world.spawn(Tag(), Counter()) if chance.random() < 0.5 else world.spawn()
        check()
        if chance.random() < 0.3 and Tag in entity:
            entity.remove(Tag)
        if chance.random() < 0.5:
            chance.choice(list(world)).destroy()
        if chance.random() < 0.1:
            with pytest.raises(ValueError, match=r"Failing") as caught:
                world.spawn(Tag(), Counter(), Failing())
            assert "AssertionError" not in str(caught.value.__notes__)
            world.step()


def test_subscribers_to_related_classes_hear_in_order_of_subscription(world):
    class Mood(int, Enum):
        GLAD = 1
        SAD = 2

    topics, heard = [object, Mood.GLAD, int, Mood.SAD, Mood, str, object, Mood.GLAD], []
    for number, topic in enumerate(topics):
        world.subscribe(topic, lambda _, number=number: heard.append(number))
    world.post(Mood.GLAD)
    world.step()
    assert heard == [0, 1, 2, 4, 6, 7]


@pytest.mark.parametrize("seed", range(40))
def test_classes_that_arrive_one_by_one_are_refused_before_they_spoil_the_order(world, seed):
    chance, classes = random.Random(seed), []
    for _ in range(8):
        keywords = {
            key: tuple(chance.sample(classes, chance.choice([0, 0, 1]) * bool(classes)))
            for key in ("before", "after")
        }
        members = {"update": lambda self, dt: None} if chance.random() < 0.7 else {}
        base = chance.choice([pe.Component] * 8 + classes)
        phase = chance.choice([None, None, None, *pe.Phase])
        classes.append(type("Part", (base,), members, phase=phase, **keywords))
    present = []
    for cls in chance.sample(classes, 8):
        if can_spawn(world, [cls]):
            present.append(cls)
        else:
            assert not can_spawn(pe.World(), [*present, cls])
        world.step()


def can_spawn(world, classes):
    try:
        world.spawn(*(cls() for cls in classes))
    except pe.OrderError:
        return False
    return True


def overlap(one, two):
    a, b = one[pe.Collider], two[pe.Collider]
    near = abs(one.transform.x - two.transform.x) < 8 and abs(one.transform.y - two.transform.y) < 8
    return near and a.layer & b.mask and b.layer & a.mask


def test_a_heap_of_colliders_gives_the_pairs_that_its_layers_allow(world):
    chance = random.Random(1)
    entities = [
        world.spawn(
            pe.Transform(chance.randrange(16), chance.randrange(16)),
            pe.Collider(8, 8, layer=1 << chance.randrange(4), mask=chance.randrange(16)),
        )
        for _ in range(300)
    ]
    assert world.space.pairs() == [pair for pair in itertools.combinations(entities, 2) if overlap(*pair)]


def test_a_heap_that_ignores_itself_is_within_the_limit_on_pairs(world):
    player = world.spawn(pe.Collider(8, 8))
    bullets = world.spawn_many(20_000, pe.Collider(8, 8, layer=2, mask=1))
    world.step()
    assert world.space.pairs() == [(player, bullet) for bullet in bullets]


def test_questions_between_moves_see_every_move(world):
    chance, other = random.Random(1), pe.World()
    entities = list(world.spawn_many(60, pe.Collider(8, 8)))
    entities += [world.spawn(pe.Collider(8, 8), parent=parent) for parent in entities[:9]]
    entities[0].parent = handle = world.spawn()
    for _ in range(1500):
        for entity in chance.choices([*entities, handle], k=chance.choice([0, *[1] * 60, 3, 70])):
            setattr(entity.transform, chance.choice("xy"), chance.randrange(60))
        if chance.random() < 0.01:
            chance.choice([world.step, world.space.pairs, lambda: other.space.at_point(0, 0)])()
        x, y = chance.randrange(60), chance.randrange(60)
        places = [(one, one.world_transform) for one in entities]
        assert world.space.at_point(x, y) == [
            one for one, at in places if abs(at.x - x) <= 4 >= abs(at.y - y)
        ]
    entities[5].transform.x = float("nan")
    with pytest.raises(ValueError, match="finite position"):
        world.space.at_point(0, 0)

"""`world.space` and queries follow each change by itself: the answers of brute force, for little work."""

import math
import os
import random

import pytest

import pyengine as pe
from pyengine._core.ecs.validation import validate

ROUNDS = int(os.environ.get("PYENGINE_ROUNDS", "1"))
SIDE = 600


class Sensor(pe.Collider):
    """A subclass, so that the colliders lie in two pools."""


class Tag(pe.Component):
    pass


class Badge(Tag):
    pass


class Walker(pe.Component):
    """Runs in blocks, and leaves them now and then to look around."""

    collider: pe.Collider | None = pe.sibling()
    wait: int = 0
    speed: float = 0.0
    seen: int = 0

    def update(self, dt):
        self.transform.x += self.speed
        if self.collider is not None and self.wait == 7:
            self.collider.width += 1
        self.wait -= 1
        if self.wait < 0:
            self.wait = 40
            self.look()

    def look(self):
        x, y = self.transform.x, self.transform.y
        assert self.world.space.in_radius(x, y, 40) == within(boxes(self.world), x, y, 40)
        self.seen += 1


def boxes(world, mask=-1):
    found = {}
    for entity in world:
        collider = entity.get(pe.Collider)
        if collider is not None and collider.enabled and collider.layer & mask:
            x, y, *_ = entity.world_transform
            across, down = collider.width / 2, collider.height / 2
            found[entity] = x - across, y - down, x + across, y + down
    return found


def distance(box, x, y):
    return math.hypot(max(box[0] - x, x - box[2], 0), max(box[1] - y, y - box[3], 0))


def within(found, x, y, radius):
    return [entity for entity, box in found.items() if distance(box, x, y) <= radius]


def entry(box, x, y, dx, dy, margin):
    """When a point that moves enters a box that is padded by a margin: below 0 if it starts inside."""
    spans = [
        sorted(((low - margin - start) / move, (high + margin - start) / move))
        for low, high, start, move in ((box[0], box[2], x, dx), (box[1], box[3], y, dy))
    ]
    enter, leave = max(span[0] for span in spans), min(span[1] for span in spans)
    return enter if max(enter, 0) < min(leave, 1) else None


class Play:
    def __init__(self, world, seed):
        self.world, self.chance, self.snapshot, self.loops = world, random.Random(seed), None, []
        self.entities = []
        for _ in range(120):
            self.spawn()

    def place(self):
        return self.chance.uniform(0, SIDE), self.chance.uniform(0, SIDE)

    def collider(self, cls):
        sizes = [self.chance.uniform(1, self.chance.choice([10, 10, 30, 300])) for _ in range(2)]
        return cls(
            *sizes, layer=self.chance.choice([1, 1, 2, 3, 4]), mask=0, solid=self.chance.random() < 0.1
        )

    def anyone(self):
        self.entities = [entity for entity in self.entities if entity.alive] or [self.world.spawn()]
        return self.chance.choice(self.entities)

    def spawn(self):
        chance = self.chance
        parts = [
            self.collider(chance.choice([pe.Collider, pe.Collider, Sensor])),
            Walker(chance.randrange(40), chance.choice([0, 0, 0.5, -30])),
            chance.choice([Tag, Badge])(),
            pe.Body(vx=chance.uniform(-99, 99)),
        ]
        kept = [
            part for part, odds in zip(parts, (0.9, 0.5, 0.5, 0.1), strict=True) if chance.random() < odds
        ]
        self.entities.append(self.world.spawn(pe.Transform(*self.place()), *kept))

    def spawn_many(self):
        self.entities += self.world.spawn_many(3, pe.Transform(*self.place()), Tag())

    def destroy(self):
        self.anyone().destroy()

    def nudge(self):
        self.anyone().transform.y += self.chance.uniform(-5, 5)

    def teleport(self):
        self.anyone().transform.position = self.place()

    def turn(self):
        self.anyone().transform.rotation += 70

    def reparent(self):
        child, parent = sorted([self.anyone(), self.anyone()], key=lambda entity: -entity.id)
        child.parent = None if child is parent or self.chance.random() < 0.4 else parent

    def toggle(self):
        entity, cls = self.anyone(), self.chance.choice([pe.Collider, Sensor, Tag, Badge])
        if type(entity.get(cls)) is cls:
            entity.remove(cls)
        else:
            entity.add(cls() if issubclass(cls, Tag) else self.collider(cls))

    def edit(self):
        if collider := self.anyone().get(pe.Collider):
            name, values = self.chance.choice(
                [("height", (3.3, 50.1)), ("layer", (0, 1, 2)), ("enabled", (True, False))]
            )
            setattr(collider, name, self.chance.choice(values))

    def step(self):
        self.world.step()

    def move_all(self):
        with self.world.query(pe.Transform, Tag).arrays() as (transforms, _):
            transforms.x += 3

    def rewind(self):
        if self.snapshot is not None and self.chance.random() < 0.5:
            self.world.restore(self.snapshot)
            self.entities, self.loops = list(self.world), []
        else:
            self.snapshot = self.world.snapshot()

    def begin_loop(self):
        self.loops.append((iter(self.world.query(pe.Transform, Tag)), [e for e in self.world if Tag in e]))

    def finish_loop(self):
        if self.loops:
            loop, matched = self.loops.pop(0)
            assert [tag.entity for _, tag in loop] == [e for e in matched if e.alive and Tag in e]

    def change(self):
        often = [self.spawn, self.spawn, self.destroy, self.nudge, self.teleport, self.toggle, self.edit]
        seldom = [self.spawn_many, self.turn, self.reparent, self.step, self.begin_loop, self.finish_loop]
        self.chance.choice(often * 6 + seldom * 2 + [self.move_all, self.rewind])()

    def check_space(self):
        space, mask = self.world.space, self.chance.choice([-1, 1, 2, 6])
        found = boxes(self.world, mask)
        (x, y), (to_x, to_y) = self.place(), self.place()
        assert space.in_radius(x, y, 60, mask=mask) == within(found, x, y, 60)
        assert space.in_area(x, y, x + 90, y + 50, mask=mask) == [
            entity for entity, b in found.items() if b[0] < x + 90 and x < b[2] and b[1] < y + 50 and y < b[3]
        ]
        assert space.nearest(x, y, mask=mask) == min(
            found, key=lambda e: distance(found[e], x, y), default=None
        )
        for margin in (0, 4):
            times = {entity: entry(box, x, y, to_x - x, to_y - y, margin) for entity, box in found.items()}
            times = {e: max(t, 0) for e, t in times.items() if t is not None and (margin or t >= 0)}
            if margin:
                hit = space.shapecast(pe.Collider(2 * margin, 2 * margin), x, y, to_x, to_y, mask=mask)
            else:
                hit = space.raycast(x, y, to_x, to_y, mask=mask)
            assert (hit and hit.other) == min(times, key=times.get, default=None)
        space._validate()

    def check_queries(self):
        classes, without = self.chance.choice(
            [((Tag,), ()), ((pe.Transform, Tag), ()), ((pe.Collider, Walker), (Badge,))]
        )
        query = self.world.query(*classes, without=without)
        expected = [
            tuple(entity[cls] for cls in classes)
            for entity in self.world
            if all(cls in entity for cls in classes) and not any(cls in entity for cls in without)
        ]
        assert len(query) == len(expected)
        if self.chance.random() < 0.4:
            assert [row if len(classes) > 1 else (row,) for row in query] == expected


@pytest.mark.parametrize("seed", range(3 * ROUNDS))
def test_answers_equal_brute_force_after_any_changes(world, seed):
    play = Play(world, seed)
    for number in range(200):
        for _ in range(play.chance.choice([1, 1, 1, 2, 5, 12])):
            play.change()
        play.check_space()
        play.check_queries()
        if number % 20 == 0:
            validate(world)
    assert world.space._index_work[1] > 0


def row_of_colliders(count):
    world = pe.World()
    entities = [world.spawn(pe.Transform(20 * x, x % 7), pe.Collider(8, 8, mask=0)) for x in range(count)]
    for _ in range(100):
        world.space.at_point(0, 0)
    return world, entities


def bulk(world, entity):
    world.spawn_many(2, Tag())


def adopt(world, entity):
    entity.parent = world.spawn(pe.Transform(0, 30))


@pytest.mark.parametrize(
    "change",
    [
        lambda world, entity: world.spawn(pe.Transform(entity.transform.x, 50), pe.Collider(2, 2)),
        lambda world, entity: entity.destroy(),
        lambda world, entity: entity.remove(pe.Collider),
        lambda world, entity: entity.add(Tag()),
        lambda world, entity: setattr(entity.transform, "y", 900),
        lambda world, entity: setattr(entity[pe.Collider], "width", 3),
        lambda world, entity: setattr(entity[pe.Collider], "enabled", False),
        lambda world, entity: setattr(entity, "name", "renamed"),
        bulk,
        adopt,
    ],
)
def test_a_question_after_a_change_reads_only_what_changed(change):
    world, entities = row_of_colliders(1000)
    read, built = world.space._index_work
    for entity in entities:
        change(world, entity)
        world.space.nearest(0, 0)
    assert world.space._index_work[0] - read <= 4 * len(entities)
    assert world.space._index_work[1] - built <= 6 * len(entities)


def test_a_bad_number_is_reported_until_it_is_mended():
    world, entities = row_of_colliders(100)
    for holder, name in ((entities[5].transform, "x"), (entities[6][pe.Collider], "width")):
        good = getattr(holder, name)
        setattr(holder, name, math.nan)
        for _ in range(2):
            with pytest.raises(pe.EngineError, match=f"{name} on entity"):
                world.space.at_point(0, 0)
        setattr(holder, name, good)
        assert world.space.in_area(95, -9, 125, 20) == entities[5:7]


def test_colliders_at_the_ends_of_the_number_line_are_found_among_the_rest():
    world, entities = row_of_colliders(100)
    far = [world.spawn(pe.Transform(x, x), pe.Collider(2, 2)) for x in [1.7e308, -1.7e308] * 20]
    for _ in range(100):
        assert world.space.nearest(1.6e308, 1.6e308) is far[0]
        assert world.space.nearest(41, 0) is entities[2]
        assert world.space.raycast(60, -99, 60, 99).other is entities[3]
    world.space._validate()

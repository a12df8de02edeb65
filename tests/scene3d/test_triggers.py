"""Sphere and box triggers, and saving a 3D world."""

import math
from itertools import combinations
from random import Random

import pytest

import pyengine as pe


class Feeler(pe.Component):
    def __init__(self):
        self.log = []

    @pe.on(pe.Touch)
    def touch(self, message):
        self.log.append(("touch", message.other.id))

    @pe.on(pe.Untouch)
    def untouch(self, message):
        self.log.append(("untouch", message.other.id))


def put(world, trigger, *position, **pose):
    return world.spawn(pe.Transform3D(*position, **pose), trigger, Feeler())


@pytest.mark.parametrize("how", ["moves", "dies", "is disabled", "loses its trigger"])
def test_both_hear_one_touch_and_then_one_untouch(world, how):
    a, b = put(world, pe.SphereTrigger(1)), put(world, pe.BoxTrigger(), 1.4)
    world.step(3)
    assert a[Feeler].log == [("touch", b.id)] and b[Feeler].log == [("touch", a.id)]
    if how == "moves":
        b[pe.Transform3D].x = 1.6
    elif how == "dies":
        b.destroy()
    elif how == "is disabled":
        b[pe.BoxTrigger].enabled = False
    else:
        b.remove(pe.BoxTrigger)
    world.step(3)
    assert a[Feeler].log == [("touch", b.id), ("untouch", b.id)]


@pytest.mark.parametrize(
    ("trigger", "position", "pose", "touches"),
    [
        (pe.BoxTrigger, (1, 0, 0), {}, False),
        (pe.BoxTrigger, (1.15, 0, 0), {"yaw": 45}, True),
        (pe.BoxTrigger, (0.9, 0, 0.9), {"yaw": 45}, False),
        (pe.BoxTrigger, (1.9, 0, 0), {"scale": (-3, 1, 1)}, True),
        (pe.SphereTrigger, (0.9, 0.9, 0), {}, False),
        (pe.SphereTrigger, (0.8, 0.8, 0), {}, True),
        (pe.SphereTrigger, (1.4, 0, 0), {"scale": 2}, True),
        (pe.SphereTrigger, (0.1, 0.2, 0.3), {"scale": 0}, True),
        (pe.SphereTrigger, (math.nan, 0, 0), {}, False),
    ],
)
def test_shapes_turn_and_scale_with_their_entities(trigger, position, pose, touches):
    world = pe.World()
    box = put(world, pe.BoxTrigger())
    put(world, trigger(), *position, **pose)
    world.step()
    assert bool(box[Feeler].log) == touches


def test_a_crowd_has_the_pairs_that_a_plain_search_finds(world):
    random = Random(5)
    balls = [
        put(
            world,
            pe.SphereTrigger(random.uniform(0, 2), layer=random.choice((1, 2)), mask=random.choice((1, 3))),
            *(random.uniform(0, 15) for _ in range(3)),
        )[pe.SphereTrigger]
        for _ in range(200)
    ]
    world.step()
    expected = {
        (a.entity.id, b.entity.id)
        for a, b in combinations(balls, 2)
        if a.layer & b.mask and b.layer & a.mask
        if a.transform3d.position.distance_to(b.transform3d.position) < a.radius + b.radius
    }
    found = {(ball.entity.id, other) for ball in balls for _, other in ball.entity[Feeler].log}
    assert len(expected) > 50 and found == expected | {pair[::-1] for pair in expected}


@pytest.mark.parametrize("target", [lambda: pe.BoxTrigger(0.01, 5, 5), lambda: pe.SphereTrigger(0.1)])
def test_a_swept_sphere_touches_what_it_passes_unless_it_teleports(world, target):
    wall, bullet = put(world, target(), 3), put(world, pe.SphereTrigger(0.05, swept=True), -50)
    world.step()
    bullet[pe.Transform3D].teleport(50, 0, 0)
    world.step()
    assert wall[Feeler].log == []
    bullet[pe.Transform3D].x = -50
    world.step(2)
    assert wall[Feeler].log == [("touch", bullet.id), ("untouch", bullet.id)]


def test_a_new_bullet_meets_the_nearest_thing_first(world):
    far, middle = put(world, pe.SphereTrigger(3), 14), put(world, pe.BoxTrigger(0.1, 9, 9), 10)
    near = put(world, pe.BoxTrigger(offset_y=-2), 5, 4, 0, scale=2)
    bullet = put(world, pe.SphereTrigger(0.1, swept=True))
    bullet[pe.Transform3D].x = 30
    world.step()
    assert bullet[Feeler].log == [("touch", each.id) for each in (near, middle, far)]


def test_a_3d_world_has_the_same_future_after_a_load_or_a_rewind(world, tmp_path):
    a, b = put(world, pe.SphereTrigger(swept=True)), put(world, pe.BoxTrigger(), 0.5)
    a.add(pe.Mesh(pe.Model.torus(), color="teal", metallic=0.5, image=pe.Image.from_pixels(2, 2)))
    b.add(pe.Billboard(upright=True))
    for each in (pe.Camera3D(40, viewport=(0, 0, 1, 1)), pe.Sun(direction=(1, 2, 3)), pe.PointLight(3)):
        world.add(each)
    world.spawn(pe.AmbientLight("red"), pe.Fog(), pe.Skybox(layout="cross"))
    world.step(2)
    world.raycast_3d((0, 5, 0.5), (0, -1, 0))
    world.save(tmp_path / "3d.sav")
    before, loaded = world.snapshot(), pe.World.load(tmp_path / "3d.sav")

    def future(world):
        next(iter(world.query(pe.BoxTrigger))).transform3d.x = 9
        world.step(2)
        logs = [list(feeler.log) for feeler in world.query(Feeler)]
        return world.digest(), logs, world.raycast_3d((0, 5, 0.5), (0, -1, 0)).distance

    expected = future(world)
    assert expected[1][0] == [("touch", b.id), ("untouch", b.id)]
    world.restore(before)
    assert future(world) == future(loaded) == expected
    assert next(iter(loaded.query(pe.Billboard))).upright

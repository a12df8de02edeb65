"""Vec2 and Box as arguments of the engine, and as state."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy
import pytest

import pyengine as pe
from pyengine.tools.inspector.formatting import brief, fields_of

POINTS = [pe.Vec2, tuple, list, numpy.array]


@pytest.mark.parametrize("make", POINTS)
def test_space_takes_points(make):
    world = pe.World()
    near = world.spawn(pe.Transform(10, 0), pe.Collider(4, 4))
    far = world.spawn(pe.Transform(100, 0), pe.Collider(4, 4))
    space, origin = world.space, make((0, 0))
    assert space.at_point(make((100, 1))) == [far]
    assert space.in_radius(origin, 20) == space.in_radius(origin, radius=20) == [near]
    assert space.nearest(origin, ignore=near) is far
    assert space.raycast(origin, make((200, 0))) == space.raycast(0, 0, 200, 0)


def test_an_area_is_a_box_or_edges():
    world = pe.World()
    inside = world.spawn(pe.Transform(110, 110), pe.Collider(4, 4))
    for area in (pe.Box(100, 100, 16, 16), pe.Bounds(100, 100, 116, 116), (100, 100, 116, 116)):
        assert world.space.in_area(area) == [inside]
        assert pe.Camera(bounds=area).bounds == pe.Bounds(100, 100, 116, 116)
    assert pe.Camera(viewport=pe.Box(0.5, 0, 0.5, 1)).viewport == (0.5, 0, 1, 1)


@pytest.mark.parametrize(
    "call",
    [
        *("at_point(1)", "at_point((1, 2, 3))", "at_point(('a', 1))", "at_point(v, 1)", "nearest('ab')"),
        *("in_radius(v)", "in_radius(1, 2)", "in_radius(v, 1, 2)", "raycast(v, 1)", "raycast(v, v, 1)"),
        *("raycast(1, 2, 3)", "in_area(v)", "in_area(1, 2, 3)", "in_area(pe.Box(), 1)"),
    ],
)
def test_a_query_with_the_wrong_arguments_says_so(call):
    with pytest.raises(TypeError, match=rf"{call.partition('(')[0]}\(\) got"):
        eval(f"pe.World().space.{call}", {"pe": pe, "v": pe.Vec2(1, 2)})


@pytest.mark.parametrize("make", POINTS)
def test_the_rest_take_points(make, wav):
    world, point = pe.World(), make((40, 24))
    camera = world.spawn(pe.Camera(size=make((160, 90))))[pe.Camera]
    assert camera.size == (160, 90) and camera.view.contains(point, margin=1)
    assert world.screen_to_world(point) == camera.screen_to_world(point) == camera.screen_to_world(40, 24)
    assert camera.world_to_screen(point) == camera.world_to_screen(40, 24)
    assert world.spawn(pe.GridCollider(16, 16))[pe.GridCollider].cell_at(point) == (2, 1)
    assert pe.Polygon([point, (0, 0), (1, 9)]).points[0] == (40, 24)
    entity = world.spawn()
    world.teleport(entity, point)
    world.input.mouse.move_to(point)
    world.step()
    assert entity.transform.position == world.input.mouse.position == (40, 24)
    sound = pe.Sound(wav("a.wav", 1))
    assert world.audio.play(sound, at=point).levels == world.audio.play(sound, at=(40, 24)).levels


def test_a_point_where_one_number_goes_says_to_unpack_it():
    with pytest.raises(TypeError, match=r"Transform\.x is one number, not a Vec2; unpack it"):
        pe.Transform(pe.Transform().position)


def test_a_push_at_the_origin_is_not_a_push_at_the_center():
    spins = []
    for origin in ((0, 0), pe.Vec2()):
        rigid = pe.World().spawn(pe.Transform(0, 4), pe.RigidBody())[pe.RigidBody]
        rigid.push(pe.Vec2(10, 0), at=origin)
        spins.append(rigid.spin)
        assert rigid.velocity == (10, 0)
    assert spins[0] == spins[1] != 0


def test_a_sheets_regions_may_be_boxes():
    assert pe.Sheet("a.png", regions=[pe.Box(0, 8, 4, 4)]).__reduce__() == (
        pe.Sheet("a.png", regions=[(0, 8, 4, 4)]).__reduce__()
    )
    with pytest.raises(ValueError, match="whole number"):
        pe.Sheet("a.png", regions=[pe.Box(0.5, 8, 4, 4)])


class Aim(pe.Vec2):
    pass


@dataclass
class Route:
    stops: list[pe.Vec2]


class Drifter(pe.Component):
    heading: pe.Vec2 = pe.Vec2(1, 0)
    area: pe.Box = pe.Box(0, 0, 4, 4)

    def start(self):
        self.same = self.heading
        self.route = Route([pe.Vec2(-0.0, float("inf"))])
        self.aim = Aim(1, 2)
        self.aim.label = "up"
        self.forces = defaultdict(pe.Vec2)

    def update(self, dt):
        self.heading.rotate_ip(self.world.random.uniform(0, 90))
        self.area.move_ip(self.heading)
        self.aim += self.heading
        self.forces[self.world.tick % 3] += self.same


def test_each_instance_has_its_own_default():
    one, other = Drifter(), Drifter()
    one.heading.x = one.area.x = 5
    assert (other.heading, other.area, Drifter().heading) == ((1, 0), (0, 0, 4, 4), (1, 0))
    many = pe.World().spawn_many(2, one)
    assert many[0][Drifter].heading is not many[1][Drifter].heading


def test_a_restore_or_a_load_has_the_same_future(world, tmp_path):
    drifter = world.spawn(Drifter())[Drifter]
    world.step(2)
    heading, snapshot, digest = drifter.heading, world.snapshot(), world.digest()
    world.save(tmp_path / "a.sav")
    world.step(5)
    future = world.digest()
    world.restore(snapshot)
    assert drifter.heading is heading
    for twin in (world, pe.World.load(tmp_path / "a.sav")):
        kept = twin.one(Drifter)
        assert twin.digest() == digest and kept.same is kept.heading
        assert (type(kept.aim), kept.aim.label, repr(kept.route.stops)) == (Aim, "up", "[Vec2(-0.0, inf)]")
        twin.step(5)
        assert twin.digest() == future


@pytest.mark.parametrize("number", ["heading.x", "heading.y", "area.y", "area.h", "aim.x"])
def test_the_digest_sees_the_least_change(number):
    world = pe.World()
    drifter = world.spawn(Drifter())[Drifter]
    before = world.digest()
    exec(f"drifter.{number} += 1e-12", {"drifter": drifter})
    assert world.digest() != before


class Zone(pe.Component):
    area: pe.Bounds = pe.Bounds(0, 0, 1, 1)


def test_a_save_from_when_bounds_was_called_rect_opens_with_its_digest():
    world = pe.World.load(Path(__file__).with_name("holds-rect.sav"))  # never write it again
    zone = world.one(Zone)
    assert (zone.area, zone.others) == ((1, 2, 30, 40), [(5.5, 6, 7, 8), pe.Bounds])
    assert {type(zone.area), type(zone.others[0]), type(world.one(pe.Camera).bounds)} == {pe.Bounds}
    assert world._snapshotter.digest(version=1) == "df3d69b7c1bb3d97"


def test_position_and_velocity_are_tweened_as_their_fields():
    world = pe.World()
    one, other, body = world.spawn(), world.spawn(), world.spawn(pe.Body())[pe.Body]
    earlier = world.tween(one, 1, x=-50)
    world.tween(one, 1, position=pe.Vec2(60, 120))
    world.tween(other.transform.position, 1, y=60)
    world.tween(body, 1, velocity=(0, 60))
    world.step(30)
    assert (one.transform.position, other.transform.position, body.velocity) == ((30, 60), (0, 30), (0, 30))
    assert not earlier.active


def test_points_and_boxes_are_tweened_across_a_save(tmp_path):
    world, goal = pe.World(), pe.Vec2(3, 4)
    drifter = world.spawn(Drifter())[Drifter]
    drifter.enabled, drifter.frame = False, pe.Box(0, 0, 2, 2)
    world.tween(drifter, 1, heading=goal, area=pe.Box(10, 0, 8, 4))
    world.tween(drifter.frame, 1, center=(11, 1))
    world.tween(drifter.aim, 1, x=3)
    goal.x = 99
    world.step(30)
    assert (drifter.heading, drifter.area, drifter.frame.x, drifter.aim) == ((2, 2), (5, 0, 6, 4), 5, (2, 2))
    world.save(tmp_path / "a.sav")
    world = pe.World.load(tmp_path / "a.sav")
    world.step(30)
    drifter = world.one(Drifter)
    assert (drifter.heading, drifter.area, drifter.frame.x, drifter.aim) == (
        (3, 4),
        (10, 0, 8, 4),
        10,
        (3, 2),
    )


@pytest.mark.parametrize("ends", [{"heading": 5}, {"heading": (1, "a")}, {"area": (1, 2)}], ids=repr)
def test_a_tween_to_the_wrong_kind_of_value_is_refused(ends):
    world = pe.World()
    with pytest.raises(TypeError, match=r"the end of Drifter\."):
        world.tween(world.spawn(Drifter())[Drifter], 1, **ends)


def test_the_inspector_shows_them_briefly():
    drifter = Drifter(pe.Vec2(1 / 3, 2))
    drifter.home = pe.Transform(1, 2).position
    assert [brief(value) for _, value in fields_of(drifter)] == [
        "Vec2(0.333, 2.0)",
        "Box(0.0, 0.0, 4.0, 4.0)",
        "Vec2(1.0, 2.0)",
    ]

"""Solid bodies that push each other."""

import math
import platform
import sys
from pathlib import Path
from random import Random

import pytest
import yard

import pyengine as pe

SHAPES = pytest.mark.parametrize("shape", ["circle", "box"])


class Log(pe.Component):
    messages: list[object] = []

    @pe.on(pe.Hit)
    @pe.on(pe.Landed)
    @pe.on(pe.Touch)
    @pe.on(pe.Untouch)
    def note(self, message):
        self.messages.append(message)


class Seek(pe.Component):
    body: pe.Body = pe.sibling()
    x: float = 0.0
    y: float = 0.0

    def update(self, dt):
        dx, dy = self.x - self.transform.x, self.y - self.transform.y
        scale = 60 / max(math.sqrt(dx * dx + dy * dy), 1.0)
        self.body.vx, self.body.vy = dx * scale, dy * scale


def member(world, x, y, *extras, shape="circle", size=10.0, parent=None, **body):
    collider = pe.Collider(size, size, solid=True, shape=shape)
    return world.spawn(pe.Transform(x, y), collider, pe.Body(max_slope=0, **body), *extras, parent=parent)


def wall(world, x, y, width, height):
    return world.spawn(pe.Transform(x, y), pe.Collider(width, height, solid=True))


def horde(world, side, *extras, **options):
    random, span = Random(1), range(-side // 2, side // 2)
    spots = [(14 * x + 3 * random.random(), 14 * y + 3 * random.random()) for x in span for y in span]
    return [member(world, x, y, *(make() for make in extras), **options) for x, y in spots]


def places(entities):
    return [tuple(entity.world_transform[:2]) for entity in entities]


def deepest_overlap(world):
    def depth(a, b):
        (ax, ay), (bx, by) = places((a, b))
        apart = (
            math.hypot(ax - bx, ay - by)
            if a[pe.Collider].shape == "circle"
            else max(abs(ax - bx), abs(ay - by))
        )
        return (a[pe.Collider].width + b[pe.Collider].width) / 2 - apart

    return max((depth(*pair) for pair in world.space.pairs()), default=0)


@SHAPES
@pytest.mark.parametrize(("mass", "other", "speed"), [(1, 1, 30), (3, 1, 45), (1, 3, 15), (math.inf, 5, 60)])
def test_a_push_goes_at_the_speed_that_the_masses_give(shape, mass, other, speed):
    world = pe.World()
    pusher = member(world, 0, 0, shape=shape, vx=60, mass=mass)
    pushed = member(world, 10, 0, shape=shape, mass=other)
    world.step(60)
    assert (pusher.transform.x, pushed.transform.x) == pytest.approx((speed, speed + 10), abs=0.1)
    assert (pusher[pe.Body].vx, pushed[pe.Body].vx) == (60, 0)


@SHAPES
def test_an_infinite_mass_is_never_pushed(shape):
    world = pe.World()
    member(world, -20, 0, Seek(99), shape=shape, mass=1e9)
    post = member(world, 0, 0, shape=shape, mass=math.inf)
    world.step(60)
    assert places([post]) == [(0, 0)] and world.space.pairs() == []


@SHAPES
def test_equals_that_meet_head_on_stop_with_a_hit_each(shape):
    world = pe.World()
    left, right = (
        member(world, -20, 0, Log(), shape=shape, vx=60),
        member(world, 20, 0, Log(), shape=shape, vx=-60),
    )
    world.step(60)
    assert (left.transform.x, right.transform.x) == pytest.approx((-5, 5))
    assert (left[Log].messages, right[Log].messages) == ([pe.Hit(right, -1, 0)], [pe.Hit(left, 1, 0)])
    assert left[Log].messages[0].speed == 60 and left[pe.Body].vx == 0


def test_a_body_that_is_steered_pushes_with_the_default_mass_and_both_are_told():
    world = pe.World()
    walker, idler = member(world, 0, 0, Seek(999), Log()), member(world, 10, 0, Log())
    world.step(60)
    assert idler.transform.x == pytest.approx(40, abs=0.1)
    assert walker[Log].messages == [pe.Hit(idler, -1, 0)] * 60
    assert idler[Log].messages == [pe.Hit(walker, 1, 0)] * 60


def test_a_paddle_and_a_crate_have_no_mass_unless_they_are_given_one():
    world = pe.World()
    wall(world, 0, 110, 400, 10)
    paddle = world.spawn(pe.Transform(20, 0), pe.Collider(4, 40, solid=True), pe.Body())
    crate = world.spawn(pe.Transform(20, 100), pe.Collider(10, 10, solid=True), pe.Body(gravity=900))
    member(world, 0, 0, Seek(99))
    world.spawn(pe.Transform(0, 100), pe.Collider(10, 10, solid=True), pe.Body(60, gravity=900, mass=9))
    world.step(30)
    assert places((paddle, crate)) == [(20, 0), (20, 100)]


def test_with_gravity_a_row_of_crates_is_pushed_with_its_load_up_to_a_wall():
    world = pe.World()
    wall(world, 0, 10, 400, 10)
    wall(world, 75, 0, 10, 10)

    def crate(x, y, **body):
        return world.spawn(pe.Transform(x, y), pe.Collider(10, 10, solid=True), pe.Body(gravity=900, **body))

    row = [crate(0, 0, mass=2), crate(10, 0, mass=1), crate(20, 0, mass=1), crate(20, -10)]
    world.step(2)
    row[0][pe.Body].vx = 60
    world.step(60)
    assert [thing.transform.x for thing in row] == pytest.approx([30, 40, 50, 50])
    assert [thing[pe.Body].vx for thing in row] == [60, 0, 0, 0]
    world.step(60)
    assert places(row) == [(45, 0), (55, 0), (65, 0), (pytest.approx(65), -10)]
    assert row[0][pe.Body].vx == 0 and world.space.pairs() == []


@SHAPES
def test_a_heap_that_presses_on_a_point_is_tight_and_does_not_jitter(shape):
    world = pe.World()
    heap = horde(world, 16, Seek, shape=shape)
    world.step(600)
    before, path = places(heap), 0.0
    for _ in range(30):
        world.step()
        path += sum(map(math.dist, before, before := places(heap)))
        assert deepest_overlap(world) < 0.6
    assert path / 30 / len(heap) < 0.03  # each asks for a pixel a tick
    assert max(math.hypot(*place) for place in before) < 115  # from 158


@SHAPES
def test_bodies_spawned_in_one_spot_spread_gently_and_come_to_rest(shape):
    world = pe.World()
    heap = [member(world, 0, 0, shape=shape) for _ in range(60)]
    for _ in range(120):
        before = places(heap)
        world.step()
        assert max(map(math.dist, before, places(heap))) < 5.001
    assert places(heap) == before and world.space.pairs() == []
    assert max(math.hypot(*place) for place in before) < 80


@SHAPES
def test_a_marching_column_never_collides(shape):
    world = pe.World()
    column = [member(world, 10 * index, 0.1, Log(), shape=shape, vx=47.3) for index in range(50)]
    world.step(60)
    assert [one.transform.x for one in column] == pytest.approx([10 * index + 47.3 for index in range(50)])
    assert not any(one[Log].messages for one in column)


@pytest.mark.parametrize("width", [16, 24])
def test_a_crowd_does_not_jam_in_a_door(width):
    world = pe.World()
    for side in (-1, 1):
        wall(world, 108, side * (100 + width / 2), 16, 200)
    crowd = horde(world, 6, lambda: Seek(108))
    for _ in range(900):
        world.step()
        for one in crowd:
            one[Seek].x = 108 if one.transform.x < 106 else 9999
    assert min(one.transform.x for one in crowd) > 116


@SHAPES
def test_no_pressure_forces_a_body_into_a_wall(shape):
    world = pe.World()
    rock = wall(world, 40, 0, 0.5, 900)
    crowd = horde(world, 4, lambda: Seek(99), shape=shape)
    crowd.append(member(world, -70, 0, Seek(99), shape=shape, size=60, mass=math.inf))
    for _ in range(200):
        world.step()
        assert all(one.transform.x < 40 for one in crowd)
        assert not any(rock in pair for pair in world.space.pairs())


def test_a_heavy_body_ploughs_through_a_pressing_crowd():
    world = pe.World()
    horde(world, 12, Seek)
    tank = member(world, -120, 0, Seek(9999), size=20, mass=100)
    world.step(240)
    assert tank.transform.x > 90


def test_a_fast_member_stops_at_a_small_one_and_bullets_find_the_crowd():
    world = pe.World()
    crowd = horde(world, 10)
    target = member(world, 500, 300, size=2, mass=math.inf)
    dart = member(world, 0, 300, Log(), size=2, vx=60_000)
    x, y = crowd[0].transform.position
    shot = world.spawn(pe.Transform(-900, y), pe.Collider(1, 1), pe.Body(90_000), Log())
    world.step()
    assert dart.transform.x == pytest.approx(498) and dart[Log].messages == [pe.Hit(target, -1, 0)]
    assert shot.transform.x == pytest.approx(x - 5.5) and shot[Log].messages == [pe.Hit(crowd[0], -1, 0)]


def test_layers_decide_who_is_pushed():
    world = pe.World()
    ghost, other = member(world, -20, 0, vx=60), member(world, 0, 0)
    ghost[pe.Collider].mask = 2
    world.step(60)
    assert places((ghost, other)) == [(40, 0), (0, 0)]


def test_the_children_of_a_group_are_a_crowd_too():
    world = pe.World()
    group = world.spawn(pe.Transform(0.1, 0.7))
    heap = [member(world, 0, 0, parent=group) for _ in range(9)]
    world.step(30)
    assert world.space.pairs() == [] and max(math.hypot(*place) for place in places(heap)) < 30


def test_members_touch_the_triggers_that_they_overlap_as_they_come_and_go():
    world, random = pe.World(), Random(2)
    crowd = horde(world, 10, Seek)
    zones = [
        world.spawn(pe.Transform(x, random.uniform(-60, 60)), pe.Collider(*size), Log())
        for x, size in zip(range(-60, 60, 30), ((9, 9), (300, 4), (40, 40), (2, 90)), strict=True)
    ]
    for tick in range(60):
        if tick % 5 == 0:
            crowd.pop(random.randrange(len(crowd))).destroy()
        world.step()
        for zone in zones:
            told = zone[Log].messages
            touched = {
                note.other
                for note in told
                if told.count(pe.Touch(note.other)) > told.count(pe.Untouch(note.other))
            }
            assert touched == {one for pair in world.space.pairs() if zone in pair for one in pair} - {zone}


@pytest.mark.parametrize("solid", [False, True])
def test_an_enemy_hurts_and_is_told_of_the_hero_that_it_walks_into(solid):
    world = pe.World()
    collider = pe.Collider(10, 10, shape="circle", solid=solid)
    hero = world.spawn(
        pe.Transform(20, 0), collider, pe.Body(max_slope=0), pe.Health(9, team=1, grace=9), Log()
    )
    enemy = member(world, 0, 0, Seek(999), pe.Damage(team=2), Log())
    world.step(40)
    assert hero[pe.Health].points == 8 and pe.Hit(enemy, 1, 0) in hero[Log].messages
    assert set(enemy[Log].messages) == {pe.Hit(hero, -1, 0) if solid else pe.Touch(hero)}


def test_an_enemy_is_told_of_the_hero_whatever_else_it_runs_into():
    world = pe.World()
    member(world, 8, 6, mass=math.inf)
    hero = member(world, 8, -6, pe.Health(), mass=math.inf)
    enemy = member(world, 0, 0, Log(), vx=60)
    world.step()
    assert hero in [hit.other for hit in enemy[Log].messages]


@pytest.mark.parametrize(("team", "is_hurt"), [(0, True), (1, False)])
def test_a_crowd_of_one_team_runs_no_handler_and_one_of_none_hurts_itself(team, is_hurt):
    world = pe.World(compile=False)
    crowd = horde(world, 6, Seek, lambda: pe.Health(1e6, team=team), lambda: pe.Damage(team=team))
    calls = set()
    sys.setprofile(lambda frame, *_: calls.add(frame.f_code.co_name))
    try:
        world.step(40)
    finally:
        sys.setprofile(None)
    assert any(one[pe.Health].points < 1e6 for one in crowd) == is_hurt
    assert bool(calls & {"_hit", "_run_into"}) == is_hurt


def test_a_subclass_that_overrides_a_stock_handler_hears_its_own_team():
    class Nosy(pe.Damage):
        heard: int = 0

        def _hit(self, hit):
            self.heard += 1

    world = pe.World()
    nosy = member(world, 0, 0, Nosy(team=1), vx=60)
    member(world, 12, 0, pe.Health(team=1))
    world.step(9)
    assert nosy[Nosy].heard == 1


def test_a_crowd_goes_on_alike_after_a_rewind_and_after_a_load(tmp_path):
    world = pe.World()
    wall(world, 20, 0, 8, 60)
    crowd = horde(world, 12, Seek)
    world.step(20)
    for one in crowd[::7]:
        one.destroy()
    world.step()
    for index in range(9):
        member(world, index, 0, Seek(), shape="box", size=6 + index, mass=index)
    world.step(5)
    snapshot = world.snapshot()
    world.save(tmp_path / "crowd.sav")
    world.step(60)
    digest, loaded = world.digest(), pe.World.load(tmp_path / "crowd.sav")
    world.restore(snapshot)
    for again in (world, loaded):
        again.step(60)
        assert again.digest() == digest


@pytest.mark.skipif((platform.system(), platform.machine()) != ("Linux", "x86_64"), reason="other digests")
def test_a_recording_of_version_1_replays_under_the_rules_of_its_day():
    assert pe.replay(Path(__file__).with_name("yard-v1.rec"), yard.setup).tick == 240


@pytest.mark.parametrize("mass", [-1.0, math.nan])
def test_a_bad_mass_is_reported_until_it_is_mended(mass):
    world = pe.World()
    broken = member(world, 0, 0, mass=mass)
    with pytest.raises(pe.EngineError, match=rf"Body.mass on entity.* is {mass}; give it a mass"):
        world.step()
    broken[pe.Body].mass = 1
    world.step()


def test_every_tick_ends_with_finite_places_whatever_the_numbers():
    random = Random(3)
    numbers = [0.0, 5e-324, 1e-200, 2e-3, 1.0, 8.0, 10.0, 37.3, 600.0, 9e8, 1e17, 1e300]

    def wild():
        return random.choice(numbers[: random.choice((8, 8, 12))])

    for _ in range(150):
        world = pe.World()
        for _ in range(random.randrange(1, 30)):
            collider = pe.Collider(
                wild(), wild(), random.random() < 0.8, shape=random.choice(["box", "circle"])
            )
            mass, gravity = random.choice([wild(), math.inf]), random.choice([0, 0, 900])
            body = pe.Body(wild() - wild(), wild() - wild(), gravity, max_slope=0, mass=mass)
            world.spawn(pe.Transform(wild() - wild(), wild() - wild()), collider, body, Log())
        world.step(4)
        assert all(math.isfinite(sum(place.position)) for place in world.query(pe.Transform))

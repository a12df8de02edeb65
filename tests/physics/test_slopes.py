"""Bodies on slopes and circles, whether those are colliders of their own or the cells of a grid."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyengine as pe

TILES = {
    "#": [pe.CellShape(0, 0, 16, 16)],
    "/": [pe.CellShape(0, 0, 16, 16, shape="rising")],
    "v": [pe.CellShape(0, 0, 16, 16, shape="falling")],
    "a": [pe.CellShape(0, 8, 16, 16, shape="rising")],
    "b": [pe.CellShape(0, 0, 16, 8, shape="rising"), pe.CellShape(0, 8, 16, 16)],
    "c": [pe.CellShape(0, 0, 16, 8, shape="falling"), pe.CellShape(0, 8, 16, 16)],
    "d": [pe.CellShape(0, 8, 16, 16, shape="falling")],
    "r": [pe.CellShape(0, 0, 16, 16, shape="ceiling_rising")],
    "f": [pe.CellShape(0, 0, 16, 16, shape="ceiling_falling")],
    "o": [pe.CellShape(0, 0, 16, 16, shape="circle")],
    "-": [pe.CellShape(0, 0, 16, 4, one_way=True)],
    "^": [pe.CellShape(0, 0, 16, 16, shape="rising", one_way=True)],
}
HILLS = """
......../v.....................................
......./##v.........ab##cd.....................
....../####v../##vab######cd./v/v..............
###############################################
"""


class Log(pe.Component):
    messages: list[object] = []

    @pe.on(pe.Hit)
    @pe.on(pe.Landed)
    @pe.on(pe.Touch)
    def note(self, message):
        self.messages.append(message)


def as_grid(world, picture, x=0.0, y=0.0):
    shapes = {ord(letter): parts for letter, parts in TILES.items()}
    return world.spawn(pe.Transform(x, y), pe.GridCollider(16, 16, shapes, map(str.encode, picture.split())))


def as_entities(world, picture, x=0.0, y=0.0):
    for row, letters in enumerate(picture.split()):
        for column, letter in enumerate(letters):
            for part in TILES.get(letter, ()):
                width, height = part.right - part.left, part.bottom - part.top
                centre = x + column * 16 + part.left + width / 2, y + row * 16 + part.top + height / 2
                collider = pe.Collider(width, height, True, part.one_way, shape=part.shape)
                world.spawn(pe.Transform(*centre), collider)


def mover(world, x, y, shape="box", size=10.0, **body):
    return world.spawn(pe.Transform(x, y), pe.Collider(size, size, shape=shape), pe.Body(**body), Log())


def heard(entity, cls):
    return [message for message in entity[Log].messages if isinstance(message, cls)]


def position(entity):
    return entity.transform.x, entity.transform.y


BUILDS = pytest.mark.parametrize("build", [as_grid, as_entities])
MOVERS = pytest.mark.parametrize("shape", ["box", "circle"])


@BUILDS
@MOVERS
@pytest.mark.parametrize("origin", [0.0, 1e6 + 0.3])
@pytest.mark.parametrize("speed", [60.0, -60.0, 23.7, -131.3, 240.0, -480.0, 411.1])
def test_walking_over_hills_keeps_its_speed_and_its_feet(build, shape, origin, speed):
    world = pe.World()
    build(world, HILLS, origin, origin)
    start = origin + (35 if speed > 0 else 635)
    walker = mover(world, start, origin + 43, shape, vx=speed, gravity=900)
    highest = math.inf
    for tick in range(1, int(600 / abs(speed) * 60)):
        world.step()
        assert walker[pe.Body].grounded, position(walker)
        assert walker.transform.x - start == pytest.approx(speed * tick / 60, abs=1e-4)
        highest = min(highest, walker.transform.y - origin)
    assert -5.001 < highest < 0
    assert walker.transform.y - origin == pytest.approx(43)
    assert len(heard(walker, pe.Landed)) == 1
    assert not heard(walker, pe.Touch)


@BUILDS
@MOVERS
def test_a_body_lands_on_a_slope_and_keeps_quite_still(build, shape):
    world = pe.World()
    build(world, HILLS)
    box = mover(world, 113.3, -40, shape, gravity=900)
    world.step(60)
    resting = position(box)
    world.step(200)
    assert position(box) == resting
    assert resting == (113.3, pytest.approx(144 - 113.3 - (10 if shape == "box" else 5 * math.sqrt(2))))
    hit, landed = box[Log].messages
    assert (hit.normal_x, hit.normal_y) == pytest.approx((-math.sqrt(0.5), -math.sqrt(0.5)))
    assert isinstance(landed, pe.Landed)


def test_a_slope_too_steep_to_stand_on_is_slid_down_and_cannot_be_climbed():
    world = pe.World()
    world.spawn(pe.Transform(0, 5), pe.Collider(1000, 10, solid=True))
    world.spawn(pe.Transform(20, -50), pe.Collider(40, 100, solid=True, shape="rising"))
    faller, walker = mover(world, 25, -120, gravity=900), mover(world, -30, -5, gravity=900)
    walker[pe.Collider].mask = faller[pe.Collider].mask = 1
    walker[pe.Collider].layer = faller[pe.Collider].layer = 2
    for _ in range(120):
        walker[pe.Body].vx = 100
        world.step()
        assert walker.transform.y == -5
        assert not faller[pe.Body].grounded or faller.transform.y == -5
    assert walker.transform.x == pytest.approx(-5)
    assert faller.transform.x <= -5 and faller[pe.Body].grounded


def test_a_body_with_no_max_slope_glides_along_a_diagonal_wall():
    world = pe.World()
    world.spawn(pe.Collider(200, 200, solid=True, shape="rising"))
    walker = mover(world, 0, -10, vy=60, max_slope=0)
    world.step(60)
    assert position(walker) == pytest.approx((-30, 20))
    assert (walker[pe.Body].vx, walker[pe.Body].vy) == pytest.approx((-30, 30))


@BUILDS
def test_a_ledge_is_still_a_fall_and_a_jump_leaves_a_slope(build):
    world = pe.World()
    build(world, "./#..... ########")
    walker = mover(world, 40, -5, vx=240, gravity=900)
    jumper = mover(world, 20, 2, gravity=900)
    world.step(5)
    assert not walker[pe.Body].grounded and walker.transform.y < -3
    jumper[pe.Body].vy = -200
    world.step()
    assert not jumper[pe.Body].grounded


@BUILDS
@pytest.mark.parametrize(
    "picture", ["....... .../### #######", "...f### ....f## #######", "....#.. .../#.. #######"]
)
def test_walking_into_a_corner_with_a_slope_comes_to_rest(build, picture):
    world = pe.World()
    build(world, picture)
    world.spawn(pe.Transform(56, 0), pe.Collider(112, 16, solid=True))
    walker = mover(world, 10, 27, gravity=900)
    places = []
    for _ in range(90):
        walker[pe.Body].vx = 100
        world.step()
        places.append(position(walker))
        assert walker[pe.Body].grounded
    assert places[-20] == pytest.approx(places[-1], abs=1e-9) and 45 < places[-1][0] < 80
    assert not heard(walker, pe.Touch)


@BUILDS
def test_a_one_way_slope_is_climbed_from_its_foot_and_passed_from_behind(build):
    world = pe.World()
    build(world, "...^.... ..^..... ########")
    climber = mover(world, 10, 27, vx=60, gravity=900)
    world.step(50)
    assert position(climber) == pytest.approx((60, -5))
    passer = mover(world, 100, 27, vx=-60, gravity=900)
    world.step(90)
    assert position(passer) == pytest.approx((10, 27))


def test_a_moving_slope_carries_its_rider():
    world = pe.World()
    ramp = world.spawn(pe.Collider(100, 50, solid=True, shape="falling"), pe.Body())
    rider = mover(world, 0, -20, gravity=900)
    world.step(30)
    ramp[pe.Body].vx, ramp[pe.Body].vy = 37.7, -21.3
    world.step(300)
    assert position(rider) == pytest.approx((ramp.transform.x, ramp.transform.y - 7.5))
    assert len(rider[Log].messages) == 2


def test_a_circle_is_deflected_along_the_line_between_centres():
    world = pe.World()
    post = world.spawn(pe.Collider(10, 10, solid=True, shape="circle"))
    ball = mover(world, -100, 6, "circle", vx=6000)
    world.step()
    (hit,) = ball[Log].messages
    assert (hit.other, hit.normal_x, hit.normal_y) == (post, pytest.approx(-0.8), pytest.approx(0.6))
    assert hit.speed == pytest.approx(4800)
    assert (ball[pe.Body].vx, ball[pe.Body].vy) == pytest.approx((2160, 2880), rel=1e-5)


@BUILDS
@MOVERS
def test_a_body_spawned_in_a_slope_climbs_out(build, shape):
    world = pe.World()
    build(world, HILLS)
    buried = mover(world, 120, 24, shape, gravity=900)
    world.step(5)
    assert buried[pe.Body].grounded and world.space.pairs() == []


speeds = st.floats(-9000, 9000) | st.integers(-4, 4).map(lambda n: n * 120.0)


@settings(deadline=None)
@given(
    st.lists(st.text("....#/vabcdrfo", min_size=7, max_size=7), min_size=5, max_size=5),
    st.sampled_from([as_grid, as_entities]),
    st.sampled_from(["box", "circle", "rising"]),
    st.floats(0.5, 16) | st.just(16.0),
    st.sampled_from([0.0, 50.0, 80.0]),
    st.lists(st.tuples(speeds, speeds), min_size=1, max_size=15),
)
def test_a_body_never_enters_a_solid_of_any_shape(rows, build, shape, size, max_slope, velocities):
    world = pe.World()
    build(world, " ".join(["#" * 9, "#.......#", *(f"#{row}#" for row in rows), "#" * 9]))
    box = mover(world, 72, 24, shape, size, max_slope=max_slope)
    for box[pe.Body].vx, box[pe.Body].vy in velocities:
        world.step()
        assert 16 < box.transform.x < 128 and 16 < box.transform.y < 112
    assert not heard(box, pe.Touch)


def test_every_tick_and_query_ends_whatever_the_numbers():
    world = pe.World(seed=1)
    choose = world.random.choice
    numbers = [0.0, 5e-324, 1e-5, 8.0, 16.0, 37.3, 1e9, 1e17, 1e154, 1.7e308, math.inf, math.nan]

    def wild():
        return choose(numbers[: choose((6, 6, 12))]) * choose((1, -1))

    for _ in range(300):
        grid = as_grid(world, HILLS, wild(), wild())[pe.GridCollider]
        grid.width, grid.height = choose(((16, 16), (abs(wild()), abs(wild()))))
        for _ in range(6):
            shape = choose(["box", "circle", "rising", "ceiling_falling"])
            collider = pe.Collider(1, 1, choose((True, False)), choose((True, False, False)), shape=shape)
            collider.width, collider.height = abs(wild()), abs(wild())
            world.spawn(
                pe.Transform(wild(), wild()), collider, pe.Body(wild(), wild(), wild(), max_slope=wild())
            )
        for call, count in (
            (world.step, 0),
            (world.step, 0),
            (world.space.raycast, 4),
            (world.space.nearest, 2),
        ):
            try:
                call(*(wild() for _ in range(count)))
            except pe.EngineError as error:
                assert "give it" in str(error) or "it is now 0" in str(error)
        for entity in world:
            entity.destroy()
    assert world.tick == 600

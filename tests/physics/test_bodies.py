"""Bodies among solids: stopping, sliding, riding, and numbers that make no sense."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyengine as pe


class Log(pe.Component):
    messages: list[object] = []

    @pe.on(pe.Hit)
    @pe.on(pe.Landed)
    @pe.on(pe.Touch)
    @pe.on(pe.Untouch)
    def note(self, message):
        self.messages.append(message)


class Drift(pe.Component):
    dx: float = 0.0
    dy: float = 0.0

    def update(self, dt):
        self.transform.x += self.dx * dt
        self.transform.y += self.dy * dt


def block(world, x, y, width, height, *extras, one_way=False):
    collider = pe.Collider(width, height, solid=True, one_way=one_way)
    return world.spawn(pe.Transform(x, y), collider, *extras)


def mover(world, x, y, width=10.0, height=10.0, *, solid=False, **body):
    collider = pe.Collider(width, height, solid)
    return world.spawn(pe.Transform(x, y), collider, pe.Body(**body), Log(), name="mover")


def heard(entity, cls):
    return [message for message in entity[Log].messages if isinstance(message, cls)]


def position(entity):
    return entity.transform.x, entity.transform.y


# A platform can be moved by either means.
DRIVES = pytest.mark.parametrize("drive", [Drift, pe.Body])


def test_a_body_without_a_collider_passes_through_solids():
    world = pe.World(tick_rate=4)
    block(world, 0, 2, 100, 2)
    ghost = world.spawn(pe.Body(vx=8, gravity=16))
    world.step(2)
    assert position(ghost) == (4, 3)
    assert ghost[pe.Body].vy == 8


def test_falling_on_a_floor_is_one_hit_and_one_landing():
    world = pe.World()
    floor = block(world, 0, 100, 100, 20)
    box = mover(world, 0, 0, gravity=900)
    world.step(120)
    assert box[Log].messages == [pe.Hit(floor, 0, -1), pe.Landed(floor)]
    assert box[Log].messages[1].speed == pytest.approx(math.sqrt(2 * 900 * 85), rel=0.05)
    assert position(box) == (0, 85)
    assert box[pe.Body].grounded and box[pe.Body].vy == 0


@pytest.mark.parametrize(("x", "y"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_the_normal_points_away_from_the_solid(x, y):
    world = pe.World()
    wall = block(world, 50 * x, 50 * y, 20, 20)
    box = mover(world, 0, 0, vx=200 * x, vy=200 * y)
    world.step(30)
    assert heard(box, pe.Hit) == [pe.Hit(wall, -x, -y)]
    assert heard(box, pe.Hit)[0].speed == 200
    assert position(box) == (35 * x, 35 * y)
    assert (box[pe.Body].vx, box[pe.Body].vy) == (0, 0)


def test_the_body_is_the_sender_and_a_handler_can_bounce_it():
    senders = []

    class Bounce(pe.Component):
        @pe.on(pe.Landed)
        def jump(self, message, sender):
            senders.append(sender)
            sender.vy = -300

    world = pe.World()
    block(world, 0, 20, 100, 10)
    ball = mover(world, 0, 0, gravity=1200)
    ball.add(Bounce())
    world.step(90)
    assert senders == [ball[pe.Body]] * 3


def test_a_fast_bullet_touches_a_thin_trigger_once_and_stops_at_a_thin_wall():
    for offset in range(100):
        world = pe.World()
        trigger = world.spawn(pe.Transform(250, 0), pe.Collider(1, 50), Log())
        wall = block(world, 300, 0, 1, 50)
        world.spawn(pe.Transform(303, 0), pe.Collider(1, 50))
        bullet = mover(world, offset * 1.01, 0, 2, 2, vx=6000)
        world.step(10)
        assert heard(bullet, pe.Touch) == [pe.Touch(trigger)]
        assert trigger[Log].messages == [pe.Touch(bullet), pe.Untouch(bullet)]
        assert heard(bullet, pe.Hit) == [pe.Hit(wall, -1, 0)]
        assert bullet.transform.x == 298.5


def test_a_diagonal_move_meets_only_what_is_on_its_line():
    world = pe.World(tick_rate=1)
    block(world, 100, 0, 10, 10)
    block(world, 0, 100, 10, 10)
    on_line = world.spawn(pe.Transform(50, 50), pe.Collider(1, 1))
    bullet = mover(world, 0, 0, 2, 2, vx=100, vy=100)
    world.step()
    assert bullet[Log].messages == [pe.Touch(on_line), pe.Untouch(on_line)]
    assert position(bullet) == (100, 100)


@pytest.mark.parametrize("speed", [7.3, -59.9, 15.0, 333.3, -960.0, 2417.0])
@pytest.mark.parametrize("tile", [16.0, 10.1])
def test_walking_over_floor_tiles_never_snags(speed, tile):
    world = pe.World()
    for index in range(300):
        height = tile + index % 7 * 0.1  # level tops, rounded differently
        block(world, index * tile, 0.3 + height / 2, tile, height)
    start = 0 if speed > 0 else 299 * tile
    walker = mover(world, start, 0.3 - 6.85, tile, 13.7, vx=speed, gravity=900)
    ticks = min(400, int(298 * tile / abs(speed) * 60))
    for _ in range(ticks):
        world.step()
        assert walker[pe.Body].grounded
    assert walker.transform.x == pytest.approx(start + speed * ticks / 60)
    assert not [hit for hit in heard(walker, pe.Hit) if hit.normal_x]
    assert len(heard(walker, pe.Landed)) == 1
    assert not heard(walker, pe.Touch)


@pytest.mark.parametrize(("push", "fall"), [(120, 120), (120, 960), (-77.7, 31.3), (960, -120)])
def test_sliding_along_a_tiled_wall_finds_no_ledge(push, fall):
    world = pe.World()
    for index in range(-200, 200):
        block(world, math.copysign(16, push), index * 16, 16, 16)
    slider = mover(world, 0, 0, 16, 16, vy=fall)
    for _ in range(120):
        slider[pe.Body].vx = push
        world.step()
        assert not slider[pe.Body].grounded
    assert position(slider) == (0, pytest.approx(fall * 2))
    assert {hit.normal_y for hit in heard(slider, pe.Hit)} == {0}


def test_walking_off_an_edge_is_not_grounded_and_lands_again():
    world = pe.World()
    upper, lower = block(world, 0, 10, 20, 10), block(world, 0, 60, 400, 10)
    walker = mover(world, 0, 0, vx=60, gravity=900)
    world.step(16)
    assert not walker[pe.Body].grounded
    world.step(60)
    assert heard(walker, pe.Landed) == [pe.Landed(upper), pe.Landed(lower)]


@DRIVES
@pytest.mark.parametrize("velocity", [(37.7, 0), (-37.7, 0), (21.1, -33.3), (0, 250.0)])
@pytest.mark.parametrize("solid", [False, True])
def test_standing_on_the_join_of_two_moving_blocks_carries_once(drive, velocity, solid):
    world = pe.World()
    rider = mover(world, 0, 0, gravity=900, solid=solid)
    left = block(world, -16, 13, 32, 16, drive(0, 0))
    right = block(world, 16, 13, 32, 16, drive(0, 0))
    world.step()
    for platform in (left, right):
        platform.remove(drive)
        platform.add(drive(*velocity))
    for _ in range(600):
        world.step()
        assert rider[pe.Body].grounded
    assert position(left) == pytest.approx((-16 + velocity[0] * 10, 13 + velocity[1] * 10))
    assert position(rider) == pytest.approx((left.transform.x + 16, left.transform.y - 13), abs=1e-6)
    assert len(heard(rider, pe.Landed)) == 1
    assert not heard(rider, pe.Touch)


@DRIVES
def test_a_rising_one_way_lift_catches_a_falling_body_and_never_drops_it(drive):
    for offset in range(20):
        world = pe.World()
        lift = block(world, 0, 40 + offset * 0.37, 40, 2, drive(0, -150), one_way=True)
        rider = mover(world, 0, 0, gravity=900)
        world.step(20)
        for _ in range(60):
            world.step()
            assert rider[pe.Body].grounded
            assert rider.transform.y == pytest.approx(lift.transform.y - 6)


@DRIVES
@pytest.mark.parametrize("rise", [0, -30])
def test_jumping_up_through_a_one_way_platform_lands_on_top(drive, rise):
    world = pe.World()
    lift = block(world, 0, -20, 40, 8, drive(0, rise), one_way=True)
    jumper = mover(world, 0, 0, vy=-330, gravity=900)
    for _ in range(22):
        world.step()
        assert not jumper[pe.Body].grounded
    world.step(40)
    assert heard(jumper, pe.Hit) == [pe.Hit(lift, 0, -1)]
    assert jumper[pe.Body].grounded


def test_a_one_way_platform_has_no_sides_and_needs_no_solid_flag():
    world = pe.World()
    world.spawn(pe.Transform(30, 0), pe.Collider(20, 20, one_way=True))
    crosser, faller = mover(world, 0, 0, vx=60), mover(world, 30, -50, vy=60)
    world.step(60)
    assert position(crosser) == (60, 0)
    assert position(faller) == (30, -15)


@DRIVES
def test_a_moving_wall_pushes_a_body(drive):
    world = pe.World()
    wall = block(world, -20, 0, 10, 50, drive(60, 0))
    box = mover(world, 0, 0)
    world.step(60)
    assert position(box) == pytest.approx((wall.transform.x + 10, 0))


@DRIVES
@pytest.mark.parametrize("solid", [False, True])
def test_a_squeezed_body_is_never_forced_through_a_thin_ceiling(drive, solid):
    world = pe.World()
    block(world, 0, -20, 500, 1)
    lift = block(world, 0, 25, 40, 40)
    rider = mover(world, 3, 0, gravity=900, solid=solid)
    world.step()
    lift.add(drive(0, -30))
    was_crushed = False
    for _ in range(90):
        world.step()
        assert rider.transform.y >= -14.5
        was_crushed |= rider[pe.Body].crushed
    assert rider.transform.x == 3 and was_crushed


def test_a_rider_that_is_put_elsewhere_is_no_longer_carried():
    world = pe.World()
    block(world, 0, 10, 100, 10, Drift(60, 0))
    rider = mover(world, 0, 0)
    world.step(5)
    rider.transform.x = 500
    world.step()
    assert position(rider) == (500, 0)


def test_solid_bodies_stack_and_keep_still():
    world = pe.World()
    block(world, 0, 10, 100, 10)
    crates = [mover(world, 0, -15 * index, solid=True, gravity=900) for index in (3, 0, 2, 1)]
    world.step(120)
    assert [crate.transform.y for crate in crates] == [-30, 0, -20, -10]
    assert all(crate[pe.Body].grounded for crate in crates)
    assert world.space.pairs() == []


def test_a_long_train_of_solid_bodies_ends_its_tick_without_overlaps():
    world = pe.World()
    train = [mover(world, index * 10, 0, solid=True, vx=60) for index in range(5000)]
    world.step()
    assert train[-1].transform.x == 49991
    assert world.space.pairs() == []


def test_boxes_of_fractional_height_keep_still_far_from_the_origin():
    world = pe.World()
    block(world, 1e6, 1e6 + 0.1, 5000, 7.7)
    boxes = [mover(world, 1e6 + 20.3 * n, 1e6 - 40, 9.9, 3.1 + n / 7, gravity=900) for n in range(50)]
    world.step(60)
    resting = [position(box) for box in boxes]
    world.step(200)
    assert [position(box) for box in boxes] == resting
    assert all([type(message) for message in box[Log].messages] == [pe.Hit, pe.Landed] for box in boxes)


def test_a_body_spawned_in_rock_leaves_by_the_shortest_way():
    world = pe.World()
    for column in range(-10, 11):
        for row in range(10):
            block(world, column * 16, row * 16 + 8, 16, 16)
    buried = mover(world, 3, 40, gravity=900)
    world.step(5)
    assert position(buried) == (3, -5)
    assert buried[pe.Body].grounded


def test_a_body_too_deep_to_dig_out_keeps_still():
    world = pe.World()
    for index in range(-400, 400):
        block(world, index * 10, 0, 10, 10)
        block(world, 0, index * 10, 10, 10)
    buried = mover(world, 0, 0, vx=50, gravity=900)
    world.step(3)
    assert position(buried) == (0, 0)


@pytest.mark.parametrize("value", [math.nan, math.inf])
@pytest.mark.parametrize("field", ["vx", "vy"])
def test_a_bad_speed_is_reported_once_with_its_entity_and_the_others_move(field, value):
    world = pe.World()
    broken, sound = mover(world, 0, 0, **{field: value}), mover(world, 100, 0, vx=60)
    with pytest.raises(pe.EngineError, match=rf"Body.{field} on entity 'mover' \(id 1\) is {value}"):
        world.step()
    world.step()
    assert position(broken) == (0, 0)
    assert position(sound) == (102, 0)


@pytest.mark.parametrize(
    ("cls", "field", "value"),
    [
        (pe.Transform, "x", math.nan),
        (pe.Transform, "y", math.inf),
        (pe.Body, "gravity", math.nan),
        (pe.Collider, "width", -1.0),
        (pe.Collider, "height", math.nan),
    ],
)
def test_a_bad_number_is_reported_until_it_is_mended(cls, field, value):
    world = pe.World()
    broken = mover(world, 0, 0)
    setattr(broken[cls], field, value)
    for _ in range(2):
        with pytest.raises(pe.EngineError, match=rf"{cls.__name__}.{field} on entity 'mover'.* is {value}"):
            world.step()
    setattr(broken[cls], field, 1.0)
    world.step()


def test_a_negative_size_is_refused_at_once():
    with pytest.raises(ValueError, match=r"Collider\.height is -2\.0; give it a finite size"):
        pe.Collider(4, -2)


def test_a_subclass_that_retypes_a_field_is_told_to_keep_it():
    class Whole(pe.Body):
        vx: int = 3

    world = pe.World()
    entity = world.spawn(Whole())
    with pytest.raises(TypeError, match=r"Whole\.vx must stay a plain float field"):
        world.step()
    entity.destroy()
    world.step(2)


def test_subclasses_with_fields_of_their_own_collide():
    class Rock(pe.Collider):
        hardness: int = 3
        solid = True

    class Heavy(pe.Body):
        gravity = 900.0

    world = pe.World()
    world.spawn(pe.Transform(0, 50), Rock(100, 10))
    box = world.spawn(pe.Collider(10, 10), Heavy())
    world.step(60)
    assert position(box) == (0, 40)


def test_a_body_spawned_during_a_tick_first_moves_in_the_next():
    class Gun(pe.Component):
        def update(self, dt):
            self.world.spawn(pe.Body(vx=60), name="shot")
            self.enabled = False

    world = pe.World()
    world.spawn(Gun(), pe.Body())
    world.step(3)
    assert world.find("shot").transform.x == 2


def test_a_disabled_body_stays_and_a_disabled_collider_is_not_there():
    world = pe.World()
    door = block(world, 20, 0, 10, 50)
    parked, walker = mover(world, 0, 100, vx=60), mover(world, 0, 0, vx=60)
    door[pe.Collider].enabled = parked[pe.Body].enabled = False
    world.step(60)
    assert (parked.transform.x, walker.transform.x) == (0, 60)
    assert walker[Log].messages == []


def test_a_handler_that_raises_costs_no_other_body_its_landing():
    class Fragile(pe.Component):
        @pe.on(pe.Hit)
        def shatter(self, message):
            raise KeyError("shattered")

    world = pe.World()
    floor = block(world, 0, 10, 200, 10)
    mover(world, -50, 0, gravity=900).add(Fragile())
    other = mover(world, 50, 0, gravity=900)
    with pytest.raises(KeyError, match="shattered"):
        world.step()
    assert heard(other, pe.Landed) == [pe.Landed(floor)]


coordinates = st.floats(-100, 100) | st.integers(-6, 6).map(lambda n: n * 16.0)
sizes = st.floats(0.01, 60) | st.just(16.0)
speeds = st.floats(-20000, 20000) | st.integers(-3, 3).map(lambda n: n * 960.0)


@settings(deadline=None)
@given(
    st.lists(st.tuples(coordinates, coordinates, sizes, sizes), max_size=20),
    st.tuples(sizes, sizes),
    st.lists(st.tuples(speeds, speeds), min_size=1, max_size=12),
)
def test_a_body_never_ends_in_a_solid_or_beyond_a_wall(solids, size, velocities):
    world = pe.World()
    for solid in solids:
        block(world, *solid)
    for side in (-300, 300):
        block(world, side, 0, 0.01, 600)
        block(world, 0, side, 600, 0.01)
    box = mover(world, -200, -200, *size)
    for box[pe.Body].vx, box[pe.Body].vy in velocities:
        world.step()
        assert max(map(abs, position(box))) < 300
    assert not heard(box, pe.Touch)


wild = st.floats() | st.sampled_from([0.0, 5e-324, 1e308, -1e308]) | st.integers(-3, 3).map(lambda n: n * 8.0)


@settings(deadline=None)
@given(st.lists(st.tuples(st.tuples(*[wild] * 7), st.booleans(), st.booleans()), max_size=14))
def test_every_tick_ends_whatever_the_numbers(specimens):
    world = pe.World()
    for (x, y, width, height, *motion), solid, one_way in specimens:
        collider = pe.Collider(1, 1, solid, one_way)
        collider.width, collider.height = abs(width), abs(height)
        world.spawn(pe.Transform(x, y), collider, pe.Body(*motion))
    for _ in range(4):
        try:
            world.step()
        except pe.EngineError as error:
            assert " on entity " in str(error)
    assert world.tick == 4


@pytest.mark.parametrize("depth", [1, 2])
def test_a_body_is_not_stopped_by_a_solid_that_it_carries(depth):
    world = pe.World()
    knight = world.spawn(pe.Collider(10, 10), pe.Body(vx=60))
    holder = knight if depth == 1 else world.spawn(parent=knight)
    world.spawn(pe.Transform(8), pe.Collider(10, 10, solid=True), parent=holder)
    world.spawn(pe.Transform(60), pe.Collider(10, 100, solid=True))
    world.step(60)
    assert (knight.transform.x, knight.transform.y) == (50, 0)

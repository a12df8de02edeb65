import pytest

import pyengine as pe

At = pe.Transform
STRAIGHT = {"spread": 0, "variation": 0, "size": 1, "color": "red", "end_color": "red"}


def test_a_particle_flies_along_its_entitys_angle_and_is_left_behind(world, look):
    source = world.spawn(At(1.5, 0.5, 90), pe.Particles(burst=1, speed=60, **STRAIGHT))
    assert look(3, 4).rows == ["...", ".R.", "...", "..."]
    source.transform.x = 500
    assert look().rows == ["...", "...", ".R.", "..."]


@pytest.mark.parametrize(
    ("options", "x", "y"), [({"gravity": 80}, 20, 10), ({"drag": 2}, 20 * (1 - 2.71828**-1), 0)]
)
def test_gravity_and_drag_bend_its_path(world, look, options, x, y):
    world.spawn(At(0.5, 0.5), pe.Particles(burst=1, speed=40, **STRAIGHT, **options))
    world.step(29)
    assert look(24, 12).box[:2] == (round(x), y)


def test_a_rate_gives_an_even_stream(world, look):
    world.spawn(At(0.5, 0.5), pe.Particles(rate=120, speed=240, **STRAIGHT))
    world.step(9)
    assert look(12, 1).rows == ["R." * 6]


def test_they_fade_and_grow_through_their_lifetime(world, look):
    world.spawn(At(4, 4), pe.Particles(burst=1, speed=0, variation=0, size=2, end_scale=3))
    world.step(29)
    frame = look()
    assert frame.box == (2, 2, 6, 6)
    assert frame[4, 4] == pytest.approx((128, 128, 128), abs=2)
    world.step(30)
    assert look().box is None


def test_an_image_is_drawn_at_their_size(world, look, png):
    world.spawn(At(2, 1), pe.Particles(burst=1, speed=0, size=4, end_color="white", image=png("a.png", "RG")))
    assert look(4, 2).rows == ["RRGG"] * 2


def test_a_burst_scatters_without_touching_the_worlds_random_numbers(world, look):
    state = world.random.getstate()
    world.spawn(At(20, 20), pe.Particles(speed=30, end_color="white"))[pe.Particles].emit(300)
    world.step(29)
    assert look(40, 40).box == pytest.approx((4, 4, 36, 36), abs=2)
    assert world.random.getstate() == state


def test_a_representation_lets_them_out_at_its_entity(world, look):
    class Smoke(pe.Representation):
        def start(self):
            self.show(pe.Particles(burst=1, speed=0, **STRAIGHT), x=1)

    world.represent("stove", Smoke)
    world.spawn(At(2.5, 0.5, 90), name="stove")
    assert look(4, 2).rows == ["....", "..R."]


def test_a_single_burst_destroys_its_entity_when_it_is_over(world):
    entity = world.spawn(pe.Particles(burst=5, lifetime=0.5, once=True))
    world.step(29)
    assert entity.alive
    world.step(2)
    assert not entity.alive


def test_a_steady_source_holds_a_bounded_amount(world):
    particles = world.add(pe.Particles(rate=10_000, lifetime=0.5))
    world.step(600)
    assert len(particles._puffs) <= 33


@pytest.mark.parametrize(
    ("options", "words"),
    [({"rate": -1}, "0 or more"), ({"burst": 1e9}, "whole number"), ({"variation": 2}, "from 0 to 1")],
)
def test_a_bad_option_is_named_with_its_fix(options, words):
    with pytest.raises(pe.EngineError, match=words):
        pe.Particles(**options)


def lit_columns(frame):
    return sorted({x for row in frame.rows for x, letter in enumerate(row) if letter != "."})


@pytest.mark.parametrize("represented", [False, True])
def test_a_mirrored_emitter_points_the_other_way(world, look, represented):
    def flame():
        return pe.Particles(rate=100, angle=0, spread=0, speed=60)

    class Look(pe.Representation):
        def start(self):
            self.show(flame(), x=10)

    hero = world.spawn(pe.Transform(50, 2, scale_x=-1), name="hero")
    if represented:
        world.represent("hero", Look)
    else:
        world.spawn(pe.Transform(10, 0), flame(), parent=hero)
    look(80, 4)
    world.step(20)
    columns = lit_columns(look())
    assert columns[0] < 30 and columns[-1] <= 41


def dense_trail():
    return pe.Particles(rate=9000, speed=0, end_color="white")


@pytest.mark.parametrize("way", ["own", "child", "represented", "assigned"])
def test_a_jump_leaves_no_streak(world, look, way):
    class Look(pe.Representation):
        def start(self):
            self.show(dense_trail())

    jumper = world.spawn(pe.Transform(10, 2), *[dense_trail()] * (way in ("own", "assigned")), name="hero")
    if way == "child":
        world.spawn(dense_trail(), parent=jumper)
    if way == "represented":
        world.represent("hero", Look)
    for _ in range(3):
        look(100, 4)
    if way == "assigned":
        jumper.transform.x = x = 90
    else:
        world.teleport(jumper, x := 30, 2)
    look()
    assert lit_columns(look()) == [9, 10, x - 1, x]


@pytest.mark.parametrize("speed", [2100, 6000])
def test_a_fast_trail_is_even(world, look, speed):
    world.spawn(pe.Transform(0, 2), dense_trail(), pe.Body(vx=speed))
    world.step(3)
    columns = lit_columns(look(400, 4))
    assert columns == list(range(columns[0], columns[-1] + 1)) and len(columns) > speed / 25


def test_particles_fly_into_view_from_an_emitter_that_is_out_of_it(world, look):
    world.spawn(pe.Transform(4, -200), pe.Particles(burst=1, speed=0, gravity=408, lifetime=2, variation=0))
    world.spawn(pe.Transform(-290, 1), pe.Particles(burst=1, speed=291, spread=0, lifetime=2, variation=0))
    assert look(8, 8).box is None
    world.step(58)
    assert look().box == (0, 0, 5, 5)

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

"""The stock components that move and turn an entity by input."""

import math

import pytest

import pyengine as pe


def place(entity):
    return pytest.approx((entity.transform.x, entity.transform.y), abs=1e-6)


@pytest.mark.parametrize(
    ("keys", "end"),
    [
        ({"d": 1}, (60, 0)),
        ({"up": 1, "pad_left": 1}, (-60 * math.sqrt(0.5), -60 * math.sqrt(0.5))),
        ({"pad_left_stick_down": 0.25}, (0, 15)),
    ],
)
def test_the_usual_keys_and_sticks_move_it(world, keys, end):
    hero = world.spawn(pe.KeyMovement(60))
    for key, value in keys.items():
        world.input.press_key(key, value)
    world.step(60)
    assert place(hero) == end


def test_the_games_own_bindings_are_kept(world):
    world.input.bind("left", "j")
    world.spawn(pe.KeyMovement())
    assert world.input.bindings["left"] == ("j",)


def test_an_unknown_action_is_named_with_the_nearest(world):
    world.spawn(pe.KeyMovement(up="dwon"))
    with pytest.raises(ValueError, match="did you mean 'down'"):
        world.step()


def test_relative_movement_goes_where_the_mouse_has_turned_it(world):
    ship = world.spawn(pe.KeyMovement(60, relative=True), pe.MouseLook(0.5))
    world.input.mouse.move_by(180, 40)
    world.input.press("up")
    world.step(60)
    assert (ship.transform.rotation, place(ship)) == (90, (60, 0))


def test_smoothing_takes_its_time_to_reach_speed(world):
    movement = world.add(pe.KeyMovement(100, smoothing=0.5))
    world.input.press("right")
    world.step(30)
    assert movement.vx == pytest.approx(100 * (1 - 1 / math.e))


def test_a_body_is_stopped_by_walls_and_keeps_its_fall(world):
    world.spawn(pe.Transform(25, 0), pe.Collider(10, 1000, solid=True))
    hero = world.spawn(pe.Collider(10, 10), pe.Body(gravity=60), pe.KeyMovement(up=None, down=None))
    world.input.press("right")
    world.step(60)
    assert (hero.transform.x, hero[pe.Body].vy) == pytest.approx((15, 60))


def test_each_player_moves_their_own(world):
    one, two = (world.spawn(pe.KeyMovement(60, player=number)) for number in (1, 2))
    world.input.player(2).press_key("pad_right")
    world.input.press_key("s")
    world.step(60)
    assert (place(one), place(two)) == ((0, 60), (60, 0))


def test_the_right_stick_turns_it_too(world):
    ship = world.spawn(pe.MouseLook(turn_speed=90))
    world.input.press_key("pad_right_stick_left", 0.5)
    world.step(60)
    assert ship.transform.rotation == pytest.approx(-45)


def test_the_mouse_is_taken_until_the_last_looker_goes(world):
    first, second = world.spawn_many(2, pe.MouseLook())
    first.destroy()
    assert world.input.mouse.relative
    second.remove(pe.MouseLook)
    assert not world.input.mouse.relative


def test_the_mouse_points_into_the_world_through_the_camera(world):
    world.input.mouse.move_to(180, 90)
    assert world.input.mouse.world_position == (180, 90)
    world.spawn(pe.Transform(1000, 500, rotation=90), pe.Camera(zoom=2))
    assert world.input.mouse.world_position == (1000, 510)

"""`consume` gives a press one owner."""

import pytest

import pyengine as pe


class Taker(pe.Component):
    took: int = 0

    def update(self, dt):
        if self.world.input.pressed("talk"):
            self.took += 1
            self.world.input.consume("talk")


@pytest.fixture
def actions(world):
    world.input.bind("talk", "space", "pad_a", "wheel_up")
    world.input.bind("jump", "space", "w", "pad_a", "wheel_up")
    return world.input


def test_only_the_first_of_many_components_gets_the_press(world, actions):
    takers = [world.add(Taker()) for _ in range(300)]
    for _ in range(3):
        actions.press_key("space")
        actions.release_key("space")
        world.step(2)
    assert [taker.took for taker in takers] == [3] + [0] * 299


@pytest.mark.parametrize("key", ["space", "pad_a", "wheel_up"])
def test_no_action_is_pressed_by_that_key_but_it_stays_held(actions, key):
    actions.mouse.scroll(0, -1) if key == "wheel_up" else actions.press_key(key)
    assert (actions.consume("talk"), actions.consume("talk")) == (True, False)
    assert not (actions.pressed("jump") or actions.player(1).pressed("jump") or actions.pressed_keys)
    assert actions.held("jump")


def test_another_key_still_presses(actions):
    actions.press_key("space")
    actions.press_key("w")
    actions.consume("talk")
    assert (actions.pressed("jump"), actions.pressed_keys) == (True, ("w",))


def test_a_press_by_name_is_consumed_alone(actions):
    actions.press("talk")
    actions.press("jump")
    actions.consume("talk")
    assert [actions.pressed("talk"), actions.player(1).pressed("talk"), actions.pressed("jump")] == [0, 0, 1]


def test_a_player_takes_only_their_own_pads_press(actions):
    one, two = actions.player(1), actions.player(2)
    one.press_key("pad_a")
    two.press_key("pad_a")
    one.consume("talk")
    assert [each.pressed("jump") for each in (one, two, actions)] == [False, True, True]
    two.consume("talk")
    assert not actions.pressed("jump")


def test_a_rewind_brings_the_press_back(world, actions):
    actions.press_key("space")
    snapshot = world.snapshot()
    for _ in range(2):
        assert actions.consume("talk") and not actions.pressed("jump")
        world.restore(snapshot)


def test_a_game_sees_a_click_where_it_was_made(world, actions):
    actions.bind("fire", "mouse_left")
    actions.mouse.move_to(10, 10)
    actions.press_key("mouse_left")
    for x in range(100):
        actions.mouse.move_to(x, 50)
    assert (actions.pressed("fire"), actions.mouse.position) == (True, (10, 10))
    world.step()
    assert actions.mouse.position == (99, 50)

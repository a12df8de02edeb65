"""Input with no window, as tests and bots drive it."""

import json
import math

import pytest

import pyengine as pe


@pytest.fixture
def actions(world):
    world.input.bind("jump", "space", "pad_a")
    for way in ("left", "right", "up", "down"):
        world.input.bind(way, way, f"pad_left_stick_{way}")
    return world.input


def jumpers(actions):
    return [number for number in (1, 2, 3) if actions.player(number).held("jump")]


def test_a_diagonal_is_no_faster(actions):
    actions.press_key("right")
    actions.press_key("up")
    assert actions.vector("left", "right", "up", "down") == pytest.approx((math.sqrt(0.5), -math.sqrt(0.5)))


def test_a_trembling_stick_presses_once(world, actions):
    presses = 0
    for value in (0.2, 0.49, 0.51, 0.49, 0.52, 0.45, 0.6):
        actions.press_key("pad_left_stick_left", value)
        presses += actions.pressed("left")
        assert actions.axis("left", "right") == -value
        world.step()
    assert presses == 1


def test_a_pad_drives_its_own_player_and_the_shared_actions(actions):
    actions.player(2).press_key("pad_a")
    assert (jumpers(actions), actions.held("jump")) == ([2], True)
    assert (actions.player(1).pressed_keys, actions.player(2).pressed_keys) == ((), ("pad_a",))


def test_the_keyboard_is_the_first_players_unless_another_binds_keys(actions):
    actions.player(2).bind("jump", "enter")
    actions.press_key("space")
    assert jumpers(actions) == [1]
    actions.release_key("space")
    actions.press_key("enter")
    assert jumpers(actions) == [2]
    assert [actions.player(n).bindings["jump"] for n in (1, 2, 3)] == [
        ("space", "pad_a"),
        ("enter",),
        ("pad_a",),
    ]


def test_a_bot_can_play_as_one_player(actions):
    actions.player(3).press("jump")
    assert jumpers(actions) == [3]


def test_rebinding_to_the_key_just_pressed_does_not_fire_the_action(world, actions):
    actions.press_key("k")
    actions.bind("jump", *actions.pressed_keys)
    world.step()
    assert (actions.pressed_keys, actions.held("jump")) == ((), False)
    actions.release_key("k")
    actions.press_key("k")
    assert actions.pressed("jump")


def test_bindings_survive_json(actions):
    actions.bind("run", "shift", "wheel_up")
    other = pe.World().input
    for action, keys in json.loads(json.dumps(actions.bindings)).items():
        other.bind(action, *keys)
    assert other.bindings == actions.bindings


def test_each_tick_of_scrolling_is_a_press_that_ends_by_itself(world, actions):
    actions.bind("next", "wheel_down")
    seen = []
    for notches in ([1, 2], [1], [], []):
        for notch in notches:
            actions.mouse.scroll(0, notch)
        seen.append(
            (actions.mouse.wheel[1], actions.value("next"), actions.pressed("next"), actions.held("next"))
        )
        world.step()
    assert seen == [(3, 3, True, True), (1, 1, True, True), (0, 0, False, False), (0, 0, False, False)]


def test_motion_that_nobody_asked_about_does_not_linger(world, actions):
    actions.bind("look_left", "motion_left")
    actions.bind("look_right", "motion_right")
    actions.mouse.move_by(50, 0)
    world.step(2)
    actions.mouse.move_by(3, 1)
    actions.mouse.move_by(-8, 1)
    assert (actions.mouse.motion, actions.mouse.position) == ((-5, 2), (45, 2))
    assert actions.axis("look_left", "look_right") == -5


def test_a_bots_mouse_moves_in_the_next_tick(world):
    class Bot(pe.Component):
        seen: list = []

        def update(self, dt):
            mouse = self.world.input.mouse
            mouse.move_by(1, 0)
            mouse.move_by(1, 0)
            self.seen.append((mouse.position[0], mouse.motion[0]))

    bot = world.add(Bot())
    world.step(3)
    assert bot.seen == [(0, 0), (2, 2), (4, 2)]


def test_typing_edits_text_and_drives_no_actions(world, actions):
    actions.type_text("unheard")
    actions.typing = True
    actions.press_key("space")
    actions.press_key("left")
    actions.type_text("\b\bZoë the bold")
    assert actions.edit("Bob", limit=4) == "BZoë"
    assert (actions.held("jump"), actions.held("left")) == (False, True)
    world.step()
    assert actions.text == ""


def test_a_key_that_was_down_before_typing_began_still_comes_up(actions):
    actions.press_key("space")
    actions.typing = True
    actions.release_key("space")
    assert not actions.held("jump")


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda actions: actions.bind("fire", "mouse_lft"), "did you mean 'mouse_left'"),
        (lambda actions: actions.press_key("pad_right_triger"), "did you mean 'pad_right_trigger'"),
        (lambda actions: actions.player(2).value("jmp"), "did you mean 'jump'"),
        (lambda actions: actions.held(["jump"]), "did you mean 'jump'"),
        (lambda actions: actions.press_key("wheel_up"), r"mouse\.scroll"),
        (lambda actions: actions.press("jump", 2), "from 0 to 1"),
        (lambda actions: actions.player(0), "numbered from 1"),
        (lambda actions: actions.mouse.move_to(math.nan, 0), "finite"),
        (lambda actions: setattr(actions, "dead_zone", 1), "from 0 to 0.9"),
    ],
)
def test_a_mistake_names_its_fix(actions, mistake, words):
    with pytest.raises(pe.EngineError, match=words):
        mistake(actions)

"""Events as page/input.js queues them. `dev.py browser` tests the same with a real browser's."""

import json
from types import SimpleNamespace

import pytest

import pyengine as pe
from pyengine.backends.web import input_devices, platforms
from pyengine.backends.web.key_codes import KEY_NAMES, PAD_BUTTON_NAMES
from pyengine.input.keys import KEYS, PAD_BUTTONS


class Queue:
    """Stands for the page's half of the input."""

    def __init__(self):
        self.events, self.modes = [], None

    def take(self):
        events, self.events = self.events, []
        return json.dumps(events) if events else ""

    def setModes(self, *modes):
        self.modes = modes

    def open(self, *_):
        pass

    close = setCaret = open


@pytest.fixture
def player(monkeypatch):
    world, queue = pe.World(), Queue()
    monkeypatch.setattr(input_devices, "page", lambda: SimpleNamespace(input=queue))
    devices = input_devices.InputDevices(world.input, (320, 180))

    def does(*events):
        world.step()
        queue.events += events
        devices.poll()

    return SimpleNamespace(world=world, queue=queue, does=does)


def test_every_key_and_button_has_a_code():
    assert sorted(KEY_NAMES.values()) == sorted(KEYS)
    assert sorted(PAD_BUTTON_NAMES.values()) == sorted(PAD_BUTTONS)
    codes = "KeyW Digit1 ControlRight BracketLeft Numpad0 NumpadEnter ArrowLeft PageUp IntlRo F10 Quote"
    names = "w 1 right_ctrl left_bracket keypad_0 keypad_enter left page_up intl_ro f10 apostrophe"
    assert [KEY_NAMES[code] for code in codes.split()] == names.split()


def test_a_key_is_held_until_the_page_loses_the_focus(player):
    player.world.input.bind("jump", "space")
    player.does(["key", "Space", True], ["key", "MediaPlayPause", True])
    assert player.world.input.pressed("jump")
    player.does(["blur"])
    assert player.world.input.released("jump")


def test_the_pointer_has_a_place_and_buttons(player):
    player.world.input.bind("aim", "mouse_right")
    player.does(["pointer", 12, 34.5, 2, False])
    assert tuple(player.world.input.mouse.position) == (12, 34.5)
    assert player.world.input.pressed("aim")


def test_a_pause_lets_a_captured_mouse_go(player):
    player.world.input.mouse.relative = True
    player.does()
    assert player.queue.modes == (False, True, False)
    player.world.paused = True
    player.does()
    assert player.queue.modes == (False, False, False)


def test_a_pad_has_a_dead_zone_and_lets_go_when_unplugged(player):
    actions = player.world.input
    actions.bind("right", "pad_left_stick_right")
    actions.bind("fire", "pad_right_trigger")
    player.does(["pad", 3, "a pad", [0] * 7 + [1] + [0] * 8, [0.6, 0, 0, 0]])
    assert (actions.player(1).value("right"), actions.value("fire")) == pytest.approx((0.5, 1))
    player.does(["unplug", 3])
    assert (actions.value("right"), actions.value("fire")) == (0, 0)


def test_pasted_text_carries_no_editing_command(player):
    player.world.input.typing = True
    player.does(["text", "a\x1ball\x1b\nb"], ["backspace", True], ["edit", "all"])
    assert player.world.input.text == "aallb\b"


def test_keys_are_labelled_as_the_layout_has_them(player):
    player.does(["layout", {"KeyW": "z", "KeyQ": "a", "BracketLeft": ""}])
    assert [player.world.input.key_label(key) for key in ("w", "q", "left_bracket")] == ["Z", "A", "["]


def test_without_the_page_only_a_headless_game_draws(monkeypatch):
    monkeypatch.setattr("pyengine.app.game.open_platform", platforms.open_platform)
    with pytest.raises(pe.DisplayError, match="pyengine package --web"):
        pe.Game(pe.World())
    with pe.Game(pe.World(), size=(2, 1), background="#ff8000", headless=True) as game:
        assert game._encode_screenshot(".bmp")[54:] == b"\x00\x80\xff\xff" * 2

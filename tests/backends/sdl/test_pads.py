"""Pads, through SDL's virtual joysticks."""

import math
from ctypes import byref

import pytest

from pyengine.backends.sdl.library import sdl2

X, Y, TRIGGER = 0, 1, 5


class Pad:
    def __init__(self):
        self.index = sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
        self.handle = sdl2.SDL_JoystickOpen(self.index)

    def tilt(self, axis, share):
        sdl2.SDL_JoystickSetVirtualAxis(self.handle, axis, round(share * 32767))

    def push(self, down=True):
        sdl2.SDL_JoystickSetVirtualButton(self.handle, sdl2.SDL_CONTROLLER_BUTTON_A, down)

    def unplug(self):
        number = sdl2.SDL_JoystickInstanceID(self.handle)
        numbers = [sdl2.SDL_JoystickGetDeviceInstanceID(index) for index in range(sdl2.SDL_NumJoysticks())]
        sdl2.SDL_JoystickDetachVirtual(numbers.index(number))
        sdl2.SDL_JoystickClose(self.handle)


@pytest.fixture
def actions(world, windowed):
    for way in ("left", "right", "up", "down"):
        world.input.bind(way, f"pad_left_stick_{way}")
    world.input.bind("jump", "pad_a")
    world.input.bind("gas", "pad_right_trigger")
    return world.input


def test_each_player_keeps_their_pad_when_one_is_unplugged_and_replugged(windowed, actions):
    """Scenario 14."""
    one, two = actions.player(1), actions.player(2)

    def state():
        windowed.frame()
        return [(player.has_pad, player.axis("left", "right"), player.held("jump")) for player in (one, two)]

    first, second = Pad(), Pad()
    assert state() == [(True, 0, False), (True, 0, False)]
    first.tilt(X, 1)
    second.push()
    assert state() == [(True, 1, False), (True, 0, True)]
    first.unplug()
    second.tilt(X, -1)
    assert state() == [(False, 0, False), (True, -1, True)]
    first = Pad()
    again = sdl2.SDL_Event(sdl2.SDL_CONTROLLERDEVICEADDED)
    again.cdevice.which = first.index
    assert sdl2.SDL_PushEvent(byref(again)) == 1
    assert state() == [(True, 0, False), (True, -1, True)]
    first.tilt(X, 1)
    assert state() == [(True, 1, False), (True, -1, True)]
    assert not actions.player(3).has_pad


def test_a_pad_returns_to_its_player_though_an_earlier_one_has_none(windowed, actions):
    def attach(name):
        description = sdl2.SDL_VirtualJoystickDesc(1, sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15)
        description.name = name
        sdl2.SDL_JoystickAttachVirtualEx(byref(description))
        windowed.frame()

    attach(b"red")
    attach(b"blue")
    sdl2.SDL_JoystickDetachVirtual(1)
    sdl2.SDL_JoystickDetachVirtual(0)
    windowed.frame()
    assert not actions.has_pad
    attach(b"blue")
    assert [actions.player(number).has_pad for number in (1, 2)] == [False, True]


@pytest.mark.parametrize(
    ("dead_zone", "x", "y", "length"),
    [(0.2, 0.1, -0.15, 0), (0.2, 0.6, 0, 0.5), (0.2, 0.18, -0.24, 0.125), (0.2, 1, 1, 1), (0, -0.1, 0, 0.1)],
)
def test_a_stick_has_a_round_dead_zone_and_keeps_its_direction(windowed, actions, dead_zone, x, y, length):
    actions.dead_zone = dead_zone
    pad = Pad()
    windowed.frame()
    pad.tilt(X, x)
    pad.tilt(Y, y)
    windowed.frame()
    scale = length / math.hypot(x, y)
    assert actions.vector("left", "right", "up", "down") == pytest.approx((x * scale, y * scale), abs=1e-3)


def test_a_trigger_is_a_value_and_a_button(windowed, actions):
    pad = Pad()
    windowed.frame()
    seen = []
    for travel in (0.1, 0.4, 1, 0):
        pad.tilt(TRIGGER, 2 * travel - 1)
        windowed.frame()
        seen.append((round(actions.value("gas"), 3), actions.held("gas")))
    assert seen == [(0, False), (0.25, False), (1, True), (0, False)]

import pytest

import pyengine as pe
from pyengine.backends.sdl.library import sdl2


class Early(pe.Component, phase=pe.Phase.INPUT):
    """Notes each tick's state: H for held, p for pressed, r for released."""

    seen: list[str] = []

    def update(self, dt):
        actions = self.world.input
        self.seen.append(
            "H" * actions.held("jump") + "p" * actions.pressed("jump") + "r" * actions.released("jump")
        )


class Bot(pe.Component, phase=pe.Phase.INPUT, after=Early):
    def update(self, dt):
        if self.world.tick < 2:
            self.world.input.press("jump")
        else:
            self.world.input.release("jump")


class Late(pe.Component, phase=pe.Phase.LATE):
    seen: list[str] = []
    update = Early.update


@pytest.fixture
def seen(world):
    world.input.bind("jump", "space", "w", "pad_a")
    return world.spawn(Early())[Early].seen


def test_one_tick_sees_a_press_and_one_its_release(world, seen):
    world.input.press("jump")
    assert world.input.held("jump")
    world.step(2)
    world.input.release("jump")
    world.step(2)
    assert seen == ["Hp", "H", "r", ""]


def test_a_press_is_seen_even_if_released_first(world, seen):
    world.input.press("jump")
    world.input.release("jump")
    world.step(2)
    assert seen == ["pr", ""]


def test_a_press_that_nobody_asked_about_does_not_linger(world):
    world.input.bind("jump")
    world.input.press("jump")
    world.step()
    assert world.input.held("jump")
    assert not world.input.pressed("jump")


def test_every_component_sees_a_bots_press_in_the_same_tick(world, seen):
    late = world.spawn(Bot(), Late())[Late]
    world.step(5)
    assert seen == late.seen == ["", "Hp", "H", "r", ""]


def test_opposites_cancel_on_an_axis(world):
    world.input.bind("left")
    world.input.bind("right")
    values = [world.input.axis("left", "right")]
    for change, action in [("press", "left"), ("press", "right"), ("release", "left")]:
        getattr(world.input, change)(action)
        values.append(world.input.axis("left", "right"))
    assert values == [0, -1, 0, 1]


def test_unknown_names_give_the_nearest_and_change_nothing(world):
    with pytest.raises(ValueError, match=r"call world\.input\.bind"):
        world.input.held("jump")
    world.input.bind("jump", "space")
    with pytest.raises(ValueError, match="no action 'jmup' is bound; did you mean 'jump'"):
        world.input.press("jmup")
    with pytest.raises(ValueError, match="no key or button 'Spcae'; did you mean 'space'"):
        world.input.bind("fire", "x", "Spcae")
    with pytest.raises(ValueError, match="no action 'fire'"):
        world.input.held("fire")


def test_two_keys_hold_an_action_until_both_are_up(windowed, events, seen):
    for key, down in [("Space", True), ("W", True), ("Space", False), ("W", False)]:
        events.key(key, down)
        windowed.frame()
    assert seen == ["Hp", "H", "H", "r"]


def test_binding_again_replaces_the_keys(world, windowed, events, seen):
    events.key("Space", True)
    windowed.frame()
    world.input.bind("jump", "x")
    events.key("W", True)
    windowed.frame()
    events.key("X", True)
    windowed.frame()
    assert seen == ["Hp", "r", "Hp"]


@pytest.mark.parametrize(
    ("name", "key"),
    [
        *[("enter", "Return"), ("keypad_enter", "Keypad Enter"), ("keypad_0", "Keypad 0"), ("1", "1")],
        *[("shift", "Right Shift"), ("left_ctrl", "Left Ctrl"), ("left", "Left"), ("left_bracket", "[")],
    ],
)
def test_a_name_means_its_key(world, windowed, events, name, key):
    world.input.bind("it", name)
    events.key(key, True)
    windowed.frame()
    assert world.input.held("it")


def test_losing_focus_releases_a_key_once(windowed, events, seen):
    """Scenario 13."""
    events.key("Space", True)
    windowed.frame()
    events.window(sdl2.SDL_WINDOWEVENT_FOCUS_LOST)
    windowed.frame()
    events.key("Space", True, repeat=True)
    events.key("Space", False)
    windowed.frame()
    assert seen == ["Hp", "r", ""]


def test_each_window_gets_its_own_keys(windowed, events, seen):
    with pe.Game(pe.World(), size=(8, 8), scale=1) as other:
        other.world.input.bind("jump", "space")
        events.key("Space", True)
        other.frame()
        assert not other.world.input.held("jump")
    windowed.frame()
    assert seen == ["Hp"]


def test_a_pad_can_be_plugged_in_pressed_and_pulled_out(windowed, seen):
    index = sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
    pad = sdl2.SDL_JoystickOpen(index)
    windowed.frame()
    sdl2.SDL_JoystickSetVirtualButton(pad, sdl2.SDL_CONTROLLER_BUTTON_A, 1)
    windowed.frame()
    sdl2.SDL_JoystickDetachVirtual(index)
    windowed.frame()
    sdl2.SDL_JoystickClose(pad)
    assert seen == ["", "Hp", "r"]


@pytest.mark.parametrize("frame_rate", [240, 15])
def test_exactly_one_tick_sees_a_tap_at_any_frame_rate(events, play, seen, frame_rate):
    """Scenario 11."""

    def frames():
        for _ in range(3):
            events.key("Space", True)
            yield 1 / frame_rate
            events.key("Space", False)
            yield from [1 / frame_rate] * 12

    play(frames())
    assert "".join(seen).count("p") == "".join(seen).count("r") == 3


def test_one_tick_sees_a_press_and_release_between_the_same_two_ticks(events, play, seen):
    """Scenario 11."""

    def frames():
        for down in (True, False):
            events.key("Space", down)
            yield 1 / 240
        yield from [1 / 240] * 12

    play(frames())
    assert seen[:3] == ["", "pr", ""]


def test_a_stall_against_a_wall_runs_a_few_ordinary_ticks(world, events, play):
    """Scenario 12."""

    class Run(pe.Component):
        steps: list[float] = []

        def update(self, dt):
            self.entity[pe.Body].vx = 600 * self.world.input.value("right")
            self.steps.append(dt)

    world.input.bind("right", "right")
    world.spawn(pe.Transform(20.5, 0), pe.Collider(1, 50, solid=True))
    hero = world.spawn(pe.Collider(8, 8), pe.Body(), Run())
    events.key("Right", True)
    ticks = []

    def frames():
        for length in (0.017, 0.017, 5.0, 0.017, 0.017):
            before = world.tick
            yield length
            ticks.append(world.tick - before)

    play(frames())
    assert ticks == [1, 1, 6, 1, 1]
    assert set(hero[Run].steps) == {1 / 60}
    assert hero.transform.x == pytest.approx(16)


def test_the_mouse_is_in_the_games_pixels_whatever_the_windows_size(world, windowed, events):
    world.input.bind("fire", "mouse_right")
    sdl2.SDL_SetWindowSize(windowed._platform.window.handle, 148, 36)  # twice as large, within bars of 10
    windowed.frame()
    events.send(sdl2.SDL_MOUSEMOTION, "motion", x=30, y=15, xrel=4, yrel=-2)
    events.send(sdl2.SDL_MOUSEBUTTONDOWN, "button", x=30, y=15, button=sdl2.SDL_BUTTON_RIGHT)
    events.send(sdl2.SDL_MOUSEWHEEL, "wheel", y=2)
    mouse, seen = world.input.mouse, []
    world.subscribe(str, lambda _: seen.extend([mouse.position, mouse.motion, mouse.wheel]))
    world.post("look")
    windowed.frame()
    assert seen == [(10, 2.5), (2, -1), (0, -2)]
    assert world.input.held("fire")
    events.window(sdl2.SDL_WINDOWEVENT_FOCUS_LOST)
    windowed.frame()
    assert not world.input.held("fire")


def test_typed_text_has_repeated_backspaces_and_pastes(world, windowed, events):
    world.input.typing = True
    windowed.frame()
    events.send(sdl2.SDL_TEXTINPUT, "text", text="é猫xx".encode())
    events.key("Backspace", True)
    events.key("Backspace", True, repeat=True)
    sdl2.SDL_SetClipboardText(b"pasted\r\n")
    events.send(
        sdl2.SDL_KEYDOWN, "key", keysym=sdl2.SDL_Keysym(sdl2.SDL_SCANCODE_V, sdl2.SDLK_v, sdl2.KMOD_LCTRL)
    )
    seen = []
    world.subscribe(str, lambda text: seen.append(world.input.edit(text)))
    world.post(">")
    windowed.frame()
    assert seen == [">é猫pasted"]


def test_a_key_held_throughout_a_menu_is_neither_released_nor_pressed_again(world, windowed, events, seen):
    events.key("Space", True)
    windowed.frame()
    world.scenes.push(lambda menu: None)
    windowed.frame()
    world.scenes.pop()
    windowed.frame()
    assert seen == ["Hp", "H"]

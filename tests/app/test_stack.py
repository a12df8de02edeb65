"""A game with a stack of worlds, a pause or a time scale."""

from itertools import repeat

import pytest

import pyengine as pe


class Keys(pe.Component, phase=pe.Phase.INPUT):
    """Notes what each tick sees of two actions, and calls `toggled` when one is pressed."""

    toggled: object
    log: list = []

    def start(self):
        self.world.input.bind("toggle", "escape")
        self.world.input.bind("run", "right")

    def update(self, dt):
        actions = self.world.input
        self.log.append("".join(ask.__name__[0] for ask in self.asks() if ask("run")))
        if actions.pressed("toggle"):
            self.toggled()

    def asks(self):
        return self.world.input.pressed, self.world.input.held, self.world.input.released


@pytest.fixture
def menu(world):
    """Escape opens it over `world`, and closes it again."""
    menu = pe.World()
    world.add(Keys(lambda: world.scenes.push(menu)))
    menu.add(Keys(lambda: menu.scenes.pop()))
    return menu


def frames(game, count):
    for _ in range(count):
        game.frame()


def test_one_press_opens_a_menu_and_another_closes_it(world, menu, windowed, events):
    for expected in (menu, world, menu, world):
        events.key("Escape", True)
        frames(windowed, 3)
        assert windowed.world is expected
        events.key("Escape", False)
        frames(windowed, 3)
        assert windowed.world is expected
    assert world.tick + menu.tick == 24


def test_a_key_let_go_in_a_menu_is_not_stuck_underneath(world, menu, windowed, events):
    for key, down in (
        ("Right", True),
        ("Escape", True),
        ("Escape", False),
        ("Right", False),
        ("Escape", True),
    ):
        events.key(key, down)
        windowed.frame()
    frames(windowed, 2)
    assert world.one(Keys).log == ["ph", "h", "r", ""]
    assert menu.one(Keys).log == ["h", "r", ""]


def test_a_key_pressed_in_a_menu_is_held_but_not_pressed_underneath(world, menu, windowed, events):
    for key, down in (("Escape", True), ("Escape", False), ("Right", True), ("Escape", True)):
        events.key(key, down)
        windowed.frame()
    frames(windowed, 2)
    assert world.one(Keys).log == ["", "h", "h"]
    assert not menu.input.held("run")


def test_a_key_held_all_through_a_menu_is_never_released_underneath(world, menu, windowed, events):
    for key, down in (("Right", True), ("Escape", True), ("Escape", False), ("Escape", True)):
        events.key(key, down)
        windowed.frame()
    frames(windowed, 2)
    assert world.one(Keys).log == ["ph", "h", "h", "h"]


def test_closing_releases_the_keys_of_frozen_worlds_too(world, menu, windowed, events):
    events.key("Right", True)
    events.key("Escape", True)
    frames(windowed, 2)
    windowed.close()
    assert not world.input.held("run")
    assert not menu.input.held("run")


def test_an_overlay_is_drawn_over_the_frozen_world_each_through_its_own_camera(world, look):
    def veil(world):
        world.spawn(pe.Transform(2, 0.5), pe.Shape(2, 1, (0, 255, 0), layer=-5))

    world.spawn(pe.Transform(100, 0), pe.Camera())
    world.spawn(pe.Transform(99, 0), pe.Shape(2, 1, "red", layer=5))
    assert look(4, 1).rows == ["RR.."]
    world.scenes.push(veil, overlay=True)
    assert look().rows == ["RGG."]
    world.scenes.replace(veil)
    assert look().rows == [".GG."]
    world.scenes.pop()
    assert look().rows == ["RR.."]
    assert world.tick == 2


@pytest.mark.parametrize("end", [lambda level: level.post(pe.Quit()), lambda level: level.scenes.pop()])
def test_a_later_level_can_end_the_game(end, tmp_path):
    def level(world):
        world.after(0.1, lambda: end(world))

    world = pe.World()
    world.after(0.1, lambda: world.scenes.replace(level))
    with pe.Game(world, headless=True) as game:
        game.run(ticks=8)
        assert (world.tick, game.world.tick, game.running) == (6, 2, True)
        game.run(ticks=100)
        assert (game.world.tick, game.running) == (6, False)
        game.screenshot(tmp_path / "last.png")
    with pe.Game(world, headless=True) as game:
        game.frame()
    assert world.tick == 7


@pytest.mark.parametrize(("scale", "paused", "ticks"), [(0.25, False, 15), (3, False, 180), (0.01, True, 60)])
def test_the_time_scale_sets_how_often_ticks_come_except_in_a_pause(world, play, scale, paused, ticks):
    world.time_scale, world.paused = scale, paused
    play(repeat(1 / 64, 64))
    assert world.tick == 1 + ticks

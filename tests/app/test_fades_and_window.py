"""How a fade looks, and `world.window`."""

import pytest

import pyengine as pe
from pyengine.backends.sdl.library import sdl2


def filled(color):
    return lambda world: world.spawn(pe.Transform(4, 4), pe.Shape(8, 8, color, screen=True, layer=10**6))


def colors(look, count):
    """To the nearest 5, as renderers round differently."""
    return [tuple(5 * round(channel / 5) for channel in look()[4, 4]) for _ in range(count)]


def test_a_fade_hides_the_old_scene_and_then_shows_the_new(world, look):
    filled("red")(world)
    look()
    world.scenes.replace(filled("blue"), fade=0.1)
    assert colors(look, 7) == [(red, 0, 0) for red in (170, 85, 0)] + [(0, 0, b) for b in (85, 170, 255, 255)]


def test_a_fade_is_from_what_was_shown_before_all_of_a_ticks_changes(world, look):
    filled("red")(world)
    menu = world.scenes.push(filled("lime"))
    menu.after(
        0, lambda: (menu.scenes.pop(), menu.scenes.replace(filled("blue"), fade=0.1, fade_color="white"))
    )
    assert colors(look, 4) == [(0, 255, 0), (85, 255, 85), (170, 255, 170), (255, 255, 255)]


def test_a_second_fade_starts_from_the_present_brightness(world, look):
    look()
    world.scenes.push(filled("red"), fade=0.1)
    assert colors(look, 4)[-1] == (85, 0, 0)
    world.scenes.replace(filled("blue"), fade=0.1)
    assert colors(look, 2) == [(0, 0, 0), (0, 0, 85)]


def test_a_game_ends_when_its_last_scene_has_faded_out(world):
    world.after(0, lambda: world.scenes.pop(fade=1))
    with pe.Game(world, headless=True, size=(8, 8)) as game:
        frames = 0
        while game.running:
            game.frame()
            frames += 1
    assert (frames, world.tick) == (31, 1)


def test_any_scene_can_change_the_window(world, windowed, png):
    window = windowed._platform.window.handle
    options = world.scenes.push(pe.World())
    options.window.fullscreen, options.window.title, options.window.icon = True, "Größe", png("i.png", "RG")
    windowed.frame()
    assert sdl2.SDL_GetWindowFlags(window) & sdl2.SDL_WINDOW_FULLSCREEN
    assert sdl2.SDL_GetWindowTitle(window).decode() == "Größe"
    world.scenes.pop()
    assert world.window.fullscreen and windowed.fullscreen
    windowed.fullscreen = False
    windowed.frame()
    assert not (world.window.fullscreen or sdl2.SDL_GetWindowFlags(window) & sdl2.SDL_WINDOW_FULLSCREEN)


class Checkbox(pe.Component):
    window: object = None


def test_the_window_starts_as_asked_and_is_no_part_of_the_state(tmp_path, png):
    def setup(world):
        assert (world.window.fullscreen, world.window.title) == (True, "Tale")
        world.add(Checkbox(world.window))

    options = {"headless": True, "ticks": 1, "assets": tmp_path}
    world = pe.run(setup, title="Tale", fullscreen=True, icon=png("icon.png", "R"), **options)
    world.save(tmp_path / "a.sav")
    digest, world.window.fullscreen = world.digest(), False
    world.restore(tmp_path / "a.sav")
    assert (world.window.fullscreen, world.digest()) == (False, digest)
    assert next(iter(world.query(Checkbox))).window is world.window
    with pytest.raises(pe.ResourceError, match=r"did you mean 'icon\.png'"):
        pe.run(setup, icon="icons.png", **options)

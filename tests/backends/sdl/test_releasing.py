"""What SDL was given is let go, and what SDL loses is made again."""

import gc
import weakref
from ctypes import byref
from pathlib import Path

import pytest

import pyengine as pe
from pyengine.backends.sdl.library import sdl2, sdlttf

FONT = Path(__file__).parents[2] / "media" / "square.ttf"


@pytest.fixture
def calls(monkeypatch):
    """Counts the calls of one of SDL's functions, which still runs."""

    def count(library, name):
        made, real = [], getattr(library, name)
        monkeypatch.setattr(library, name, lambda *arguments: made.append(name) or real(*arguments))
        return made

    return count


def test_a_font_is_closed_with_its_last_user(world, calls):
    gc.collect()
    opened, closed = calls(sdlttf, "TTF_OpenFontRW"), calls(sdlttf, "TTF_CloseFont")
    texts = [world.add(pe.Text("a", font=FONT, size=size)) for size in (8, 8, 9)]
    with pe.Game(world, headless=True) as game:
        game.frame()
        assert (len(opened), len(closed)) == (2, 0)
        while texts:
            texts.pop().entity.destroy()
        game.frame()
        gc.collect()
        assert len(closed) == 2


def test_a_sound_is_freed_once_it_has_ended(world, windowed, wav, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    sound = pe.Sound(wav("hum.wav", 0.1))
    world.preload(sound)
    world.wait_for_resources()
    samples = weakref.ref(sound.value)
    world.audio.play(sound, loop=True)
    del sound
    windowed.frame()
    world.audio.stop()
    windowed.frame()
    gc.collect()
    assert samples() is None


@pytest.mark.parametrize("headless", [True, False])
def test_a_closed_game_keeps_neither_its_world_nor_its_media(tmp_path, png, wav, monkeypatch, headless):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")

    def play():
        world = pe.World(assets=tmp_path)
        image, sound, music = pe.Image(png("dot.png", "R")), pe.Sound(wav("hum.wav", 1)), pe.Music("hum.wav")
        world.spawn(pe.Sprite(image), pe.Text("a", font=FONT), pe.Particles(rate=9, image=image))
        world.audio.play(sound, loop=True)
        world.audio.play_music(music)
        with pe.Game(world, headless=headless) as game:
            world.wait_for_resources()
            game.frame()
        return [weakref.ref(item) for item in (game, world, image.value, sound.value, music.value)]

    references = play()
    gc.collect()
    assert [reference() for reference in references] == [None] * 5


def test_a_world_that_goes_on_does_not_keep_its_closed_game(world, png):
    world.add(pe.Sprite(png("dot.png", "R")))
    with pe.Game(world, headless=True) as game:
        game.frame()
    references = weakref.ref(game), weakref.ref(game._platform.screen)
    del game
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_every_texture_is_made_again_after_the_device_is_reset(world, look, png, calls):
    world.spawn(pe.Transform(1, 1), pe.Sprite(png("flag.png", "RG", "BY")))
    before = look().rows
    made, destroyed = calls(sdl2, "SDL_CreateTexture"), calls(sdl2, "SDL_DestroyTexture")
    if look.renderer == "sdl-gpu":
        assert sdl2.SDL_PushEvent(byref(sdl2.SDL_Event(sdl2.SDL_RENDER_DEVICE_RESET))) == 1
    assert look().rows == before
    assert (len(made), destroyed) == (2 if look.renderer == "sdl-gpu" else 0, [])  # the renderer took the old

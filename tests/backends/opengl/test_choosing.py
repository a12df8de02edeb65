"""Which back end a game gets, and games side by side."""

import os
import subprocess
import sys

import pytest
from screens import Frame

import pyengine as pe


def shot(game, tmp_path):
    game.frame()
    game.screenshot(tmp_path / "shot.png")
    return Frame(tmp_path / "shot.png").rows[0]


@pytest.fixture
def has_opengl(shaded):
    shaded()
    shaded.games.pop().close()


@pytest.mark.parametrize("driver", [None, "software", "opengl"])
def test_a_game_switches_when_it_first_needs_a_shader(world, png, tmp_path, monkeypatch, has_opengl, driver):
    monkeypatch.setenv("SDL_RENDER_DRIVER", driver or "")
    hero = world.spawn(pe.Transform(1, 0.5), pe.Sprite(png("hero.png", "RB")))
    world.spawn(pe.Transform(2.5, 0.5), pe.Sprite(png("other.png", "G")))
    with pe.Game(world, size=(3, 1), scale=1, headless=driver is None) as game:
        assert (shot(game, tmp_path), game.backend) == ("RBG", "sdl")
        hero.add(pe.Flash())
        assert (shot(game, tmp_path), game.backend) == ("WWG", "opengl")
        hero.remove(pe.Flash)
        assert shot(game, tmp_path) == "RBG"


def test_games_of_every_kind_run_side_by_side(tmp_path, monkeypatch, has_opengl):
    monkeypatch.setenv("SDL_RENDER_DRIVER", "opengl")
    kinds = {
        "red": ("opengl", True),
        "lime": ("opengl", False),
        "blue": ("sdl", False),
        "white": ("opengl", False),
    }
    games = []
    for color, (backend, headless) in kinds.items():
        games.append(pe.Game(pe.World(), size=(1, 1), scale=1, backend=backend, headless=headless))
        games[-1].world.spawn(pe.Shape(color=color))
    for expected in ("RGBW", "GBW", "BW", "W"):
        assert "".join(shot(game, tmp_path) for game in games) == expected
        games.pop(0).close()


def test_what_a_closed_game_had_on_the_card_is_freed(world, shaded, png):
    shaded()
    context = sys.modules["zengl"].context()
    before = len(context.gc())
    other = pe.World(assets=world.assets)
    other.spawn(pe.Sprite(png("dot.png", "R")), pe.Outline(), pe.Light(), pe.Ambient(), pe.Bloom())
    with pe.Game(other, headless=True) as game:
        game.frame()
        assert len(context.gc()) > before
    assert len(context.gc()) == before


def test_under_sdl_a_shader_is_an_error_unless_it_is_optional(world, tmp_path):
    flash = pe.Flash(optional=True)
    world.spawn(pe.Shape(color="red"), flash, pe.CRT(optional=True), name="hero")
    with pe.Game(world, size=(1, 1), headless=True, backend="sdl") as game:
        assert shot(game, tmp_path) == "R"
        flash.optional = False
        with pytest.raises(pe.DisplayError, match=r'Flash on .*hero.* has a shader, but .* backend="sdl"'):
            game.frame()


def test_an_unknown_back_end_is_refused(world):
    with pytest.raises(ValueError, match="there is no backend 'opengll'; did you mean 'opengl'"):
        pe.Game(world, backend="opengll")


LACKING = """
import sys, pyengine as pe
if sys.argv[1] == "zengl":
    sys.modules["zengl"] = None
world = pe.World()
entity = world.spawn(pe.Shape(), pe.Light(), pe.Ambient(), pe.Flash(optional=True))
with pe.Game(world, headless=True) as game:
    game.run(ticks=2)
    print(game.backend)
    entity.add(pe.Outline())
    for attempt in (game.frame, lambda: pe.Game(world, headless=True, backend="opengl")):
        try:
            attempt()
        except pe.DisplayError as error:
            print(error)
"""


@pytest.mark.parametrize(("lack", "advice"), [("zengl", "pip install zengl"), ("driver", "graphics driver")])
def test_without_opengl_only_a_game_that_needs_it_fails_and_says_what_to_install(lack, advice):
    pytest.importorskip("zengl")
    broken = {
        "SDL_VIDEO_GL_DRIVER": "none",
        "SDL_VIDEO_EGL_DRIVER": "none",
        "MESA_GL_VERSION_OVERRIDE": "2.1",
    }
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy"} | (broken if lack == "driver" else {})
    command = [sys.executable, "-c", LACKING, lack]
    backend, *errors = subprocess.check_output(command, env=environment, text=True, timeout=120).splitlines()
    assert backend == "sdl" and len(errors) == 2 and all(advice in error for error in errors)


def test_headless_opengl_needs_no_display_whatever_the_video_driver(world, tmp_path, monkeypatch, has_opengl):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    world.spawn(pe.Shape(color="red"), pe.Flash())
    with pe.Game(world, size=(1, 1), headless=True) as game:
        assert shot(game, tmp_path) == "W"

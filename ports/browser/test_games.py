"""Whole games, packaged as a user would package them."""

import re
import shutil

import pytest

from ports.browser.tabs import package
from ports.toolchains import ROOT

SAMPLE = """
import pyengine as pe
from pyengine.samples import {name} as sample

world = pe.World(1)
with pe.Game(world, title=sample.TITLE, size=sample.SIZE, backend={backend!r}) as game:
    sample.setup(world, autoplay={autoplay})
    world.wait_for_resources()
    while game.running and not sample.finished(world):
        for _ in range({unseen}):  # ticks that are not drawn, to be done sooner
            world.scenes.step()
        game.frame()
        if world.tick % 300 <= {unseen}:
            print("tick", world.tick, sample.summary(world))
    print("result", sample.summary(world))
    game.run()
"""


@pytest.fixture
def sample(wheel, visit, tmp_path):
    def sample(name, *, backend="auto", autoplay=True, unseen=9):
        (tmp_path / name).mkdir()
        script = tmp_path / name / "main.py"
        script.write_text(SAMPLE.format(name=name, backend=backend, autoplay=autoplay, unseen=unseen))
        return visit(package(script, tmp_path / "out", wheel))

    return sample


def colors_in(tab):
    return len(tab.picture().getcolors(1 << 24))


def test_the_template_plays_by_the_keyboard(template, visit, tmp_path):
    tab = visit(shutil.copytree(template, tmp_path / "site"))
    tab.started()

    def players_edge():
        row = tab.picture().crop((0, 474, 960, 475))  # just above the ground
        sky = row.getpixel((0, 0))
        return max((x for x in range(960) if row.getpixel((x, 0)) != sky), default=0)

    tab.until(lambda: 450 < players_edge() < 520, "the player to be drawn")
    tab.page.keyboard.down("ArrowRight")
    tab.until(lambda: players_edge() > 920, "the player to reach the wall")
    tab.page.keyboard.press("Escape")
    assert "The game has ended" in tab.ending()


@pytest.mark.parametrize("backend", ["auto", "sdl"])  # with its optional shaders, and without
def test_the_bot_wins_the_sample(sample, backend):
    tab = sample("shooter", backend=backend, unseen=29)
    tab.started()
    tab.page.mouse.click(1, 1)  # for the sound
    assert re.match(r"won: level \d+, score \d+", tab.hears("result", 900))
    assert colors_in(tab) > 10


def test_the_planets_are_drawn_in_3d(sample):
    tab = sample("planets")
    tab.hears("tick")
    first = tab.picture()
    tab.frames(10)
    assert colors_in(tab) > 1000 and tab.picture() != first


def test_lantern_runs_with_its_lights_and_shaders(wheel, visit, tmp_path):
    tab = visit(package(ROOT / "examples/lantern/main.py", tmp_path, wheel))
    tab.started()
    tab.page.keyboard.press("Enter")
    tab.frames(60)
    assert tab.page.is_hidden("#panel") and colors_in(tab) > 500

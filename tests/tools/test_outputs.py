"""What the commands write is whole or absent, and never replaces what they read."""

import os
import random
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import pyengine as pe
from pyengine.tools.cli import main

ART = (Path(pe.__file__).parent / "tools/template/assets/player.png").read_bytes()
MAP = """<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="sets/cave.tsx"/>
<tileset firstgid="50" name="unused" tilewidth="8" tileheight="8">
<tile id="0"><image source="unused.png"/></tile></tileset>
<layer name="ground" width="2" height="1"><data encoding="csv">1,0</data></layer>
<imagelayer name="sky" visible="0"><image source="sky.png"/></imagelayer></map>"""
TILESET = '<tileset name="cave" tilewidth="8" tileheight="8"><image source="../cave.png"/></tileset>'
RUN = ["run", "main.py", "--headless", "--ticks", "4"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("cave.png", "unused.png", "sky.png", "old.png"):
        Path(name).write_bytes(ART)
    Path("sets").mkdir()
    Path("sets/cave.tsx").write_text(TILESET)
    Path("cave.tmx").write_text(MAP)
    script("pe.run(lambda world: None)")


def script(text):
    Path("main.py").write_text("import pyengine as pe\n" + text)


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@contextmanager
def disk_full_after(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "dont_write_bytecode", True)  # Python would cache a late import cut short
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def refused(capsys, *words):
    """What a command said, which must fail and change nothing."""
    before = everything()
    assert main(words) == 1
    assert everything() == before
    return capsys.readouterr().err


@pytest.mark.parametrize("name", ["cave.png", "unused.png", "sky.png", "sets/../cave.png"])
def test_a_maps_picture_does_not_replace_its_images(capsys, name):
    assert "which the map uses" in refused(capsys, "map", "cave.tmx", "--png", name)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_nor_through_a_link(capsys, link):
    link("cave.png", "link.png")
    assert "which the map uses" in refused(capsys, "map", "cave.tmx", "--png", "link.png")


@pytest.mark.parametrize(
    "game",
    [
        "pe.run(lambda world: world.spawn(pe.Sprite('cave.png')))",
        "pe.run(lambda world: world.load_map('cave.tmx'))",
        "pe.run(lambda world: pe.Image('cave.png').value)",
        "LATER = pe.Image('../cave.png')\npe.run(lambda world: None, assets='sets')",
        "pe.run(lambda world: None, ticks=1)\npe.run(lambda world: world.spawn(pe.Sprite('cave.png')))",
    ],
    ids=["shown", "in a map", "dropped", "never loaded", "in the next game"],
)
def test_a_screenshot_does_not_replace_the_games_images(capsys, game):
    script(game)
    assert "which the game uses" in refused(capsys, *RUN, "--screenshot", "cave.png")


def test_a_game_may_replace_its_own_thumbnail():
    world = pe.World(assets=Path.cwd())
    world.spawn(pe.Sprite("old.png"))
    with pe.Game(world, size=(5, 3), headless=True) as game:
        game.screenshot("old.png")
    assert Path("old.png").read_bytes() != ART


def test_a_screenshot_does_not_replace_the_recording(capsys):
    assert "replace the recording" in refused(capsys, *RUN, "--record", "a.png", "--screenshot", "./a.png")
    assert main([*RUN, "--record", "a.png"]) == 0
    assert "replace the recording" in refused(capsys, *RUN, "--replay", "a.png", "--screenshot", "a.png")


def test_a_recording_does_not_replace_an_empty_module(capsys):
    Path("__init__.py").touch()
    assert "is not a recording" in refused(capsys, *RUN, "--record", "__init__.py")


@pytest.mark.parametrize(
    "words",
    [
        [*RUN, "--screenshot", "old.png"],
        [*RUN, "--screenshot", "new.bmp"],
        [*RUN, "--screenshot", "new.jpg"],
        [*RUN, "--record", "new.rec"],
        ["map", "cave.tmx", "--png", "old.png"],
    ],
)
def test_a_write_that_fails_is_an_error_and_changes_nothing(capsys, words):
    with disk_full_after(20):
        said = refused(capsys, *words)
    assert words[-1] in said and "too large" in said
    before = everything()
    assert main(words) == 0
    assert {path.name for path, data in everything().items() if data != before.get(path)} == {words[-1]}


def test_a_recording_that_fails_leaves_the_earlier_one_where_it_was(capsys):
    assert main([*RUN, "--record", "run.rec"]) == 0
    with disk_full_after(20):
        assert "too large" in refused(capsys, *RUN, "--record", "run.rec")


def test_a_script_cannot_hide_that_its_screenshot_failed(capsys):
    script("try:\n    pe.run(lambda world: None)\nexcept Exception:\n    pass")
    with disk_full_after(20):
        assert "old.png" in refused(capsys, *RUN, "--screenshot", "old.png")


@pytest.mark.parametrize("suffix", [".png", ".bmp", ".jpg"])
@pytest.mark.parametrize("size", [(1, 1), (1, 300), (200, 150)])
def test_a_screenshot_of_noise_is_whole(suffix, size):
    world, chance = pe.World(), random.Random(1)
    for x in range(size[0]):
        for y in range(0, size[1], 1 + size[0] // 50):
            color = tuple(chance.choice((0, 255)) for _ in range(3))
            world.spawn(pe.Transform(x + 0.5, y + 0.5), pe.Shape(1, 1, color))
    with pe.Game(world, size=size, headless=True) as game:
        game.screenshot("noise" + suffix)
    pixels = pe.Image(Path("noise" + suffix).absolute()).value
    assert (pixels.width, pixels.height) == size


def test_a_failed_new_leaves_nothing_and_can_be_retried(capsys):
    with disk_full_after(3000):  # enough for the scripts, and not for the sound
        assert "chime.wav" in refused(capsys, "new", "games/gems")
    assert main(["new", "games/gems"]) == 0


def test_a_new_that_was_killed_can_be_finished_but_a_finished_one_is_refused(capsys):
    assert main(["new", "gems"]) == 0
    whole = everything()
    assert "already has" in refused(capsys, "new", "gems")
    Path("gems/assets/gem.png").rename("gems/assets/.gem.png.0123abcd.tmp")
    if sys.platform == "win32":  # where a draft is cleared by its age
        os.utime("gems/assets/.gem.png.0123abcd.tmp", (0, 0))
    assert main(["new", "gems"]) == 0
    assert everything() == whole

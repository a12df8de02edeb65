"""The sample's source and assets."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import pyengine as pe
from pyengine.samples import shooter
from pyengine.samples.shooter import levels, media

SOURCE = Path(shooter.__file__).parent


def nodes():
    for file in SOURCE.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            yield file, node


def test_the_sample_uses_the_public_api_alone():
    for file, node in nodes():
        if isinstance(node, ast.ImportFrom):
            assert not (node.module or "").startswith("pyengine") and node.level < 2, file
        elif isinstance(node, ast.Import):
            assert not any(alias.name.startswith("pyengine.") for alias in node.names), file
        elif isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_"), file
            assert ast.unparse(node.value) != "pe" or node.attr in pe.__all__, file


def test_every_sound_and_piece_of_music_is_used_and_the_assets_are_small():
    words = {node.value for _, node in nodes() if isinstance(node, ast.Constant)}
    assert media.SOUNDS and media.MUSIC and {*media.SOUNDS, *media.MUSIC} <= words
    assert sum(file.stat().st_size for file in media.ASSETS.iterdir()) < 1_500_000


@pytest.mark.parametrize("number", range(len(levels.NAMES)))
def test_each_level_has_slopes_lifts_checkpoints_and_several_kinds_of_monster(number):
    world = pe.World()
    shooter.play(world, number)
    level = world.one(pe.Level)
    names = {entity.name for entity in level.entities}
    assert not level.warnings and {"lift", "checkpoint", "monster", "hopper", "bat", "ball"} <= names
    columns = range(8, int(level.bounds.right), 16)
    assert any(hit.normal_x for x in columns if (hit := world.space.raycast(x, 40, x, 400, solid=True)))


def test_the_art_scripts_make_the_pictures_and_maps_that_ship(tmp_path):
    script = Path(__file__).parents[2] / "art" / "shooter"
    subprocess.run([sys.executable, "-B", script, tmp_path, "--silent"], check=True)
    shipped = [file for file in media.ASSETS.iterdir() if file.suffix not in (".wav", ".ogg")]
    assert {file.name for file in tmp_path.iterdir()} == {file.name for file in shipped}
    for file in shipped:
        if file.suffix == ".png":
            assert pe.Image(tmp_path / file.name).value.data == pe.Image(file).value.data, file
        else:
            assert (tmp_path / file.name).read_text() == file.read_text(), file

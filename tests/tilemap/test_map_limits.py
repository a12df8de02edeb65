"""The limits of docs/limits.md on maps that are in themselves sound."""

import pytest
from mapmaker import layer

import pyengine as pe
from pyengine.tools.cli import main


@pytest.fixture
def tiles(make, world):
    world.load_map(make.tmx(layer([1, 1], [1, 1])), solid=())
    return world.one(pe.TileLayer)


@pytest.mark.parametrize("area", [(2**24 + 1, 0, 1, 1), (0, 0, 8193, 8192)])
def test_cells_too_far_out_or_too_many_at_once(tiles, area):
    with pytest.raises(pe.LimitError, match="beyond that"):
        tiles.fill(*area, 1)


def test_too_many_tiles_in_one_view(world, tiles):
    tiles.fill(-1001, -1001, 2002, 2002, 1)
    camera = world.add(pe.Camera(zoom=0.01))
    with pe.Game(world, headless=True) as game:
        with pytest.raises(pe.LimitError, match="4,000,000 tiles"):
            game.frame()
        camera.zoom = 1
        game.frame()


def test_too_many_elements(make, world):
    with pytest.raises(pe.LimitError, match="2,000,000 elements"):
        world.load_map(make.file("level.tmj", b'{"layers": [' + b"[]," * 2_000_000 + b"[]]}"))


def test_a_picture_that_is_too_large(make, capsys):
    file = make.tmx(width=20_000, height=20_000)
    assert main(["map", str(file), "--png", str(make.folder / "map.png")]) == 1
    assert "1,073,741,824" in capsys.readouterr().err

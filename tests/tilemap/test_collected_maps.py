"""Other people's maps, and Tiled's pictures of them. They are kept beside the repository, if at all."""

import math
from pathlib import Path

import pytest

import pyengine as pe
from pyengine.tools.cli import main

np = pytest.importorskip("numpy")

MAPS = Path(__file__).resolve().parents[3] / "shared" / "maps"
FEATURES = sorted(MAPS.glob("features/*.tm[xj]"))
PICTURES = sorted(MAPS.glob("pictures/**/*.png"))

pytestmark = pytest.mark.skipif(
    not MAPS.is_dir(), reason="there is no collection of maps beside the repository"
)


def feature(world, name):
    return world.load_map(MAPS / "features" / f"{name}.tmx")


@pytest.mark.parametrize("file", FEATURES, ids=lambda file: file.name)
def test_every_tile_layer_reads_1_2_3_4(world, file):
    level = world.load_map(file)
    assert level.warnings == () and level.entities
    start = -2 if file.stem == "infinite" else 0
    expected = [(start + index % 2, start + index // 2, index + 1) for index in range(4)]
    for tiles in world.query(pe.TileLayer):
        assert list(tiles.cells()) == expected


def test_each_feature_has_its_value(world, read):
    assert [each["name"] for each in read(MAPS / "features/order.tmx")["layers"]] == ["O", "L", "A", "B"]
    slime = feature(world, "template").object(1)
    assert (slime.name, slime[pe.MapObject].width) == ("slime", 16)
    assert slime[pe.MapObject].properties == {"hp": 9, "sp": 1}
    assert feature(world, "tplgroup").object(1)[pe.MapObject].gid == 6
    assert feature(world, "classprop").object(1)[pe.MapObject].properties == {"s": {"hp": 7}}
    named = feature(world, "propname").object(1)[pe.MapObject]
    assert (named.width, named.properties) == (4, {"width": 7})
    itself = feature(world, "objref").object(1)
    assert itself[pe.MapObject].properties == {"to": itself}
    assert not feature(world, "hidden").object(1)[pe.MapObject].visible
    offsets = [feature(world, name).layer("L").transform.x for name in ("floatoff", "offx_only", "group")]
    assert offsets == [1.5, 4, 5]
    far = feature(world, "par_only").layer("L")
    assert (far.parallax_x, far.parallax_y) == (0.5, 1)


def blended(file):
    pixels = pe.Image(file).value
    dots = np.frombuffer(pixels.data, np.uint8).reshape(pixels.height, pixels.width, 4).astype(np.uint16)
    dots[..., :3] = dots[..., :3] * dots[..., 3:] // 255
    return dots.astype(np.int16)


def hide(wrong, entity, margin):
    """Leave an object out of the comparison."""
    place, found = entity.transform, entity[pe.MapObject]
    cosine, sine = math.cos(math.radians(place.rotation)), math.sin(math.radians(place.rotation))
    turned = [(x * cosine - y * sine, x * sine + y * cosine) for x, y in (*found.points, (0, 0))]
    xs, ys = zip(*((int(place.x + x), int(place.y + y)) for x, y in turned), strict=True)
    wrong[max(min(ys) - margin, 0) : max(ys) + margin, max(min(xs) - margin, 0) : max(xs) + margin] = False


@pytest.mark.parametrize("picture", PICTURES, ids=lambda file: file.stem)
def test_tiles_match_tileds_picture(world, tmp_path, picture):
    file = MAPS / "real" / picture.relative_to(MAPS / "pictures").with_suffix("")
    assert main(["map", str(file), "--strict", "--png", str(tmp_path / "map.png")]) == 0
    ours, theirs = blended(tmp_path / "map.png"), blended(picture)
    assert ours.shape == theirs.shape
    wrong = np.abs(ours - theirs).max(axis=2) > 4
    world.load_map(file)
    for found in world.query(pe.MapObject):
        # Tiled outlines shapes and has other fonts. Its rasterizer also knows no templates.
        if found.visible and found.shape != "tile":
            hide(wrong, found.entity, 200 if found.shape == "text" else 34)
        elif f'<object id="{found.id}" template=' in file.read_text("utf-8"):
            hide(wrong, found.entity, 24)
    # It smooths the edges of tile objects that are stretched or turned.
    assert wrong.mean() <= (0.005 if len(world.query(pe.TileSprite)) else 0)

"""Maps as games really ship them: untidy, but Tiled opens them."""

import json

import pytest
from mapmaker import COLORS, item, layer, letters, objects, properties, tag

import pyengine as pe
from pyengine.tools.cli import main


def test_a_color_may_be_a_name(make, read):
    description = read(make.tmx(layer([1], tintcolor="Red"), backgroundcolor="black"))
    assert (description["background"], description["layers"][0]["tint"]) == ("#000000ff", "#ff0000ff")
    assert description["warnings"] == []


def test_an_unreadable_look_is_a_warning(make, world):
    text = objects(item(1, '<text halign="middle">Hi</text>'))
    file = make.tmx(layer([1], tintcolor="#12"), text, renderorder="right_down")
    with pytest.warns(RuntimeWarning):
        level = world.load_map(file)
    for words, warning in zip(("'right_down'", "tintcolor '#12'", "'middle'"), level.warnings, strict=True):
        assert words in warning
    assert level.layer("ground").tint == (255, 255, 255, 255)
    with pytest.raises(pe.MapError, match="did you mean 'right-down'"):
        world.load_map(file, strict=True)


@pytest.mark.parametrize(
    "folder", ["C:\\Users\\me\\Desktop\\", "/home/nobody/game/", "../../Downloads/", "file:///D:/art/"]
)
def test_a_path_to_its_authors_disk_finds_the_copy_by_the_map(make, world, folder):
    make.png("sets/Art/two.png", "RRGG", "RRGG")
    image = tag("image", source=f"{folder}art/two.png")
    make.file("sets/t.tsx", tag("tileset", image, name="t", tilewidth=2, tileheight=2))
    file = make.tmx(layer([2]), tilesets=tag("tileset", firstgid=1, source=f"{folder}sets/t.tsx"))
    with pytest.warns(RuntimeWarning, match="is used"):
        level = world.load_map(file)
    assert level.layer("ground").tile(0, 0).id == 1
    for name, warning in zip(("t.tsx", "two.png"), level.warnings, strict=True):
        assert f"{name}' is used" in warning


def test_a_wrong_path_within_the_folder_is_not_guessed_at(make, world):
    file = make.tmx(layer([1]), tilesets=COLORS.format("").replace("colors.png", "winter/colors.png"))
    with pytest.raises(pe.MapError, match="its image is missing"):
        world.load_map(file)


def test_a_damaged_tileset_matters_only_if_it_is_used(make, world):
    make.file("t.tsx", "version https://git-lfs.github.com/spec/v1")
    tilesets = COLORS.format("") + '<tileset firstgid="9" source="t.tsx"/>'
    with pytest.warns(RuntimeWarning, match="neither XML nor JSON"):
        world.load_map(make.tmx(layer([1]), tilesets=tilesets))
    with pytest.raises(pe.MapError, match=r"t\.tsx: it is neither XML nor JSON"):
        world.load_map(make.tmx(layer([9]), tilesets=tilesets))


def test_the_editors_own_tiles_are_kept_but_not_drawn(make, tmp_path, read):
    file = make.tmx(
        layer([1, 7]), tilesets=COLORS.format("") + '<tileset firstgid="5" source=":/automap-tiles.tsx"/>'
    )
    description = read(file)
    assert description["layers"][0]["gids"][0] == [1, 7]
    (warning,) = description["warnings"]
    assert "inside the editor" in warning
    assert main(["map", str(file), "--png", str(tmp_path / "map.png")]) == 0
    assert letters(tmp_path / "map.png")[0] == "RR  "


def test_a_tileset_may_have_shrunk_a_long_way(make, read):
    assert "no longer has tile 29" in read(make.tmx(layer([30])))["warnings"][0]
    old = COLORS.format("").replace(' tilecount="4"', "").replace('height="2"/>', 'height="200"/>')
    assert "no longer has tile 399" in read(make.tmx(layer([400]), tilesets=old))["warnings"][0]


def test_tile_elements_may_end_early(make, read):
    description = read(make.tmx(tag("layer", '<data><tile gid="1"/><tile/><tile gid="3"/></data>')))
    assert description["layers"][0]["gids"] == [[1, 0], [3, 0]]
    assert "only 3 of its 2 x 2 cells" in description["warnings"][0]


def test_an_animation_may_be_spelled_as_properties(make, read):
    frames = {"animation-frame0": "2", "animation-delay0": "5", "animation-frame1": 3, "animation-delay1": 12}
    (tile,) = read(make.tmx(tiles=tag("tile", properties(**frames), id=0)))["tilesets"][0]["tiles"]
    assert tile["animation"] == [{"id": 2, "milliseconds": 50}, {"id": 3, "milliseconds": 120}]


def test_the_properties_of_a_collision_layer_are_its_tiles(make, world):
    tile = tag("tile", properties(hp=1), objects(properties(hp=2, slippery=True)), id=0)
    assert world.load_map(make.tmx(tiles=tile)).tile(1).properties == {"hp": 1, "slippery": True}


def test_old_tables_of_properties_may_stand_beside_a_list_of_tiles(make, world):
    tileset = {"firstgid": 1, "image": "colors.png", "tiles": [{"id": 1, "type": "ice"}]}
    tile = world.load_map(make.json(tilesets=[tileset | {"tileproperties": {"1": {"hp": 3}}}])).tile(2)
    assert (tile.type, tile.properties) == ("ice", {"hp": 3})


def test_a_file_property_that_is_a_url_stays_text(make, world):
    level = world.load_map(make.tmx(properties(scene=("file", "res://a/b.tscn"), near=("file", "a/b"))))
    assert level.properties == {"scene": "res://a/b.tscn", "near": make.folder / "a/b"}


def test_a_map_exported_as_javascript_is_read(make, read):
    file = make.json({"type": "tilelayer", "data": [1, 2, 3, 4]}, name="level.js")
    clean, body = read(file), json.dumps(json.loads(file.read_text()))
    file.write_text(f'(function(name,data){{\n if(maps) {{\n maps[name] = data;\n }}}})("level",\n{body});\n')
    assert read(file) == clean


@pytest.mark.parametrize(("axis", "bounds"), [("x", [0, 0, 12, 20]), ("y", [0, 0, 20, 12])])
def test_hexagons_with_an_odd_side_are_measured_as_in_tiled(make, read, axis, bounds):
    file = make.tmx(orientation="hexagonal", tilewidth=8, tileheight=8, hexsidelength=3, staggeraxis=axis)
    assert read(file)["bounds"] == bounds


def test_a_picture_has_tileds_order_whatever_a_layer_property_says(make, tmp_path):
    file = make.tmx(layer([1]), layer([2], name="top", inside=properties(layer=-7)), width=1, height=1)
    assert main(["map", str(file), "--png", str(tmp_path / "map.png")]) == 0
    assert letters(tmp_path / "map.png") == ["GG", "GG"]


def test_objects_may_share_an_id(make, world):
    level = world.load_map(make.tmx(objects(item(1, name="first"), item(1, name="second", y=1))))
    assert [entity.name for entity in level.entities] == ["first", "second"]
    assert level.object(1).name == "first"


def test_of_many_missing_images_the_shown_come_first_and_only_a_few_get_a_suggestion(make, read):
    tiles = (tag("tile", tag("image", source=f"colors{id}.png"), id=id) for id in range(30))
    warnings = read(make.tmx(layer([30]), tilesets=tag("tileset", *tiles, firstgid=1)))["warnings"]
    assert "colors29.png'; did you mean 'colors.png'" in warnings[0]
    assert (len(warnings), sum("did you mean" in warning for warning in warnings)) == (30, 10)

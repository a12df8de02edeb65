"""Every way in which Tiled has saved a map reads as the same values."""

import base64
import gzip
import json
import struct
import sys
import unicodedata
import zlib

import pytest
from mapmaker import COLORS, H, item, layer, objects, properties, tag

from pyengine.tools.cli import main

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

GIDS = [[1, 2], [0, 4 | H]]
RAW = struct.pack("<4I", *GIDS[0], *GIDS[1])
COMPRESSIONS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}


def encoded(compression):
    return base64.b64encode(COMPRESSIONS[compression](RAW)).decode()


def first_object(description):
    return next(each for each in description["layers"] if each["kind"] == "objects")["objects"][0]


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_every_compression_reads_alike_in_both_formats(make, read, compression):
    how = {"encoding": "base64", "compression": compression}
    tmx = make.tmx(tag("layer", tag("data", f"\n  {encoded(compression)}\n ", **how), width=2, height=2))
    tmj = make.json({"type": "tilelayer", "width": 2, "height": 2, "data": encoded(compression), **how})
    assert read(tmx)["layers"][0]["gids"] == read(tmj)["layers"][0]["gids"] == GIDS


@pytest.mark.parametrize(
    "data",
    [
        f'<data encoding="csv">\r\n1,2,\r\n0,{4 | H},\r\n</data>',
        f'<data encoding="csv">1, 2\n0, {(4 | H) - 2**32}</data>',
        f'<data><tile gid="1"/><tile gid="2"/><tile/><tile gid="{4 | H}"/></data>',
    ],
)
def test_plain_cells_read_alike(make, read, data):
    assert read(make.tmx(tag("layer", data)))["layers"][0]["gids"] == GIDS


def test_chunks_may_lie_far_apart_and_at_negative_places(make, read):
    chunks = [tag("chunk", "1,2,3,4", x=x, y=-33, width=2, height=2) for x in (-1, 4_000_000)]
    near = read(make.tmx(tag("layer", tag("data", chunks[0], encoding="csv")), infinite=1))
    assert [near["layers"][0][key] for key in ("x", "y", "gids")] == [-1, -33, [[1, 2], [3, 4]]]
    assert near["bounds"] == [-32, -96, 32, -32]
    far = read(make.tmx(tag("layer", tag("data", *chunks, encoding="csv")), infinite=1))
    assert far["layers"][0]["tile_count"] == 8


def test_an_infinite_layer_may_be_empty(make, read):
    tmx = make.tmx(tag("layer", '<data encoding="csv"/>', width=9, height=9), infinite=1)
    tmj = make.json({"type": "tilelayer", "chunks": [], "width": 9, "height": 9}, infinite=True)
    assert read(tmx)["layers"][0]["tile_count"] == read(tmj)["layers"][0]["tile_count"] == 0


SAVINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
    "utf-16 with no bom": lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16-be"),
    "blank lines at the end": lambda text: f"{text}\n\n".encode(),
    "gzipped": lambda text: gzip.compress(text.encode()),
    "doctype": lambda text: text.replace("<map", '<!DOCTYPE map SYSTEM "map.dtd"><map').encode(),
}


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_a_file_as_people_save_it_reads_as_a_clean_one(make, read, save):
    tiles = {"type": "tilelayer", "name": "Forêt", "data": [1, 2, 3, 4]}
    for file in (make.tmx(layer(*GIDS, name="Forêt")), make.json(tiles)):
        clean = read(file)
        file.write_bytes(save(file.read_text("utf-8")))
        assert read(file) == clean
        assert clean["layers"][0]["name"] == "Forêt"


@pytest.mark.parametrize(("encoding", "name"), [("ISO-8859-1", "Forêt"), ("windows-1251", "Лес")])
def test_xml_may_declare_a_single_byte_encoding(make, read, encoding, name):
    text = make.text(layer(*GIDS, name=name)).replace("UTF-8", encoding)
    assert read(make.file("level.tmx", text.encode(encoding)))["layers"][0]["name"] == name


def test_json_may_be_in_utf_32(make, read):
    file = make.json({"type": "tilelayer", "name": "Forêt", "data": [1, 2, 3, 4]})
    file.write_bytes(file.read_text("utf-8").encode("utf-32"))
    assert read(file)["layers"][0]["name"] == "Forêt"


@pytest.mark.parametrize(
    "path", ["..\\Art é\\T.png", "../art É/t.PNG", unicodedata.normalize("NFD", "../Art é/T.png")]
)
def test_paths_are_found_as_another_system_spelled_them(make, read, path):
    make.png("Art é/T.png", "RRGG", "RRGG")
    make.file("sets/t.tsx", tag("tileset", tag("image", source=path), name="t", tilewidth=2, tileheight=2))
    description = read(make.tmx(tilesets='<tileset firstgid="1" source="sets\\t.tsx"/>'))
    assert description["warnings"] == []
    assert description["tilesets"][0]["tile_count"] == 2


def test_an_image_is_measured_rather_than_believed(make, read):
    stale = COLORS.format("").replace('width="8"', 'width="4"').replace('count="4"', 'count="2"')
    assert read(make.tmx(layer([4, 4], [4, 4]), tilesets=stale))["tilesets"][0]["tile_count"] == 4


def test_a_tile_that_was_cropped_from_its_image_is_a_warning(make, read):
    stale = COLORS.format("").replace('count="4"', 'count="40"')
    assert "no longer has tile 39" in read(make.tmx(layer([40]), tilesets=stale))["warnings"][0]
    assert "no longer has tile 5" in read(make.tmx(layer([6])))["warnings"][0]


def test_groups_pass_their_effects_down_and_keep_the_order(make, read):
    inner = layer(*GIDS, name="in", offsetx=1.5, opacity=0.5, parallaxx=0.5, tintcolor="#80ff8000")
    group = tag("group", inner, name="g", offsetx=4, offsety=2, opacity=0.5, visible=0, parallaxx=0.5)
    layers = read(make.tmx(objects(name="low"), group, tag("imagelayer", name="top", x=3, y=4)))["layers"]
    assert [each["name"] for each in layers] == ["low", "in", "top"]
    keys = ("groups", "offset", "opacity", "visible", "parallax", "tint")
    assert [layers[1][key] for key in keys] == [["g"], [5.5, 2], 0.25, False, [0.25, 1], "#ff800080"]
    assert layers[2]["offset"] == [3, 4]


def test_properties_have_their_types_in_both_formats(make, read):
    typed = properties(
        n=3,
        f=1.5,
        b=True,
        s="007",
        c=("color", "#80ff0000"),
        p=("file", "a\\b.txt"),
        o=("object", 1),
        z=("object", 0),
    )
    nested = tag("property", properties(hp=7), name="stats", type="class")
    listed = tag("property", tag("item", type="int", value=2), tag("item", value="x"), name="l", type="list")
    extra = tag("properties", nested, listed, tag("property", "two\nlines", name="t"))
    expected = {"n": 3, "f": 1.5, "b": True, "s": "007", "c": "#ff000080", "o": {"object": 1}, "z": None}
    expected |= {
        "p": (make.folder / "a/b.txt").as_posix(),
        "stats": {"hp": 7},
        "l": [2, "x"],
        "t": "two\nlines",
    }
    assert read(make.tmx(typed, extra))["properties"] == expected
    entries = [
        *(("n", "int", 3), ("f", "float", 1.5), ("b", "bool", True), ("s", "string", "007")),
        *(("c", "color", "#80ff0000"), ("p", "file", "a/b.txt"), ("o", "object", 1), ("z", "object", 0)),
        *(("stats", "class", {"hp": 7}), ("t", "string", "two\nlines")),
        ("l", "list", [{"type": "int", "value": 2}, {"type": "string", "value": "x"}]),
    ]
    tmj = make.json(
        properties=[{"name": name, "type": type, "value": value} for name, type, value in entries]
    )
    assert read(tmj)["properties"] == expected


def test_a_null_number_is_not_taken_for_zero(make, read):
    file = make.json(properties=[{"name": "speed", "type": "float", "value": None}])
    assert read(file)["properties"] == {"speed": None}


def test_json_from_before_tiled_1_2_is_read(make, read):
    tileset = {"firstgid": 1, "name": "old", "tilewidth": 2, "tileheight": 2, "image": "colors.png"}
    tileset |= {"tiles": {"1": {"animation": [{"tileid": 2, "duration": 50}]}}}
    tileset |= {"tileproperties": {"1": {"hp": "3"}}, "tilepropertytypes": {"1": {"hp": "int"}}}
    file = make.json(tilesets=[tileset], properties={"title": "Cave"}, version=1)
    file.write_text(json.dumps({key: v for key, v in json.loads(file.read_text()).items() if key != "type"}))
    description = read(file)
    (tile,) = description["tilesets"][0]["tiles"]
    assert description["properties"] == {"title": "Cave"}
    assert (tile["id"], tile["properties"], tile["animation"]) == (
        1,
        {"hp": 3},
        [{"id": 2, "milliseconds": 50}],
    )


def test_an_object_overrides_its_template_which_overrides_its_tile(make, read):
    tile = tag("tile", properties(hp=1, speed=1, loot="gem"), id=1, class_="slime")
    make.file("t.tsx", COLORS.format(tile))
    stats = tag("properties", tag("property", properties(a=1, b=1), name="stats", type="class"))
    shared = tag(
        "object", properties(hp=2, speed=2, at=("file", "x.txt")), stats, name="blob", gid=2 | H, width=8
    )
    make.file("kit/slime.tx", tag("template", '<tileset firstgid="1" source="../t.tsx"/>', shared))
    own = properties(hp=3) + tag("properties", tag("property", properties(b=2), name="stats", type="class"))
    tilesets = COLORS.format("") + '<tileset firstgid="11" source="t.tsx"/>'
    found = first_object(
        read(make.tmx(objects(item(1, own, template="kit/slime.tx", x=5)), tilesets=tilesets))
    )
    assert [found[key] for key in ("name", "class", "gid", "x", "width")] == ["blob", "slime", 12 | H, 5, 8]
    at = (make.folder / "kit/x.txt").as_posix()
    assert found["properties"] == {"hp": 3, "speed": 2, "loot": "gem", "at": at, "stats": {"b": 2}}


def test_a_template_may_bring_a_tileset_that_the_map_lacks(make, read):
    make.file("t.tsx", COLORS.format(""))
    template = {"type": "template", "tileset": {"firstgid": 1, "source": "t.tsx"}, "object": {"gid": 2}}
    make.file("a.tj", json.dumps(template))
    assert first_object(read(make.tmx(objects(item(1, template="a.tj")))))["gid"] == 6


def test_each_shape_is_told_apart(make, read):
    insides = ["", "<ellipse/>", "<point/>", '<polygon points="0,0 4,-1.5"/>', '<polyline points="0,0"/>']
    items = [item(id, inside) for id, inside in enumerate([*insides, "<text>Hi</text>"])]
    found = read(make.tmx(objects(*items)))["layers"][0]["objects"]
    assert [each["shape"] for each in found] == [
        "rectangle",
        "ellipse",
        "point",
        "polygon",
        "polyline",
        "text",
    ]
    assert (found[3]["points"], found[5]["text"]) == ([[0, 0], [4, -1.5]], "Hi")


def test_the_description_names_layers_and_what_prefabs_must_take(make, capsys):
    file = make.tmx(layer(*GIDS), objects(item(1, properties(hp=3), type="slime"), item(2, class_="slime")))
    assert main(["map", str(file)]) == 0
    printed = capsys.readouterr().out
    assert "orthogonal, 2 x 2 cells" in printed
    assert "ground: 3 tiles" in printed
    assert "slime(hp): 2 objects" in printed


def test_what_tiled_would_open_is_a_warning_unless_strict(make, read, capsys):
    others = COLORS.format("").replace('"1"', '"9"').replace("colors.png", "gone.png")
    others += '<tileset firstgid="20" source="gone.tsx"/>'
    link = objects(item(1, properties(to=("object", 7))))
    file = make.tmx(layer([1, 6], [0, 0]), link, tilesets=COLORS.format("") + others)
    warnings = read(file)["warnings"]
    for words, warning in zip(
        ("no longer has tile 5", "gone.tsx", "gone.png", "object 7"), warnings, strict=True
    ):
        assert words in warning
    assert main(["map", str(file), "--strict"]) == 1
    assert "--strict allows no warnings" in capsys.readouterr().err

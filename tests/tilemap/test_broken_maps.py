"""A broken map gives an error that names the file, the element and the cause, and adds nothing."""

import base64
import gzip
import json
import re
import zlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from mapmaker import COLORS, item, layer, objects, properties, tag

import pyengine as pe
from pyengine.tools.cli import main


def packed(data, compression="zlib", width=2, height=2):
    inside = tag("data", base64.b64encode(data).decode(), encoding="base64", compression=compression)
    return tag("layer", inside, name="ground", width=width, height=height)


def csv(text):
    return tag("layer", tag("data", text, encoding="csv"), name="ground")


BROKEN = {
    "few cells": (csv("1,2,3"), r"line 4: layer 'ground': its data has 3 cells, but its size is 2 x 2"),
    "many cells": (csv("1,2,3,4,1"), r"layer 'ground': its data has more than the 2 x 2 cells"),
    "a word": (csv("1,2,x,4"), r"layer 'ground': value 3 of its data is 'x'"),
    "huge gid": (csv("1,2,99999999999,4"), r"value 3 of its data"),
    "unknown gid": (csv("1,2,3,99"), r"layer 'ground', cell \(1, 1\): no tileset has the gid 99"),
    "unknown object gid": (objects(item(7, gid=99)), r"layer 'things', object 7: no tileset has the gid 99"),
    "base64": ('<layer name="a"><data encoding="base64">@@@</data></layer>', r"layer 'a': its base64 data"),
    "zlib": (packed(b"not zlib"), r"its zlib data is damaged"),
    "zstd": (packed(b"not zstd", "zstd"), r"its zstd data is damaged"),
    "cut stream": (packed(zlib.compress(bytes(range(16)))[:8]), r"its zlib data is cut short"),
    "compression": (packed(b"x", "lzma"), r"its compression 'lzma' is not supported"),
    "bomb": (packed(zlib.compress(bytes(20_000_000))), r"more than the 2 x 2 cells"),
    "vast": (packed(b"", width=100_000, height=100_000), r"past the limit of 67,108,864"),
    "negative size": (packed(b"", width=-2), r"its width is '-2', but must be at least 0"),
    "number": (
        objects(item(7, name="bat", x="1,5")),
        r"object 7 'bat': its x is '1,5', but must be a number",
    ),
    "far offset": (
        layer([1, 1], [1, 1], offsetx=-1.7e308),
        r"its offsetx is '-1.7e\+308', but must be within",
    ),
    "parallax of groups": ('<group parallaxx="1e10">' * 40 + "</group>" * 40, r"must be within 1e\+05 of 0"),
    "nan": (objects(item(7, y="nan")), r"its y is 'nan'"),
    "point": (objects(item(7, '<polygon points="0,0 4"/>')), r"object 7, point: its y is"),
    "property": (objects(item(7, properties(hp=("int", "lots")))), r"property 'hp': its value is 'lots'"),
    "template": (objects(item(7, template="gone.tx")), r"object 7: its template is missing.*gone\.tx"),
    "groups": ("<group>" * 70 + "</group>" * 70, r"limit of 64"),
    "elements": ("<a>" * 5000 + "</a>" * 5000, r"limit of 64"),
    "tag": ("<layer>", r"line 4: <layer>: the XML is damaged \(mismatched tag\)"),
}


def assert_refused(world, file, pattern, blamed=None):
    with pytest.raises(pe.MapError, match=pattern) as caught:
        world.load_map(file)
    assert str(caught.value).startswith(str(blamed or file))
    assert isinstance(caught.value, pe.LimitError) or "limit of" not in str(caught.value)
    assert len(world) == 0
    world.step()


@pytest.mark.parametrize(("inside", "pattern"), BROKEN.values(), ids=BROKEN)
def test_a_broken_element_is_named(make, world, capsys, inside, pattern):
    file = make.tmx(inside)
    assert_refused(world, file, pattern)
    assert main(["map", str(file)]) == 1
    assert re.search(pattern, capsys.readouterr().err)


@pytest.mark.parametrize(
    ("content", "pattern"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "neither XML nor JSON"),
        (b"<map width='2'", "XML is damaged"),
        (b"<map/>", "map: its tilewidth is missing"),
        (b"<tileset/>", "it is of the type 'tileset', not a Tiled map"),
        (b'{"name": "package"}', "not a Tiled map"),
        (b'{"layers": [\n1 2]}', "line 2, column 3: the JSON is damaged"),
        (b'{"layers": ' + b"[" * 200_000, "nest deeper"),
        (b'{"layers": ' + b"9" * 5000 + b"}", "thousands of digits"),
        (gzip.compress(bytes(65 << 20), 1), "limit of 64 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_map_is_refused(make, world, content, pattern):
    assert_refused(world, make.file("level.tmx", content), pattern)


@pytest.mark.parametrize(
    ("declared", "actual", "cause"),
    [
        ("UTF-8", "cp1252", "invalid token"),
        ("UTF-8", "utf-16", "encoding specified in XML declaration is incorrect"),
        ("UTF-32", "utf-32", "invalid token"),
        ("GBK", "gbk", "multi-byte encodings are not supported"),
        ("ANSI-9", "cp1252", "unknown encoding"),
    ],
)
def test_xml_in_an_unreadable_encoding_is_refused(make, world, declared, actual, cause):
    text = make.text(layer([1, 1], [1, 1], name="Forêt")).replace("UTF-8", declared)
    assert_refused(world, make.file("level.tmx", text.encode(actual)), f"{cause}.*save it again as UTF-8")


def test_json_in_a_legacy_encoding_is_refused(make, world):
    file = make.json({"type": "tilelayer", "name": "Forêt", "data": [1, 2, 3, 4]})
    file.write_bytes(file.read_text("utf-8").encode("cp1252"))
    assert_refused(world, file, r"not valid UTF-8 \(.* at byte \d+\); save it again as UTF-8")


def test_a_missing_file_and_a_folder_are_refused(make, world):
    make.tmx()
    assert_refused(world, make.folder / "levl.tmx", "did you mean 'level.tmx'")
    assert_refused(world, make.folder, "not an ordinary file")


def test_an_oversized_file_is_refused_unread(make, world):
    with (file := make.folder / "big.tmx").open("wb") as stream:
        stream.truncate(65 << 20)
    assert_refused(world, file, "limit of 64 MiB")


@pytest.mark.parametrize(
    "declared", ['<!ENTITY a "ha"><!ENTITY b "&a;&a;">', '<!ENTITY a SYSTEM "colors.png">']
)
@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16"])
def test_xml_entities_are_not_expanded(make, world, declared, encoding):
    text = make.text(properties(x="&a;")).replace("<map", f"<!DOCTYPE map [{declared}]><map")
    data = text.replace("UTF-8", encoding).encode(encoding)
    assert_refused(world, make.file("level.tmx", data), "entity 'a' is not expanded")


def test_a_fault_in_another_file_names_that_file(make, world):
    file = make.tmx(layer([1, 1], [1, 1]), tilesets='<tileset firstgid="1" source="t.tsx"/>')
    assert_refused(world, file, r"tileset: there is no file '.*t\.tsx'")
    tileset = make.file("t.tsx", COLORS.format("").replace('tilewidth="2"', 'tilewidth="0"'))
    assert_refused(world, file, "its tilewidth is '0'", tileset)
    template = make.file("a.tx", tag("template", tag("object", template="a.tx")))
    assert_refused(world, make.tmx(objects(item(1, template="a.tx"))), "cannot use a template", template)


def test_an_image_that_the_map_shows_must_load(make, world):
    file = make.tmx(layer([1, 1], [1, 1]))
    image = make.folder / "colors.png"
    image.write_bytes(image.read_bytes()[:40])
    assert_refused(world, file, r"tileset 'colors': cannot load .*colors\.png")
    image.unlink()
    assert_refused(world, file, r"tileset 'colors': its image is missing.*colors\.png")
    with pytest.warns(RuntimeWarning, match=r"colors\.png"):
        assert "colors.png" in world.load_map(make.tmx(layer([0, 0], [0, 0]))).warnings[0]


def places(value):
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(member, dict | list):
            yield from places(member)


ODD = [None, True, -1, 0, 1.5, 1e308, 10**30, "", "x", "\0", [], [[]], [1], {}, {"a": []}]


@pytest.mark.filterwarnings("ignore:.*level.tmj:RuntimeWarning")
@settings(max_examples=150, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_any_value_anywhere_loads_or_is_explained(make, data):
    shape = {
        "id": 1,
        "x": 0,
        "y": 0,
        "rotation": 0,
        "polygon": [{"x": 0, "y": 2}, {"x": 2, "y": 0}, {"x": 2, "y": 2}],
    }
    tile = {"id": 0, "animation": [{"tileid": 1, "duration": 9}], "objectgroup": {"objects": [shape]}}
    link = [{"name": "to", "type": "object", "value": 1}, {"name": "c", "type": "class", "value": {"a": 1}}]
    things = [{"id": 1, "gid": 1, "x": 1, "y": 1, "width": 2, "rotation": 0, "properties": link}]
    things += [{"id": 2, "text": {"text": "a", "pixelsize": 8}}]
    file = make.json(
        {
            "type": "tilelayer",
            "name": "a",
            "x": 0,
            "width": 2,
            "data": [1, 2, 3, 4],
            "offsetx": 0,
            "parallaxx": 1,
        },
        {"type": "group", "layers": [{"type": "objectgroup", "objects": things, "opacity": 1}]},
        {"type": "imagelayer", "image": "colors.png", "repeatx": True, "transparentcolor": "#ff0000"},
    )
    root = json.loads(file.read_text())
    root["tilesets"][0] |= {"tiles": [tile], "margin": 0, "tileoffset": {"x": 0}}
    holder, key = data.draw(st.sampled_from(list(places(root))))
    holder[key] = data.draw(st.sampled_from(ODD))
    file.write_text(json.dumps(root))
    world = pe.World()
    try:
        world.load_map(file)
    except pe.MapError as error:
        assert str(make.folder) in str(error)
        assert len(world) == 0
    else:
        with pe.Game(world, size=(8, 8), headless=True) as game:
            game.frame()


def test_a_polygon_that_keeps_doubling_back_is_refused(make, world):
    corners = " ".join(f"{index % 2 * 2000 + index},{index // 2}" for index in range(1500))
    wall = item(7, properties(solid=True), f'<polygon points="{corners}"/>')
    assert_refused(world, make.tmx(objects(wall)), r"object 7: .* the limit of 50,000 parts")


def test_a_property_may_be_any_finite_number(make, world):
    assert world.load_map(make.tmx(properties(far=1.7e308))).properties == {"far": 1.7e308}

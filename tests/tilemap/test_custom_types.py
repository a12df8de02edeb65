"""Classes and enums give a prefab the same values from XML and from JSON, with a project file or without."""

import enum
import json
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from mapmaker import item, layer, objects, properties, tag

import pyengine as pe

Way = enum.Enum("Way", "LEFT RIGHT DOWN")
Power = enum.Flag("Power", "FIRE ICE WIND")


class Got(pe.Component):
    values: dict = field(default_factory=dict)


@pe.prefab
def anything(**values):
    return Got(values)


def typed(name, kind, value, custom=""):
    """One property, as XML and as JSON. A class's value is a list of these."""
    extra = {"propertytype": custom} if custom else {}
    if kind == "class":
        xml = tag("property", tag("properties", *(x for x, _ in value)), name=name, type=kind, **extra)
        value = {member["name"]: member["value"] for _, member in value}
    else:
        xml = tag("property", name=name, type=kind, value=value, **extra)
    return xml, {"name": name, "type": kind, "value": value, **extra}


@pytest.fixture(params=["xml", "json"])
def given(request, make, world):
    """What a prefab gets from an object with these properties, over those of a template in another folder."""

    def given(prefab, *own, template=()):
        if request.param == "xml":
            shared, own = (tag("properties", *(xml for xml, _ in each)) for each in (template, own))
            make.file("kit/a.tx", tag("template", tag("object", shared, type="Thing")))
            file = make.tmx(objects(item(1, own, template="kit/a.tx"), item(2)))
        else:
            shared, own = ([values for _, values in each] for each in (template, own))
            make.file("kit/a.tj", json.dumps({"object": {"type": "Thing", "properties": shared}}))
            things = [{"id": 1, "template": "kit/a.tj", "properties": own}, {"id": 2}]
            file = make.json({"type": "objectgroup", "objects": things})
        return world.load_map(file, {"Thing": prefab}).object(1)[Got].values

    return given


def project(make, *types, name="game.tiled-project"):
    return make.file(name, json.dumps({"folders": ["."], "propertyTypes": types}))


def class_type(name, *members, use=("property", "object")):
    keys = ("name", "type", "value", "propertyType")
    listed = [dict(zip(keys, member, strict=False)) for member in members]
    return {"type": "class", "name": name, "useAs": use, "members": listed}


def taking(hint):
    @pe.prefab
    def thing(value: hint):
        return Got({"value": value})

    return thing


@dataclass
class Look:
    tint: pe.Color | None = "white"
    glow: tuple[int, int, int, int] | None = (1, 1, 1, 1)
    picture: Path | None = None
    sound: Path | None = Path("default.wav")
    way: Way = Way.RIGHT
    power: Power = Power.FIRE
    friend: pe.Entity | None = None
    scale: float = 1.5
    code: str = ""


LOOK = [
    typed("tint", "color", "#80ff0000"),
    typed("glow", "color", ""),
    typed("picture", "file", "art/a.png"),
    typed("sound", "file", ""),
    typed("way", "int", 2, "Way"),
    typed("power", "int", 6, "Power"),
    typed("friend", "object", 2),
    typed("scale", "float", 2),
    typed("code", "string", "#00c0ffee"),
]


@pytest.mark.parametrize("folder", ["", "kit"])
def test_a_dataclass_gets_members_of_every_type(given, make, world, folder):
    look = typed("value", "class", LOOK, "Look")
    got = (given(taking(Look), template=[look]) if folder else given(taking(Look), look))["value"]
    picture, friend = make.folder / folder / "art/a.png", world.one(pe.Level).object(2)
    power = Power.ICE | Power.WIND
    assert got == Look((255, 0, 0, 128), None, picture, None, Way.DOWN, power, friend, 2.0, "#00c0ffee")
    assert type(got.scale) is float


def test_a_color_member_needs_no_annotation(given):
    look = typed("look", "class", [typed("inner", "class", LOOK[:1]), typed("tag", "string", "#1")])
    assert given(anything, look) == {"look": {"inner": {"tint": (255, 0, 0, 128)}, "tag": "#1"}}


def test_a_project_gives_members_their_types_and_their_defaults(given, make, world):
    blanks = {"int": 0, "float": 0, "object": 0}
    kinds = [(m["name"], m["type"], blanks.get(m["type"], ""), m.get("propertytype")) for _, m in LOOK]
    inner = class_type("Inner", ("a", "int", 1), ("b", "file", "b.txt"))
    project(make, class_type("Look", *kinds, ("inner", "class", {"a": 5}, "Inner")), inner)
    got = given(anything, template=[typed("look", "class", LOOK, "Look")])["look"]
    assert got == {
        "tint": (255, 0, 0, 128),
        "glow": None,
        "picture": make.folder / "kit/art/a.png",
        "sound": None,
        "way": 2,
        "power": 6,
        "friend": world.one(pe.Level).object(2),
        "scale": 2.0,
        "code": "#00c0ffee",
        "inner": {"a": 5, "b": make.folder / "b.txt"},
    }
    assert (type(got["way"]), type(got["scale"]), type(got["inner"])) == (int, float, dict)
    # A default that the dataclass has no field for is no error.
    assert given(taking(Look), typed("value", "class", [], "Look"))["value"].scale == 0


def test_a_class_property_replaces_its_templates_whole(given):
    shared = typed("stats", "class", [typed("hp", "int", 5), typed("speed", "int", 2)])
    assert given(anything, typed("stats", "class", [typed("hp", "int", 9)]), template=[shared]) == {
        "stats": {"hp": 9}
    }


def test_an_object_has_the_defaults_of_its_class(given, make):
    project(make, class_type("Thing", ("value", "int", 7), ("hp", "int", 3), ("speed", "int", 4)))
    assert given(taking(int)) == {"value": 7}
    got = given(anything, typed("hp", "int", 1), template=[typed("speed", "int", 2)])
    assert got == {"value": 7, "hp": 1, "speed": 2}


def test_layers_tiles_and_maps_have_the_defaults_of_their_classes(make, world):
    wall = class_type("Wall", ("solid", "bool", True), ("hp", "int", 1), use=["layer", "tile", "object"])
    project(make, wall, class_type("Cave", ("dark", "bool", True), use=["map"]))
    project(make, name="._game.tiled-project").write_bytes(b"\0\5\x16\7")
    tileset = '<tileset firstgid="1" tilewidth="2" tileheight="2"><image source="../colors.png"/>{}</tileset>'
    things = objects(
        item(1, gid=2, x=9, y=2),
        item(2, gid=2, x=20, type="Cave"),
        item(3, type="Wall", x=30, width=2, height=2),
    )
    layers = layer([1], class_="Wall"), layer([0, 2, 1], name="other"), things
    tilesets = tileset.format(tag("tile", properties(hp=2), id=1, type="Wall"))
    level = world.load_map(make.tmx(*layers, name="maps/a.tmx", tilesets=tilesets, class_="Cave"))
    assert (level.properties, level.tile(2).properties) == ({"dark": True}, {"solid": True, "hp": 2})
    assert [level.object(id)[pe.MapObject].properties for id in (1, 2)] == [
        {"solid": True, "hp": 2},
        {"hp": 2},
    ]
    assert [bool(world.space.at_point(x, 1)) for x in (1, 3, 5, 10, 31)] == [True, True, False, True, True]


@pytest.mark.parametrize(
    ("cls", "numbers", "names"),
    [
        (Way, (0, 2), "LEFT DOWN"),
        (enum.Enum("Word", {"LEFT": "l", "RIGHT": "r"}), (0, 1), "LEFT RIGHT"),
        (enum.IntEnum("Speed", {"STILL": 0, "SLOW": 10, "FAST": 20}), (0, 1), "STILL SLOW"),
        (enum.IntEnum("Spelled", {"DOWN": 2, "LEFT": 0, "RIGHT": 1}), (0, 2), "LEFT DOWN"),
        (enum.Flag("Sparse", {"A": 4, "B": 16, "BOTH": 20}), (2, 3), "B BOTH"),
    ],
)
def test_an_enums_number_is_a_position_in_its_list(given, cls, numbers, names):
    got = [given(taking(cls), typed("value", "int", number, "E"))["value"] for number in numbers]
    assert got == [cls[name] for name in names.split()]


def test_a_plain_int_is_still_an_enums_value(given):
    assert given(taking(Way), typed("value", "int", 2))["value"] is Way.RIGHT


def test_a_project_names_an_enums_positions(given, make):
    ways = {"type": "enum", "name": "Way", "values": ["Down", "Up", "Left"]}
    project(make, ways, {"type": "enum", "name": "Power", "values": ["Wind", "Ice", "Fire"]})
    assert given(taking(Way), typed("value", "int", 0, "Way"))["value"] is Way.DOWN
    assert given(taking(Power), typed("value", "int", 3, "Power"))["value"] == Power.WIND | Power.ICE
    with pytest.raises(pe.MapError, match="'Up' is no Way"):
        given(taking(Way), typed("value", "int", 1, "Way"))


@pytest.mark.parametrize(("cls", "number"), [(Way, 3), (Way, -1), (Power, 8)])
def test_a_position_past_the_end_is_an_error(given, cls, number):
    with pytest.raises(pe.MapError, match="has no member at position"):
        given(taking(cls), typed("value", "int", number, "E"))


def test_a_save_follows_a_patch_to_the_project(make, world, reopen):
    project(make, class_type("Sign", ("words", "string", "old")))
    world.load_map(make.tmx(objects(item(1, type="Sign"))))
    assert reopen(world).digest() == world.digest()
    later = reopen(world, lambda: project(make, class_type("Sign", ("words", "string", "new"))))
    assert later.one(pe.MapObject).properties == {"words": "new"}


def test_a_damaged_project_matters_only_to_a_map_with_classes(make, world):
    make.file("game.tiled-project", "{\n<<<<<<< HEAD")
    assert world.load_map(make.tmx(objects(item(1)))).warnings == ()
    with pytest.raises(pe.MapError, match=r"game\.tiled-project, line 2, column 1: the JSON is damaged"):
        world.load_map(make.tmx(objects(item(1, type="Sign"))))


def test_classes_that_multiply_are_refused(make, world):
    project(make, *(class_type(f"C{n}", *((x, "class", {}, f"C{n + 1}") for x in "abcd")) for n in range(30)))
    with pytest.raises(pe.LimitError, match="10,000 values"):
        world.load_map(make.tmx(objects(item(1, type="C0"))))

"""What a map becomes in a world."""

import enum
from dataclasses import dataclass
from pathlib import Path

import pytest
from mapmaker import COLORS, D, H, item, layer, objects, properties, tag

import pyengine as pe


class Stats(pe.Component):
    hp: int = 1


class Link(pe.Component):
    other: pe.Entity | None = None
    seen: int = 0

    def start(self):
        self.seen = self.other[Stats].hp if self.other else -1


@pe.prefab
def slime(hp: int = 1):
    return [Stats(hp)]


@pe.prefab
def door(to=None, hp=1):
    return [Link(to), Stats(hp)]


def arguments(make, world, factory, *inside, **values):
    """What a factory, which returns its arguments, is given for one object."""
    calls = []

    def thing(*first, **keywords):
        calls.append(factory(*first, **keywords))
        return []

    thing.__wrapped__ = factory
    world.load_map(make.tmx(objects(item(1, *inside, type="thing", **values))), [pe.prefab(thing)])
    return calls[0]


def test_a_class_picks_a_prefab_and_properties_are_its_arguments(make, world):
    things = (
        item(1, properties(hp=3), type="Slime", x=10, y=20, width=4, height=6),
        item(2, class_="slime", name="boss"),
    )
    make.tmx(objects(*things, offsetx=100))
    level = world.load_map("level.tmx", prefabs=[slime], y=1000)
    first = world.find("slime")
    assert (first[Stats].hp, first.transform.x, first.transform.y) == (3, 112, 1023)
    assert first == level.object(1)
    assert world.find("boss")[Stats].hp == 1


def test_prefabs_may_be_given_by_class(make, world):
    world.load_map(make.tmx(objects(item(1, type="Green Blob"))), {"green_blob": slime})
    assert len(world.query(Stats)) == 1


def test_a_tile_gives_its_class_and_those_properties_that_are_taken(make, world):
    tiles = tag("tile", properties(hp=5, sound="squelch"), id=0, type="slime")
    level = world.load_map(make.tmx(objects(item(1, gid=1, x=10, y=10)), tiles=tiles), [slime])
    entity = level.object(1)
    assert (entity[Stats].hp, entity[pe.MapObject].properties) == (5, {"hp": 5, "sound": "squelch"})
    assert (entity.transform.x, entity.transform.y, entity[pe.TileSprite].gid) == (11, 9, 1)


def test_an_object_with_no_prefab_is_a_marker(make, world):
    path = item(1, properties(speed=2.5), '<polyline points="0,0 8,4"/>', name="route", type="path", x=3, y=4)
    level = world.load_map(make.tmx(objects(path)), [slime])
    route = world.find("route")
    found = route[pe.MapObject]
    assert (found.type, found.points, found.properties) == ("path", ((0, 0), (8, 4)), {"speed": 2.5})
    assert (route.transform.x, route.transform.y, level.warnings) == (3, 4, ())


def test_a_turned_object_turns_about_its_corner_as_in_tiled(make, world):
    level = world.load_map(make.tmx(objects(item(1, x=10, y=10, width=8, height=4, rotation=90))))
    place = level.object(1).transform
    assert (place.x, place.y, place.rotation) == (8, 14, 90)


def test_references_may_be_forward_and_mutual_and_are_whole_in_start(make, world):
    doors = [
        item(id, properties(to=("object", to), hp=id * 10), type="door")
        for id, to in ((1, 2), (2, 1), (3, 3))
    ]
    file = make.tmx(
        properties(entry=("object", 2)), objects(*doors, item(4, properties(to=("object", 0)), type="door"))
    )
    level = world.load_map(file, [door])
    links = [level.object(id)[Link] for id in (1, 2, 3, 4)]
    assert [link.other for link in links] == [level.object(2), level.object(1), level.object(3), None]
    assert [link.seen for link in links] == [20, 10, 30, -1]
    assert level.properties == {"entry": level.object(2)}


def test_an_object_can_be_unloaded_and_loaded(make, world):
    level = world.load_map(make.tmx(objects(item(1, properties(hp=3), type="slime", gid=2, x=6))), [slime])
    entity = level.object(1)
    entity[Stats].hp = 0
    entity.unload()
    entity.load()
    assert (entity[Stats].hp, entity[pe.TileSprite].gid, entity[pe.MapObject].id) == (3, 2, 1)
    assert entity.transform.x == 7


def test_a_prefab_with_a_picture_of_its_own_gets_no_tile_picture(make, world):
    @pe.prefab
    def box():
        return [pe.Shape(2, 2), pe.Transform(99, 99, scale_x=2)]

    entity = world.load_map(make.tmx(objects(item(1, type="box", gid=1, y=2))), [box]).object(1)
    assert pe.TileSprite not in entity
    assert (entity.transform.x, entity.transform.scale_x) == (1, 2)


def test_an_object_with_a_representation_gets_no_tile_picture(make, world):
    world.represent("slime", type("Look", (pe.Representation,), {}))
    shown, plain = item(1, type="slime", gid=1), item(2, type="slime", gid=1, name="king")
    level = world.load_map(make.tmx(objects(shown, plain)), [slime])
    assert pe.TileSprite not in level.object(1) and pe.TileSprite in level.object(2)


def test_parameters_may_ask_for_the_objects_own_facts_but_a_property_comes_first(make, world):
    def factory(width, height, name, text="none"):
        return width, height, name, text

    found = arguments(make, world, factory, properties(width=7), name="a", width=4, height=5)
    assert found == (7, 5, "a", "none")


class Side(enum.Enum):
    LEFT = 0
    RIGHT = 1


class Element(enum.Flag):
    FIRE = 1
    ICE = 2


@dataclass
class Loot:
    gold: int = 0
    keeper: pe.Entity | None = None


def test_annotations_convert_what_tiled_could_only_store_plainly(make, world):
    def factory(max_hp: int, speed: "float", angry: bool | None, side: Side, kinds: Element, loot: Loot, art):
        return max_hp, speed, angry, side, kinds, loot, art

    plain = properties(
        maxHp="3", speed=2, angry="false", side="Right", kinds="Fire,Ice", art=("file", "a.png")
    )
    loot = tag("properties", tag("property", properties(gold=4, keeper=1), name="loot", type="class"))
    found = arguments(make, world, factory, plain, loot)
    expected = 3, 2.0, False, Side.RIGHT, Element.FIRE | Element.ICE, Loot(4, world.find("thing"))
    assert found == (*expected, make.folder / "a.png")
    assert [type(found[index]) for index in (0, 1)] == [int, float]
    assert isinstance(found[6], Path)


@pe.prefab
def guard(side: Side):
    return []


@pytest.mark.parametrize(
    ("thing", "pattern"),
    [
        (
            item(7, properties(hpp=3), type="slime"),
            r"slime\(\) has no parameter for .*'hpp'; did you mean 'hp'",
        ),
        (item(7, properties(hp="lots"), type="slime"), r"'hp' does not suit slime\(\): 'lots' is not an int"),
        (item(7, type="guard"), r"guard\(\) needs 'side'"),
        (item(7, properties(side="lft"), type="guard"), r"'lft' is no Side"),
        (
            item(7, properties(to=("object", 9)), type="door"),
            r"'to' refers to object 9, which is not in the map",
        ),
    ],
)
def test_an_object_that_does_not_suit_its_prefab_is_named_and_nothing_is_added(make, world, thing, pattern):
    heard = []
    world.subscribe(pe.Spawned, heard.append)
    world.subscribe(pe.Destroyed, heard.append)
    file = make.tmx(layer([1, 1], [1, 1]), objects(item(1, type="slime"), thing))
    with pytest.raises(pe.MapError, match=rf"level\.tmx, line \d+: layer 'things', object 7: .*{pattern}"):
        world.load_map(file, [slime, guard, door])
    world.step()
    assert (len(world), heard) == (0, [])


def test_a_start_that_raises_takes_back_the_whole_map_and_only_the_map(make, world):
    log = []

    class Fussy(pe.Component):
        fails: bool

        def start(self):
            self.world.spawn(name="helper")
            if self.fails:
                raise KeyError("no")

        def stop(self):
            log.append("stop")

    @pe.prefab
    def fussy(fails=False):
        return Fussy(fails)

    before = world.spawn()
    file = make.tmx(
        layer([1, 1], [1, 1]), objects(item(1, type="fussy"), item(2, properties(fails=True), type="fussy"))
    )
    with pytest.raises(KeyError) as caught:
        world.load_map(file, [fussy])
    assert "level.tmx" in caught.value.__notes__[-1]
    assert (list(world), log) == ([before], ["stop"])
    world.step()


def test_a_factory_that_raises_is_given_the_objects_place(make, world):
    @pe.prefab
    def bad():
        return [Stats(1 // 0)]

    with pytest.raises(ZeroDivisionError) as caught:
        world.load_map(make.tmx(objects(item(7, type="bad"))), [bad])
    assert "object 7" in caught.value.__notes__[-1]
    assert len(world) == 0


def test_a_misspelt_class_is_a_warning_and_any_unknown_class_fails_a_strict_load(make, world):
    with pytest.warns(RuntimeWarning, match="did you mean 'slime'"):
        (warning,) = world.load_map(make.tmx(objects(item(1, type="slimee"))), [slime]).warnings
    assert "did you mean 'slime'" in warning
    with pytest.raises(pe.MapError, match="no prefab for its class 'sign'"):
        world.load_map(make.tmx(objects(item(1, type="sign"))), [slime], strict=True)


@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ({"prefabs": slime}, "as a list or a dict"),
        ({"prefabs": [slime()]}, "leave out the brackets"),
        ({"prefabs": [Stats]}, "mark a function @pe.prefab"),
        ({"prefab": []}, "did you mean 'prefabs'"),
        ({"solid": ["grond"]}, "did you mean 'ground'"),
        ({"x": float("nan")}, "finite"),
    ],
)
def test_mistakes_in_the_call_are_explained(make, world, options, pattern):
    with pytest.raises(pe.EngineError, match=pattern):
        world.load_map(make.tmx(layer([1, 1], [1, 1])), **options)
    assert len(world) == 0


def test_a_level_describes_its_map_and_takes_its_entities_with_it(make, world):
    file = make.tmx(
        tag("group", layer([1, 2], [3, 4]), name="g"), objects(item(1)), backgroundcolor="#102030"
    )
    level = world.load_map(file, x=10)
    assert (level.bounds, level.tile_size, level.background) == ((10, 0, 14, 4), (2, 2), (16, 32, 48, 255))
    assert level.layer("ground") is level.layer("g/ground") is world.one(pe.TileLayer)
    assert (len(world), len(level.entities), level.path) == (3, 2, file)
    with pytest.raises(pe.EngineError, match="did you mean 'g/ground'"):
        level.layer("grund")
    level.destroy()
    assert len(world) == 0


def test_a_map_can_be_swapped_during_a_tick_and_is_read_afresh(make, world):
    class Exit(pe.Component):
        def update(self, dt):
            self.world.one(pe.Level).destroy()
            self.world.load_map(make.tmx(layer([4, 4], [4, 4])))

    world.load_map(
        make.tmx(layer([1, 1], [1, 1]), objects(item(1, type="a"))), {"a": pe.prefab(lambda: Exit())}
    )
    world.step(2)
    assert world.one(pe.TileLayer)[0, 0] == 4


def test_sprites_at_layer_0_lie_between_what_is_under_and_over_the_prefabs(make, world):
    rows = [1, 1], [1, 1]
    parts = [layer(*rows, name=name) for name in "abcd"]
    pinned = layer(*rows, name="e", inside=properties(layer=-9))
    level = world.load_map(make.tmx(*parts[:2], objects(item(1, type="slime")), *parts[2:], pinned), [slime])
    assert [level.layer(name).layer for name in "abcde"] == [-2, -1, 1, 2, -9]
    assert world.load_map(make.tmx(parts[0])).layer("a").layer == -1


def test_cells_are_read_and_edited_anywhere(make, world):
    tiles = tag("tile", properties(hot=True), id=1, type="lava")
    level = world.load_map(make.tmx(layer([1, 2 | H], [0, 4]), tiles=tiles))
    ground = level.layer("ground")
    lava = ground.tile(1, 0)
    assert (lava.tileset, lava.id, lava.type, lava.properties, lava.flip_x) == (
        "colors",
        1,
        "lava",
        {"hot": True},
        True,
    )
    assert (ground.tile(0, 1), ground[-5, 900]) == (None, 0)
    ground[0, 0] = 0
    ground.fill(-33, 5, 2, 1, level.gid("colors", 2, flip_diagonal=True))
    assert list(ground.cells()) == [(1, 0, 2 | H), (1, 1, 4), (-33, 5, 3 | D), (-32, 5, 3 | D)]
    assert world.load_map("level.tmx").layer("ground")[0, 0] == 1


@pytest.mark.parametrize(
    ("cell", "gid", "pattern"),
    [
        ((0, 0), 5, "no tile with the gid 5"),
        ((0.5, 0), 1, "cell_at"),
        ((0, 0), None, "0 for no tile"),
        ((10**9, 0), 1, "within"),
    ],
)
def test_a_bad_edit_changes_nothing(make, world, cell, gid, pattern):
    ground = world.load_map(make.tmx(layer([1, 0], [0, 0]))).layer("ground")
    with pytest.raises(pe.EngineError, match=pattern):
        ground[cell] = gid
    assert list(ground.cells()) == [(0, 0, 1)]


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered", "hexagonal"])
@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize("index", ["odd", "even"])
def test_a_point_near_a_cells_center_is_in_that_cell(make, world, orientation, axis, index):
    grid = {"tilewidth": 32, "tileheight": 20, "hexsidelength": 8, "staggeraxis": axis, "staggerindex": index}
    file = make.tmx(
        layer([1, 1], [1, 1], offsetx=7), tilesets=COLORS.format(""), orientation=orientation, **grid
    )
    ground = world.load_map(file).layer("ground")
    for cell in [(column, row) for column in range(-3, 3) for row in range(-3, 3)]:
        x, y = ground.center_of(*cell)
        assert {ground.cell_at(x + u, y + v) for u, v in ((15, 0), (-15, 0), (0, 9), (0, -9), (7, 4))} == {
            cell
        }

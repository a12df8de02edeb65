"""A map's collision is where the editor shows it."""

import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from mapmaker import D, H, V, item, layer, letters, objects, properties, tag

import pyengine as pe

GRID = {"tilewidth": 16, "tileheight": 16}
LOPSIDED = ("RRRG", "R   ", "RR  ", "    ")
FLIPS = [0, H, V, H | V, D, D | H, D | V, D | H | V]


def shaped(id, *shapes, inside=""):
    return tag("tile", inside, tag("objectgroup", *shapes), id=id)


def polygon(points, kind="polygon", inside=""):
    return item(1, inside, tag(kind, points=" ".join(f"{x},{y}" for x, y in points)))


@pytest.fixture
def load(make, world):
    make.png("t.png", *["R" * 64] * 16)

    def load(*inside, tiles="", solid=None, into=world, **values):
        tileset = tag("tileset", '<image source="t.png"/>', tiles, firstgid=1, name="t", **GRID)
        return into.load_map(make.tmx(*inside, tilesets=tileset, **GRID, **values), solid=solid)

    return load


def drop(world, x, y=-20.0, **speed):
    body = world.spawn(pe.Transform(x, y), pe.Collider(2, 2), pe.Body(**speed or {"gravity": 900}))
    world.step(60)
    return body


def solid_pixels(world, width, height):
    at = world.space.at_point
    return [
        "".join("#" if at(x + 0.5, y + 0.5, solid=True) else " " for x in range(width)) for y in range(height)
    ]


def test_scenario_23_a_lopsided_tile_collides_where_it_is_seen_in_every_orientation(make, world):
    make.png("lopsided.png", *LOPSIDED)
    shape = shaped(0, polygon([(0, 0), (4, 0), (4, 1), (1, 1), (1, 2), (2, 2), (2, 3), (0, 3)]))
    tilesets = [
        tag("tileset", '<image source="lopsided.png"/>', shape, firstgid=first, tilewidth=4, tileheight=4)
        for first in (1, 7)
    ]
    mirrored = objects(item(1, gid=7 | H, x=32, y=4, width=8, height=4))
    tiles = layer([1 | flip for flip in FLIPS])
    world.load_map(
        make.tmx(tiles, mirrored, tilesets="".join(tilesets), tilewidth=4, tileheight=4, width=10, height=1)
    )
    with pe.Game(world, size=(40, 4), headless=True) as game:
        game.screenshot(make.folder / "frame.png")
    editor = [  # as Tiled's own rasterizer draws it
        "RRRGGRRR        RRR  RRRG      GGGRRRRRR",
        "R      RRR    RRR R  R RR      R      RR",
        "RR    RRR      RR      RR R  R R    RRRR",
        "        RRRGGRRRG      GRRR  RRR        ",
    ]
    assert [row.replace(".", " ") for row in letters(make.folder / "frame.png")] == editor
    assert solid_pixels(world, 40, 4) == [row.replace("R", "#").replace("G", "#") for row in editor]


@pytest.mark.parametrize("flip", FLIPS)
def test_an_oversized_offset_tile_collides_where_it_is_seen(make, world, flip):
    make.png("tall.png", "RR", "R ", "R ", "  ", " R", " R")
    shapes = [
        item(1, x=x, y=y, width=w, height=h) for x, y, w, h in ((0, 0, 1, 3), (1, 0, 1, 1), (1, 4, 1, 2))
    ]
    inside = '<tileoffset x="1" y="-1"/><image source="tall.png"/>' + shaped(0, *shapes)
    tileset = tag("tileset", inside, firstgid=1, tilewidth=2, tileheight=6)
    turned = objects(item(1, gid=1 | flip & ~D, x=9, y=2, rotation=90))
    world.load_map(make.tmx(layer([0], [0], [0], [1 | flip]), turned, tilesets=tileset))
    with pe.Game(world, size=(18, 9), headless=True) as game:
        game.screenshot(make.folder / "frame.png")
    seen = [row.replace(".", " ").replace("R", "#") for row in letters(make.folder / "frame.png")]
    assert "".join(seen).count("#") == 12
    assert solid_pixels(world, 18, 9) == seen


def test_tiles_are_solid_by_their_shapes_or_a_property(load, world):
    tiles = shaped(1, item(1, y=8, width=16, height=8)) + tag("tile", properties(solid="true"), id=2)
    load(layer([1, 2, 3]), tiles=tiles)
    assert len(world) == 2
    assert [min(drop(world, x).transform.y, 99) for x in (8, 24, 40)] == [99, 7, -1]


def test_a_layer_or_its_group_may_be_wholly_solid_or_not_at_all(load, world):
    tiles = shaped(1, item(1, y=8, width=16, height=8))
    walls = tag("group", properties(solid=True), layer([1, 2, 0, 0], name="walls"))
    ghost, far = layer([0, 0, 2, 0], inside=properties(solid=False)), layer([0, 0, 0, 2], parallaxx=0.5)
    load(walls, ghost, far, tiles=tiles)
    assert [min(drop(world, x).transform.y, 99) for x in (8, 24, 40, 56)] == [-1, 7, 99, 99]


def test_the_game_may_name_the_only_solid_layers(load, world):
    load(
        layer([1, 0], name="walls"),
        layer([0, 1], name="coins", inside=properties(solid=True)),
        solid=["walls"],
    )
    assert [min(drop(world, x).transform.y, 99) for x in (8, 24)] == [-1, 99]


def test_a_one_way_tile_is_passed_from_below_and_stood_on(load, world):
    load(layer([1]), tiles=tag("tile", properties(one_way=True), id=0))
    body = drop(world, 8, 30, vy=-300, gravity=900)
    assert (body.transform.y, body[pe.Body].grounded) == (-1, True)


def test_shapes_that_are_not_solid_are_triggers(load, world):
    level = load(layer([1]), tiles=shaped(0, item(1, width=16, height=16), inside=properties(solid=False)))
    assert world.space.at_point(8, 8) == [level.layer("ground").entity]
    assert drop(world, 8).transform.y > 99


@pytest.mark.parametrize(("flip", "direction"), [(0, 1), (H, -1)])
def test_a_body_walks_up_a_slope_that_was_drawn_as_a_polygon(load, world, flip, direction):
    tiles = shaped(1, polygon([(0, 16), (16, 8), (16, 16)])) + shaped(
        2, polygon([(0, 8), (16, 0), (16, 16), (0, 16)])
    )
    load(layer([0, 2 | flip, 3 | flip, 1, 1][::direction], [1] * 5), tiles=tiles, solid=["ground"])
    body = world.spawn(pe.Transform(40 - 32 * direction, 15), pe.Collider(2, 2), pe.Body(gravity=900))
    for _ in range(60):
        body[pe.Body].vx = 60 * direction
        world.step()
        assert body[pe.Body].grounded
    assert body.transform.y == pytest.approx(-1)


def test_collision_follows_edits(load, world):
    ground = load(layer([1, 0]), tiles=shaped(0, item(1, width=16, height=4))).layer("ground")
    body = drop(world, 8)
    assert body.transform.y == -1
    ground[0, 0] = 0
    ground.fill(-1, 3, 3, 1, 1 | V)
    world.step(60)
    assert body.transform.y == 3 * 16 + 12 - 1


@pytest.mark.parametrize(
    ("thing", "top"),
    [
        (item(1, x=0, y=10, width=16, height=4), 10),
        (item(1, x=10, y=10, width=16, height=4, rotation=90), 10),
        (item(1, "<ellipse/>", x=0, y=10, width=16, height=16), 10),
        (polygon([(0, 20), (16, 4), (16, 20)]), 11),
        (polygon([(0, 5), (16, 5)], "polyline"), 5),
        (polygon([(0, 0), (16, 16), (32, 0)], "polyline"), 7),
    ],
)
def test_the_objects_of_a_solid_layer_stop_bodies(load, world, thing, top):
    load(objects(properties(solid=True), thing), objects(item(2, width=16, height=2)))
    assert drop(world, 8).transform.y == pytest.approx(top - 1, abs=1e-6)


def is_inside(points, x, y):
    edges = zip(points, points[1:] + points[:1], strict=True)
    return (
        sum(
            (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
            for a, b in edges
        )
        % 2
        == 1
    )


@settings(max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.floats(2, 8), min_size=3, max_size=9), st.floats(0, 6))
def test_any_polygon_is_solid_inside_and_nowhere_else(load, radii, start):
    angles = [start + math.tau * index / len(radii) for index in range(len(radii))]
    points = [(8 + r * math.cos(a), 8 + r * math.sin(a)) for r, a in zip(radii, angles, strict=True)]
    world = pe.World()
    load(layer([1]), tiles=shaped(0, polygon(points)), into=world)
    for x, y in [(x + 0.5, y + 0.5) for x in range(16) for y in range(16)]:
        around = {is_inside(points, x + u, y + v) for u in (-0.3, 0, 0.3) for v in (-0.3, 0, 0.3)}
        if len(around) == 1:
            assert bool(world.space.at_point(x, y)) == around.pop()


def test_the_names_of_solid_and_one_way_are_matched_as_arguments_are(load, world):
    load(layer([1, 0], inside=properties(Solid=True)), layer([0, 1], inside=properties(oneWay=True)))
    assert [drop(world, x).transform.y for x in (8, 24)] == [-1, -1]

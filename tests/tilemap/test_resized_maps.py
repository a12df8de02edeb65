"""A map that is resized between a save and a load, or a reload, stays under the player's feet."""

import random

import pytest
from mapmaker import item, layer, objects, properties

import pyengine as pe
from pyengine.tools.reload.levels import reload_level

SOLID = properties(solid=True)
ROOM = ["111111", "100001", "102001", "100031", "111111"]


@pe.prefab
def coin():
    return pe.Health()


def write(
    make, rows, left=0, top=0, right=0, bottom=0, *, paint=0, things=((4, 4), (8, 6)), step=(2, 2), **values
):
    """As Tiled's Resize Map leaves it."""
    width, height = len(rows[0]) + left + right, len(rows) + top + bottom

    def gid(column, row):
        return rows[row][column] if 0 <= row < len(rows) and 0 <= column < len(rows[0]) else paint

    cells = [[gid(column - left, row - top) for column in range(width)] for row in range(height)]
    items = [
        item(id, type="coin" if id % 2 else "", x=x + step[0] * left, y=y + step[1] * top)
        for id, (x, y) in enumerate(things, 1)
    ]
    return make.tmx(layer(*cells, inside=SOLID), objects(*items), width=width, height=height, **values)


def ground(world, points):
    tiles = world.one(pe.Level).layer("ground")
    return [(tiles[tiles.cell_at(point)], bool(world.space.at_point(point, solid=True))) for point in points]


@pytest.mark.parametrize("how", ["save", "reload"])
@pytest.mark.parametrize(
    ("change", "options"),
    [
        ((3, 0, 0, 0), {}),
        ((40, 2, 1, 1), {"things": ()}),
        ((0, 2, 0, 0), {"paint": 1}),
        ((-1, 0, 4, 0), {}),
        ((-1, 0, 1, 0), {}),
        ((0, 0, 3, 2), {"paint": 1}),
        ((2, 1, 0, 3), {"orientation": "isometric", "tilewidth": 4}),
        ((0, 0, 0, 3), {"orientation": "isometric", "tilewidth": 4}),
        ((1, 2, 0, 0), {"orientation": "staggered", "tilewidth": 4, "step": (4, 1)}),
    ],
)
def test_the_old_ground_and_the_games_edits_stay_where_they_were(make, world, reopen, how, change, options):
    level = world.load_map(write(make, ROOM, **options), [coin], x=10)
    tiles = level.layer("ground")
    tiles[2, 2], tiles[3, 1] = 0, 4
    flag = world.spawn(pe.Transform(1, 1), name="flag")
    flag.parent = tiles.entity
    points = [tiles.center_of(column, row) for column in range(1, 6) for row in range(5)]

    def state(world):
        things = [
            entity.world_transform[:2] for entity in (*world.one(pe.Level).entities[1:], world.find("flag"))
        ]
        return ground(world, points), things

    if world.query(pe.Health):
        world.find("coin").destroy()
    before = state(world)
    if how == "save":
        world = reopen(world, lambda: write(make, ROOM, *change, **options))
    else:
        write(make, ROOM, *change, **options)
        reload_level(level)
    assert state(world) == before
    assert world.one(pe.Level).layer("ground")[3 + change[0], 1 + change[1]] == 4


def test_a_large_map_is_recognised_although_it_was_repainted_too(make, world, reopen):
    dice = random.Random(1)
    rows = [[dice.randrange(3) for _ in range(100)] for _ in range(70)]
    world.load_map(write(make, rows, things=()))
    rows = [[gid if dice.randrange(10) else 3 for gid in row] for row in rows]
    later = reopen(world, lambda: write(make, rows, 7, 33, 5, 0, paint=2, things=()))
    assert tuple(later.one(pe.Level).bounds) == (-14, -66, 210, 140)


def test_the_objects_show_that_a_room_was_widened_leftwards(make, world, reopen):
    world.load_map(write(make, ROOM))
    wider = ["111111111", "100000001", "100000001", "100000001", "111111111"]
    later = reopen(world, lambda: write(make, wider, things=((10, 4), (14, 6))))
    assert tuple(later.one(pe.Level).bounds) == (-6, 0, 12, 10)


@pytest.mark.parametrize(
    ("rows", "things"),
    [
        (["111111111", "100000001", "102000001", "100030001", "111111111"], ()),
        (["111111111", "100000001", "100000001", "100000001", "111111111"], ()),
        (["111111111", "100000001", "102000001", "100030001", "111111111"], ((10, 4),)),
        (["343434343"] * 5, ((10, 4),)),
    ],
    ids=["a wall moved", "a wall moved and the room cleared", "the only object moved", "all repainted"],
)
def test_a_map_that_grew_rightwards_is_not_shifted(make, world, reopen, rows, things):
    world.load_map(write(make, ROOM, things=((4, 4),)[: len(things)]))
    later = reopen(world, lambda: write(make, rows, things=things))
    assert tuple(later.one(pe.Level).bounds) == (0, 0, 18, 10)

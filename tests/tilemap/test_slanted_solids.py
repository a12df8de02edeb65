"""Isometric, staggered and hexagonal maps collide where their cells are."""

import math
import random
from itertools import pairwise

import pytest
from mapmaker import item, layer, letters, objects, properties, tag

import pyengine as pe
from pyengine.tools.reload.levels import reload_level

SOLID = properties(solid=True)
ISOMETRIC = {"orientation": "isometric", "tilewidth": 32, "tileheight": 16}
HEXAGONS = {"orientation": "hexagonal", "tilewidth": 32, "tileheight": 27, "hexsidelength": 13}
GRIDS = {
    "isometric": ISOMETRIC,
    "staggered": ISOMETRIC | {"orientation": "staggered"},
    "staggered columns": ISOMETRIC | {"orientation": "staggered", "staggeraxis": "x", "staggerindex": "even"},
    "pointed hexagons": HEXAGONS | {"staggerindex": "even"},
    "flat hexagons": HEXAGONS | {"staggeraxis": "x"},
}
every_grid = pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)


@pytest.fixture
def write(make):
    make.png("t.png", *["R" * 64] * 48)

    def write(*inside, tiles="", **values):
        tileset = tag("tileset", '<image source="t.png"/>', tiles, firstgid=1, tilewidth=32, tileheight=48)
        return make.tmx(*inside, tilesets=tileset, **{"width": 6, "height": 6} | values)

    return write


def scattered(world, write, grid):
    """A solid layer with tiles here and there, some of them in other blocks and before its origin."""
    tiles = world.load_map(write(layer([0], inside=SOLID), **grid), x=7, y=-3).layer("ground")
    dice = random.Random(1)
    for _ in range(150):
        tiles[dice.randrange(-10, 40), dice.randrange(-10, 40)] = 1
    return tiles


def solid_cells(world, tiles):
    return {(c, r) for c in range(-1, 7) for r in range(-1, 7) if world.space.at_point(tiles.center_of(c, r))}


@every_grid
def test_a_solid_tile_fills_its_cell_and_no_other(world, write, grid):
    tiles, dice = scattered(world, write, grid), random.Random(2)
    for column, row, _ in tiles.cells():
        x, y = tiles.center_of(column, row)
        for _ in range(8):
            point = x + dice.uniform(-20, 20), y + dice.uniform(-16, 16)
            assert tiles.entity[pe.GridCollider].cell_at(point) == tiles.cell_at(point)
            assert bool(world.space.at_point(point)) == bool(tiles[tiles.cell_at(point)])
    assert world.space.in_area(-1e300, -1e300, 1e300, 1e300) == [tiles.entity]
    assert world.space.nearest(9000, 9000) == tiles.entity


@every_grid
def test_a_long_ray_stops_at_the_first_solid_cell(world, write, grid):
    tiles, dice, hits = scattered(world, write, grid), random.Random(3), 0
    for angle in [0, 90, 180, 270, *(dice.uniform(0, 360) for _ in range(20))]:
        start = pe.Vec2(tiles.center_of(15, 15)) + pe.Vec2(0.3, 0.2)
        tiles[15, 15], step = 0, pe.Vec2(1, 0).rotate(angle)
        hit = world.space.raycast(start, start + step * 700)
        clear = 700 if hit is None else math.ceil(hit.distance)
        assert not any(tiles[tiles.cell_at(start + step * at)] for at in range(clear))
        if hit is not None:
            assert tiles[tiles.cell_at(start + step * (hit.distance + 0.001))]
            hits += 1
    assert hits > 10


@every_grid
@pytest.mark.parametrize("shape", ["box", "circle"])
def test_a_body_cannot_leave_a_walled_room(world, write, grid, shape):
    rows = [[int(not (2 <= column < 7 and 2 <= row < 7)) for column in range(9)] for row in range(9)]
    tiles = world.load_map(write(layer(*rows, inside=SOLID), **grid, width=9, height=9)).layer("ground")
    hero = world.spawn(
        pe.Transform(*tiles.center_of(4, 4)), pe.Collider(6, 6, shape=shape), pe.Body(max_slope=0)
    )
    dice, seen = random.Random(4), set()
    for _ in range(40):
        velocity = pe.Vec2(dice.choice((100, 5000)), 0).rotate(dice.randrange(24) * 15)
        for _ in range(8):
            hero[pe.Body].velocity = velocity
            world.step()
            seen.add(cell := tiles.cell_at(hero.transform.position))
            assert 2 <= min(cell) <= max(cell) < 7
            assert tiles.entity[pe.GridCollider].cells_under(hero) == []
    assert len(seen) > 5


@pytest.mark.parametrize("shape", ["box", "circle"])
@pytest.mark.parametrize("wall", ["row", "column"])
@pytest.mark.parametrize("side", [1, -1])
def test_a_body_slides_along_an_isometric_wall_without_catching(world, write, wall, side, shape):
    tiles = world.load_map(write(layer([0], inside=SOLID), **ISOMETRIC)).layer("ground")
    tiles.fill(*((-30, 0, 60, 1) if wall == "row" else (0, -30, 1, 60)), 1)
    start = pe.Vec2(tiles.center_of(0, 0)) + pe.Vec2(0, 20 * side)
    hero = world.spawn(pe.Transform(*start), pe.Collider(6, 6, shape=shape), pe.Body(max_slope=0))
    xs = []
    for _ in range(120):
        hero[pe.Body].velocity = 0, -120 * side
        world.step()
        xs.append(hero.transform.x)
    steps = [abs(after - before) for before, after in pairwise(xs[20:])]
    assert steps == pytest.approx([0.8] * 99, abs=0.01)


@every_grid
def test_a_rigid_body_rests_on_the_cells(world, write, grid):
    pytest.importorskip("pymunk")
    tiles = world.load_map(write(layer(*[[1] * 6] * 6, inside=SOLID), **grid)).layer("ground")
    tiles[3, 3] = 0
    ball = world.spawn(pe.Transform(*tiles.center_of(3, 3)), pe.RigidBody(4, 4, shape="circle"))
    world.step(90)
    assert tiles.cell_at(ball.transform.position) == (3, 3)
    assert ball.transform.y > tiles.center_of(3, 3)[1] + 3


@every_grid
def test_collision_follows_edits_snapshots_saves_patches_and_reloads(world, write, reopen, grid):
    level = world.load_map(write(layer([1, 0], [0, 1], inside=SOLID), **grid))
    tiles, snapshot = level.layer("ground"), world.snapshot()
    tiles[0, 0], tiles[-1, 5] = 0, 1
    assert solid_cells(world, tiles) == {(1, 1), (-1, 5)}
    same = reopen(world)
    assert same.digest() == world.digest()
    assert solid_cells(same, tiles) == {(1, 1), (-1, 5)}
    patched = reopen(world, lambda: write(layer([1, 1], [0, 0], inside=SOLID), **grid))
    assert solid_cells(patched, tiles) == {(1, 0), (-1, 5)}
    world.restore(snapshot)
    assert solid_cells(world, tiles) == {(0, 0), (1, 1)}
    reload_level(level)
    assert solid_cells(world, tiles) == {(0, 0), (1, 0)}


@pytest.mark.parametrize(("old", "new"), [({}, {"orientation": "isometric"}), (HEXAGONS, {})])
def test_a_patch_may_change_the_orientation(world, write, reopen, old, new):
    size, cells = {"tilewidth": 32, "tileheight": 48}, layer([0, 0], [0, 1], inside=SOLID)
    level = world.load_map(write(cells, **old | size))
    patched = reopen(world, lambda: write(cells, **new | size))
    assert solid_cells(patched, patched.one(pe.Level).layer("ground")) == {(1, 1)}
    reload_level(level)
    assert solid_cells(world, level.layer("ground")) == {(1, 1)}


def test_isometric_objects_lie_on_the_ground(world, write):
    wall = item(1, x=16, y=32, width=32, height=16)
    pond = item(2, "<ellipse/>", x=64, y=64, width=16, height=16)
    tree = item(3, gid=1, x=16, y=96, width=32, height=48)
    tiles = world.load_map(write(layer([0]), objects(SOLID, wall, pond, tree), **ISOMETRIC)).layer("ground")
    assert solid_cells(world, tiles) == {(1, 2), (2, 2), (4, 4), (0, 5)}
    x, y = tiles.center_of(4, 4)
    assert world.space.raycast(x + 30, y, x, y).x == pytest.approx(x + 8 * math.sqrt(2))
    assert world.space.raycast(x, y + 30, x, y).y == pytest.approx(y + 4 * math.sqrt(2))


@pytest.mark.parametrize(
    "tiles",
    [
        '<grid orientation="isometric" width="32" height="16"/>'
        + tag("tile", tag("objectgroup", item(1, x=0, y=0, width=16, height=16)), id=0),
        tag("tile", tag("objectgroup", item(1, tag("polygon", points="0,40 16,32 32,40 16,48"))), id=0),
    ],
    ids=["along an isometric tileset's axes", "in the tile's pixels"],
)
def test_a_tiles_shapes_lie_where_they_were_drawn(world, write, tiles):
    ground = world.load_map(write(layer([0, 0], [0, 1]), tiles=tiles, **ISOMETRIC)).layer("ground")
    x, y = ground.center_of(1, 1)
    for point in [(x + u + 0.3, y + v + 0.3) for u in range(-20, 20, 2) for v in range(-40, 12)]:
        assert bool(world.space.at_point(point)) == (ground.cell_at(point) == (1, 1))


@pytest.mark.parametrize(
    ("axis", "size", "side", "second", "bounds"),
    [
        ("y", (30, 35), 17, (60, 43.5), (75, 61)),
        ("y", (31, 34), 17, (60, 41.5), (75, 58)),
        ("x", (35, 30), 17, (43.5, 60), (61, 75)),
        ("x", (35, 31), 0, (34, 60), (51, 75)),
    ],
)
def test_hexagons_of_odd_sizes_are_rounded_as_in_tiled(make, world, axis, size, side, second, bounds):
    grid = {"tilewidth": size[0], "tileheight": size[1], "hexsidelength": side, "staggeraxis": axis}
    level = world.load_map(make.tmx(layer([0]), orientation="hexagonal", **grid))
    assert level.layer("ground").center_of(1, 1) == second
    assert tuple(level.bounds) == (0, 0, *bounds)


def test_odd_hexagonal_rows_are_drawn_where_they_lie(make, world):
    grid = {"tilewidth": 2, "tileheight": 5, "hexsidelength": 3, "width": 1, "height": 3}
    world.load_map(make.tmx(layer([1], [2], [3]), orientation="hexagonal", **grid))
    with pe.Game(world, size=(3, 13), headless=True) as game:
        game.screenshot(make.folder / "frame.png")
    assert letters(make.folder / "frame.png")[::4] == ["...", "RR.", ".GG", "BB."]

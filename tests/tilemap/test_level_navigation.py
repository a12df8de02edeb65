"""`NavGrid.from_level` covers a map of any orientation, and follows its tiles and objects."""

import pytest
from mapmaker import item, layer, objects, properties, tag
from test_slanted_solids import GRIDS

import pyengine as pe
from pyengine.tools.reload.levels import reload_level

SOLID = properties(solid=True)
SQUARE = {"tilewidth": 32, "tileheight": 32}


@pytest.fixture
def load(make, world):
    make.png("t.png", *["R" * 64] * 32)

    def load(*inside, tiles="", **values):
        tileset = tag("tileset", '<image source="t.png"/>', tiles, firstgid=1, tilewidth=32, tileheight=32)
        ground = layer(*[[0] * values.get("width", 9)] * 12, inside=SOLID)
        file = make.tmx(ground, *inside, tilesets=tileset, **{"width": 9, "height": 12} | values)
        return world.load_map(file, x=70, y=-30)

    return load


@pytest.mark.parametrize("across", [True, False])
@pytest.mark.parametrize("shape", [SQUARE, *GRIDS.values()], ids=["square", *GRIDS])
def test_a_wall_across_a_map_divides_it_until_tiles_are_removed(world, load, reopen, shape, across):
    level = load(**shape)
    grid, ground = pe.NavGrid.from_level(level), level.layer("ground")
    start, goal = ground.center_of(0, 0), ground.center_of(8, 11)
    assert grid.path(start, goal) and all(
        grid.is_open(ground.center_of(c, r)) for c in range(9) for r in range(12)
    )
    ground.fill(*((0, 5, 9, 2) if across else (4, 0, 2, 12)), 1)
    assert grid.path(start, goal) is None
    if shape.get("orientation") == "staggered":  # its tiles meet at their corners along a row or a column
        ground.fill(*((3, 5, 2, 2) if across else (4, 7, 2, 2)), 0)
    else:
        ground.fill(*((6, 5, 1, 2) if across else (4, 8, 2, 1)), 0)
    world.spawn(pe.Transform(*start), pe.Body(), pe.Collider(4, 4), pe.NavAgent(300, target=goal))
    world.step(20)
    later = reopen(world)
    world.step(150), later.step(150)
    assert later.digest() == world.digest() and world.one(pe.NavAgent).transform.position == goal


def test_square_tiles_are_its_cells_and_it_goes_with_the_level(world, load):
    level = load(objects(item(1, SOLID, x=64, y=32, width=64, height=32)), **SQUARE)
    grid = pe.NavGrid.from_level(level)
    assert grid.size == (9, 12) and grid.center_of(3, 4) == level.layer("ground").center_of(3, 4)
    assert [grid.is_open(grid.center_of(column, 1)) for column in range(1, 5)] == [True, False, False, True]
    assert pe.NavGrid.from_level(level, 8, 16).size == (36, 24)
    level.destroy()
    assert not world.query(pe.NavGrid)


def test_partial_tiles_get_finer_cells_so_that_the_gaps_between_them_stay_open(load):
    post = tag("tile", objects(item(1, x=0, y=0, width=12, height=32)), id=1)
    level = load(layer(*[[0] * 9] * 5, [2] * 9, *[[0] * 9] * 6, name="fence"), tiles=post, **SQUARE)
    grid, ground = pe.NavGrid.from_level(level), level.layer("ground")
    ends = ground.center_of(0, 0), ground.center_of(8, 11)
    assert grid.cell_width == 8 and grid.path(*ends, radius=8) and grid.path(*ends, radius=11) is None


def test_it_grows_with_the_map_and_keeps_its_cells(make, world, reopen):
    def write(columns):
        return make.tmx(layer([0] * columns, [0] * columns, inside=SOLID), width=columns)

    level = world.load_map(write(3))
    grid = pe.NavGrid.from_level(level)
    grid[1, 0] = 5
    assert grid.path((1, 1), (11, 1)) is None
    patched = reopen(world, lambda: write(6)).one(pe.NavGrid)
    reload_level(level)
    for each in (patched, grid):
        assert each.path((1, 1), (11, 1))[1] == (1, 3) and (each.size, each[1, 0]) == ((6, 2), 5)


def test_too_fine_a_grid_is_refused(load):
    with pytest.raises(pe.LimitError, match="larger cells"):
        pe.NavGrid.from_level(load(**SQUARE), 0.02)

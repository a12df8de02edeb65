"""A `GridCollider`: one entity for any number of tiles."""

from array import array

import pytest

import pyengine as pe

ROCK, LEDGE, SPIKES = 1, 2, 1 << 31
SHAPES = {
    ROCK: pe.CellShape(0, 0, 16, 16),
    LEDGE: pe.CellShape(0, 0, 16, 4, one_way=True),
    SPIKES: [pe.CellShape(0, 8, 1, 16, solid=False), pe.CellShape(15, 8, 16, 16, solid=False)],
}


class Log(pe.Component):
    messages: list[object] = []

    @pe.on(pe.Hit)
    @pe.on(pe.Landed)
    @pe.on(pe.Touch)
    @pe.on(pe.Untouch)
    def note(self, message):
        self.messages.append(message)


def level(world, rows=(), x=0.0, y=0.0):
    return world.spawn(pe.Transform(x, y), pe.GridCollider(16, 16, SHAPES, rows))[pe.GridCollider]


def mover(world, x, y, size=10.0, **body):
    return world.spawn(pe.Transform(x, y), pe.Collider(size, size), pe.Body(**body), Log())


def position(entity):
    return entity.transform.x, entity.transform.y


@pytest.mark.parametrize("speed", [7.3, -59.9, 333.3, -960.0, 2417.0])
@pytest.mark.parametrize("tile", [16.0, 10.1])
def test_walking_over_300_cells_never_snags(speed, tile):
    world = pe.World()
    cells = pe.GridCollider(tile, tile, {1: pe.CellShape(0, 0, tile, tile)}, [[1] * 300] * 2)
    floor = world.spawn(pe.Transform(-0.7, 0.3), cells)
    start = tile if speed > 0 else 299 * tile
    walker = mover(world, start, 0.3 - tile / 2, tile, vx=speed, gravity=900)
    ticks = min(400, int(297 * tile / abs(speed) * 60))
    world.step(ticks)
    assert walker.transform.x == pytest.approx(start + speed * ticks / 60)
    assert walker[Log].messages == [pe.Hit(floor, 0, -1), pe.Landed(floor)]


@pytest.mark.parametrize(("push", "fall"), [(120, 120), (120, 960), (77.7, 31.3), (960, -120)])
def test_sliding_along_a_wall_of_cells_finds_no_ledge(push, fall):
    world = pe.World()
    level(world, [[ROCK]] * 400, 8, -3200)
    slider = mover(world, 0, 0, 16, vy=fall)
    for _ in range(120):
        slider[pe.Body].vx = push
        world.step()
    assert position(slider) == (0, pytest.approx(fall * 2))
    assert {hit.normal_y for hit in slider[Log].messages} == {0}


def test_a_fast_bullet_touches_a_thin_trigger_cell_and_stops_at_rock():
    for offset in range(100):
        world = pe.World()
        grid = level(world, [[0] * 15 + [SPIKES, 0, 0, ROCK]])
        grid.define(SPIKES, pe.CellShape(0, 0, 1, 16, solid=False))
        bullet = mover(world, offset * 1.01, 12, 2, vx=6000)
        world.step(10)
        assert sorted(type(message).__name__ for message in bullet[Log].messages) == [
            "Hit",
            "Touch",
            "Untouch",
        ]
        assert bullet.transform.x == 287


def test_a_one_way_cell_is_jumped_through_and_stood_on():
    world = pe.World()
    level(world, [[LEDGE]])
    jumper = mover(world, 8, 30, vy=-330, gravity=900)
    world.step(90)
    assert position(jumper) == (8, -5) and jumper[pe.Body].grounded


def test_edits_take_effect_at_once_and_anywhere():
    world = pe.World()
    grid = level(world, [[ROCK]])
    box = mover(world, 8, -5, gravity=900)
    world.step(5)
    grid[0, 0], grid[0, 3], grid[-(10**9), 10**9] = 0, ROCK, ROCK
    assert (grid[0, 0], grid[0, 3], grid[77, -5]) == (0, ROCK, 0)
    assert world.space.at_point(8, 8) == []
    assert world.space.at_point(8 - 16e9, 8 + 16e9) == [grid.entity]
    assert world.space.nearest(-1e12, 1e12) == grid.entity
    world.step(60)
    assert position(box) == (8, 43)
    grid.define(ROCK, [])
    world.step()
    assert not box[pe.Body].grounded


def test_a_million_cells_are_one_entity_that_rays_and_bodies_cross():
    world = pe.World()
    grid = level(world)
    grid.paste(0, 0, 1000, array("I", [ROCK]) * 1_000_000)
    for step in range(998):
        grid.paste(step, step, 2, [0] * 4)
    hit = world.space.raycast(8, 8, 20_000, 20_000)
    bullet = mover(world, 8, 8, 2, vx=1e7, vy=1e7)
    world.step()
    assert (hit.x, hit.y) == pytest.approx((15984, 15984))
    assert position(bullet) == (15983, 15983) and len(world) == 2


def test_pairs_and_cells_under_see_only_the_shapes_of_cells():
    world = pe.World()
    between = world.spawn(pe.Transform(124, 12), pe.Collider(10, 10))
    grid = level(world, [[0, SPIKES, SPIKES]], x=100)
    level(world, [[ROCK]], x=132, y=100)
    level(world, [[ROCK]], x=132, y=100)
    on_both = world.spawn(pe.Transform(132, 12), pe.Collider(4, 4))
    assert world.space.pairs() == [(grid.entity, on_both)]
    assert (grid.cells_under(between), grid.cells_under(on_both)) == ([], [(1, 0), (2, 0)])
    assert grid.cell_at(99, 17) == (-1, 1)


def test_a_shape_may_overhang_its_cell():
    world = pe.World()
    grid = level(world, [[7]])
    grid.define(7, pe.CellShape(-40, -64, 16, 16))
    box = mover(world, -38, -200, gravity=900)
    world.step(90)
    assert position(box) == (-38, -69)


def test_a_grid_with_a_body_carries_its_riders():
    world = pe.World()
    ship = level(world, [[ROCK, 0, ROCK], [ROCK] * 3]).entity
    rider = mover(world, 21, 11, gravity=900)
    world.step()
    ship.add(pe.Body(-300, 123.4))
    world.step(120)
    assert position(rider) == pytest.approx((ship.transform.x + 21, ship.transform.y + 11))
    assert ship.transform.x == pytest.approx(-600) and len(rider[Log].messages) == 2


def test_copies_of_a_grid_are_edited_apart():
    world = pe.World()
    first, second = world.spawn_many(2, pe.GridCollider(16, 16, SHAPES, [[ROCK]]))
    first[pe.GridCollider][0, 0] = 0
    assert world.space.at_point(8, 8) == [second]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda grid: pe.GridCollider(0, 16), "finite sizes above 0"),
        (lambda grid: pe.GridCollider(16, 16, [[1]]), "give a dict"),
        (lambda grid: pe.GridCollider(16, 16, {}, ["##"]), "whole numbers"),
        (lambda grid: pe.CellShape(4, 0, 0, 4), "finite left, top, right and bottom"),
        (lambda grid: pe.CellShape(0, 0, 4, 4, shape="risng"), "did you mean 'rising'"),
        (lambda grid: grid.define(0, []), "always empty"),
        (lambda grid: grid.define(1, (0, 0, 4, 4)), "give it a pe.CellShape"),
        (lambda grid: grid.define(1, pe.CellShape(0, 0, 1e9, 4)), "Collider of its own"),
        (lambda grid: grid.paste(0, 0, 2, [0, 0, 0]), "whole rows"),
        (lambda grid: grid.paste(0, 0, 2, [0, -1]), "out of range"),
        (lambda grid: grid[0.5, 0], "a column and a row"),
        (lambda grid: grid[1 << 40, 0], "too far out"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(mistake, words):
    world = pe.World()
    grid = level(world, [[ROCK]])
    with pytest.raises(pe.EngineError, match=words):
        mistake(grid)
    assert world.space.at_point(8, 8) == [grid.entity]

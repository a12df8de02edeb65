"""A grid with `solids=True` has a wall wherever a solid collider overlaps a cell, at every moment."""

import math
from itertools import product
from random import Random

import pytest

import pyengine as pe

SHAPES = ("box", "circle", "rising", "falling", "ceiling_rising", "ceiling_falling")
TILES = {
    1: pe.CellShape(0, 0, 16, 16),
    2: pe.CellShape(0, 0, 16, 16, shape="rising"),
    3: [pe.CellShape(0, 9, 16, 16), pe.CellShape(-20, -20, -14, -14, shape="circle")],
    4: pe.CellShape(0, 0, 16, 16, solid=False),
}


@pytest.fixture
def world():
    return pe.World()


def following(world, cell=16, size=(10, 10), **options):
    return world.spawn(pe.NavGrid(cell, cell, size=size, solids=True, **options))[pe.NavGrid]


def test_it_agrees_with_the_space_through_every_kind_of_change(world):
    dice, grid = Random(1), following(world, 12, (50, 36))
    tiles = world.spawn(pe.Transform(-300, 0), pe.GridCollider(16, 16, TILES))[pe.GridCollider]
    rocks, start = [], world.snapshot()

    def build():
        for _ in range(40):
            tiles[dice.randrange(15, 60), dice.randrange(30)] = dice.randrange(5)

    def add():
        collider = pe.Collider(dice.randint(1, 90), dice.randint(1, 90), True, shape=dice.choice(SHAPES))
        rocks.append(world.spawn(pe.Transform(dice.uniform(0, 600), dice.uniform(0, 430)), collider))

    changes = [
        *(build, add, add, add, build),
        lambda: setattr(rocks[0].transform, "x", 390),
        lambda: rocks[1].destroy(),
        lambda: setattr(rocks[2][pe.Collider], "enabled", False),
        lambda: setattr(tiles.transform, "y", 5),
        lambda: tiles.define(1, pe.CellShape(2, 2, 4, 4)),
        lambda: setattr(grid.transform, "x", -31),
        lambda: tiles.paste(32, 0, 32, [0] * 1024),
        lambda: world.restore(start),
    ]
    for change in changes:
        change()
        for x, y in (grid.center_of(*cell) for cell in product(range(50), range(36))):
            solids = world.space.in_area(x - 5.999, y - 5.999, x + 5.999, y + 5.999, solid=True)
            assert grid.is_open(x, y) == (not solids)


def test_only_still_solids_on_its_layers_are_walls(world):
    grid = following(world, mask=3)
    thing = world.spawn(pe.Transform(24, 24), collider := pe.Collider(16, 16))
    assert grid.is_open(24, 24)
    collider.solid = True
    assert not grid.is_open(24, 24) and grid.is_open(8, 24) and grid[1, 1] == 0
    for mover in (pe.Body, pe.NavAgent):
        thing.add(mover())
        assert grid.is_open(24, 24)
        thing.remove(mover)
        assert not grid.is_open(24, 24)
    collider.layer = 4
    assert grid.is_open(24, 24)
    grid.mask = 4
    assert not grid.is_open(24, 24)
    grid.solids = False
    assert grid.is_open(24, 24)


def test_it_follows_a_parent_and_is_not_misled_by_a_solid_with_no_position(world):
    grid, cart = following(world), world.spawn()
    lost = world.spawn(pe.Transform(math.nan, 8), pe.Collider(16, 16, solid=True))
    world.spawn(pe.GridCollider(16, 16, TILES, [[1]]), parent=cart)
    assert not grid.is_open(8, 8)
    lost.transform.x = 88
    assert not grid.is_open(88, 8)
    cart.transform.x = 16
    assert grid.is_open(8, 8) and not grid.is_open(24, 8)
    cart.children[0].parent = world.spawn(pe.Transform(48, 0))
    x = next(iter(world.query(pe.GridCollider))).entity.world_transform.x
    assert [grid.is_open(at + 8, 8) for at in (0, 16, 48, 64)] == [at != x for at in (0, 16, 48, 64)]


@pytest.mark.parametrize(("x", "width"), [(80, 0), (85, 0), (88, 2)])
def test_a_thin_fence_divides_and_the_ground_beside_it_can_be_reached(world, x, width):
    grid = following(world)
    world.spawn(pe.Transform(x, 80), pe.Collider(width, 160, solid=True))
    left, right = (x - 2, 40), (x + 2, 40)
    assert grid.path(left, right) is None and grid.path((8, 8), right) is None
    assert grid.path((8, 8), left)[-1] == left and grid.path(right, (150, 150))[0] == right


def test_an_agent_reaches_a_target_that_stands_against_a_slope(world):
    grid = following(world)
    world.spawn(pe.Transform(80, 80), pe.Collider(96, 96, solid=True, shape="rising"))
    assert not grid.is_open(68, 84) and grid.path((8, 8), (76, 92)) is None
    prey = world.spawn(pe.Transform(68, 84))
    agent = pe.NavAgent(200, target=prey)
    world.spawn(pe.Transform(150, 150), pe.Body(), pe.Collider(6, 6, shape="circle"), agent)
    world.step(120)
    assert agent.arrived and agent.transform.position == (68, 84)

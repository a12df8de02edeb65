"""`NavGrid.path` gives the cheapest way, and refuses what it cannot use."""

import copy
import itertools
import math
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from mazes import along, dijkstra, eroded, free_cells, in_wall, length, noise, sketch, step_cost

import pyengine as pe


def spawn(rows, width=10, height=10, x=0, y=0, **options):
    return pe.World().spawn(pe.Transform(x, y), pe.NavGrid(width, height, rows=rows, **options))[pe.NavGrid]


@pytest.mark.parametrize("seed", range(24))
def test_a_path_costs_what_dijkstra_says(seed):
    dice = Random(seed)
    size, costs = dice.choice([(16, 16), (32, 12), (1, 2.5)]), {2: 3.0, 3: 0.4, 70_000: 40.0}
    rows = noise(
        dice, dice.randint(2, 45), dice.randint(2, 45), 0.1 * (seed % 5), [0, *costs][: 1 + seed % 4]
    )
    rows[0][0] = 0
    grid = spawn(rows, *size, x=-70, y=13, costs=costs)
    start = dice.choice(free_cells(rows))
    best = dijkstra(rows, start, size, costs)
    for goal in dice.choices(free_cells(rows), k=25):
        path = grid.path(grid.center_of(*start), grid.center_of(*goal), smooth=False)
        assert (path is None) == (goal not in best)
        if path is not None:
            cells = [grid.cell_at(point) for point in path]
            assert path == [grid.center_of(*cell) for cell in cells] and (cells[0], cells[-1]) == (
                start,
                goal,
            )
            assert all(max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1 for a, b in pairwise(cells))
            cost = sum(step_cost(rows, a, b, size, costs) for a, b in pairwise(cells))
            assert cost == pytest.approx(best[goal], rel=1e-8)


@pytest.mark.parametrize(("radius", "span"), [(0, 1), (3, 1), (5, 1), (7, 2), (10, 2), (14, 3)])
def test_a_walker_of_any_radius_keeps_out_of_walls_and_takes_every_gap_that_fits(radius, span):
    dice = Random(radius)
    rows = noise(dice, 36, 34, 0.28 / span**2)
    grid, room, found = spawn(rows), eroded(rows, span), 0
    for first in dice.sample(free_cells(room), 2):
        best = dijkstra(room, first, (10, 10))
        for last in dice.sample(free_cells(room), 10):
            start, goal = ([10 * at + 5 * span for at in node] for node in (first, last))
            rough, smooth = (grid.path(start, goal, smooth, radius=radius) for smooth in (False, True))
            assert (rough is None) == (smooth is None) == (last not in best)
            if rough is not None:
                found += 1
                assert length(smooth) - 1e-9 <= length(rough) == pytest.approx(best[last])
                assert (smooth[0], smooth[-1]) == (start, goal)
                assert not any(in_wall(rows, point, 10, radius) for point in along(smooth, 1))
    assert found >= 5


def test_smoothing_keeps_only_the_turns():
    grid = spawn(sketch("........ ........ ...#.... ...#.... ...#...."))
    assert grid.path((0, 0), (79, 13)) == [(0, 0), (79, 13)]
    assert grid.path((5, 45), (75, 45), smooth=True)[1:-1] in ([(25, 15), (45, 15)], [(35, 15), (45, 15)])


def test_no_line_slips_between_two_corners():
    grid = spawn(sketch(".# #."))
    assert grid.path((5, 5), (15, 15)) is None
    grid[1, 0] = 0
    assert grid.path((5, 5), (15, 15)) == [(5, 5), (15, 5), (15, 15)]


def test_smoothing_takes_no_short_cut_through_mud():
    rows = sketch("........ .222222. .222222. .222222.")
    grid = spawn(rows, costs={2: 9})
    assert not any(rows[int(y // 10)][int(x // 10)] for x, y in along(grid.path((5, 35), (75, 35)), 1))
    grid.costs = {2: 1}
    assert grid.path((5, 35), (75, 35)) == [(5, 35), (75, 35)]
    grid.costs = {2: math.inf}
    assert not grid.is_open(15, 15) and grid.costs == {2: math.inf}


def test_a_path_begins_and_ends_at_the_very_points():
    grid = spawn([[0, 0, 0]])
    assert grid.path((1, 2), pe.Vec2(28, 9), smooth=False) == [(1, 2), (5, 5), (15, 5), (25, 5), (28, 9)]
    assert grid.path((1, 2), (3, 4)) == [(1, 2), (3, 4)]
    assert grid.path((1, 2), (1, 2)) == grid.path((1, 2), (1, 2), smooth=False) == [(1, 2)]


@pytest.mark.parametrize("point", [(15, 5), (-0.1, 5), (30, 5), (5, 20), (1e300, -1e300)])
def test_there_is_no_path_to_or_from_a_wall_or_the_outside(point):
    grid = spawn(sketch(".#. ..."))
    assert grid.path((5, 5), point) is None and grid.path(point, (5, 5)) is None


def test_a_goal_beside_a_wall_can_be_reached_but_not_one_in_a_narrow_passage():
    grid = spawn(sketch("...### ...... ...###"))
    assert grid.path((15, 15), (1, 1), radius=9)[-1] == (1, 1)
    assert grid.path((15, 15), (45, 15), radius=9) is None
    assert grid.path((15, 15), (15, 15), radius=1e300) is None


def test_paths_follow_edits_moves_and_restores():
    grid = spawn(None, size=(80, 40))
    ends, world = ((5, 5), (795, 5)), grid.world
    before = world.snapshot()
    grid.fill(40, 0, 1, 40, 7)
    assert grid[40, 39] == 7 and grid.path(*ends) is None and grid.path(*ends) is None
    grid[40, 39] = 0
    assert length(grid.path(*ends)) > 1000 and grid.path(*ends, radius=6) is None
    world.restore(before)
    assert grid.path(*ends) == grid.path(*ends, radius=6) == list(ends)
    grid.transform.x, grid.cell_height = 10, 20
    assert grid.path(*ends) is None and grid.is_open(805, 795)


def test_a_copy_is_a_grid_of_its_own():
    grid = pe.NavGrid(10, 10, [[0, 0, 0]])
    assert grid.path((5, 5), (25, 5))
    other, twin = copy.deepcopy(grid), pe.World().spawn_many(1, grid)[0][pe.NavGrid]
    grid[1, 0] = 1
    assert grid.path((5, 5), (25, 5)) is None and other.path((5, 5), (25, 5)) and twin.path((5, 5), (25, 5))


@pytest.mark.parametrize(
    "rows",
    [
        np.array([[False, True], [False, False]]),
        np.array([[0, 9], [0, 0]], dtype=np.uint8),
        [b"\0\1", b"\0\0"],
        (iter(row) for row in [(False, True), (0, 0)]),
    ],
)
def test_rows_may_be_any_iterables(rows):
    assert spawn(rows).path((5, 5), (15, 15)) == [(5, 5), (5, 15), (15, 15)]


@pytest.mark.parametrize(
    "options",
    [
        {"size": (4097, 4096)},
        {"size": (10**30, 1)},
        {"rows": [[0] * 10_000] * 10_000},
        {"rows": [range(10**12)]},
        {"rows": [itertools.repeat(0)]},
        {"rows": itertools.repeat([0])},
        {"size": (2, 2), "costs": {cell: cell for cell in range(1, 300)}},
        {"size": (2, 2), "costs": {2: 0}},
        {"size": (2, 2), "costs": {2: math.nan}},
    ],
)
def test_a_grid_past_a_limit_is_refused(options):
    with pytest.raises(pe.LimitError):
        pe.NavGrid(8, 8, **options)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda grid: pe.NavGrid(8, 8), "either rows"),
        (lambda grid: pe.NavGrid(0, 8, [[0]]), "cells are 0.0 by 8.0"),
        (lambda grid: pe.NavGrid(8, 8, []), "empty"),
        (lambda grid: pe.NavGrid(8, 8, ["..#"]), "row 0 is '..#'"),
        (lambda grid: pe.NavGrid(8, 8, [[0, 0], [0]]), "row 1 has 1 cells"),
        (lambda grid: pe.NavGrid(8, 8, [[0.5]]), "whole numbers"),
        (lambda grid: pe.NavGrid(8, 8, [[-1]]), "out of range"),
        (lambda grid: pe.NavGrid(8, 8, [[0]], solids=True).path((0, 0), (1, 1)), "spawn it first"),
        (lambda grid: grid[2, 0], "not within"),
        (lambda grid: grid.fill(1, 0, 10**12, 1, 1), "not within"),
        (lambda grid: grid.path(1, 2), "start: 1 is not a point"),
        (lambda grid: grid.path((0, 0), (math.nan, 0)), "finite"),
        (lambda grid: grid.path((0, 0), (1, 1), radius=-1), "radius"),
        (lambda grid: setattr(grid, "cell_width", math.nan) or grid.is_open(0, 0), "cells are nan"),
        (lambda grid: setattr(grid.transform, "x", math.inf) or grid.is_open(0, 0), "move it back"),
    ],
)
def test_a_mistake_is_named(call, words):
    with pytest.raises(pe.EngineError, match=words):
        call(spawn([[0, 0]]))

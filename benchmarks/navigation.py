"""Find the shortest path across a 512 x 512 cave, in eight directions and cutting no corner."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import tcod.path
from pathfinding.core.diagonal_movement import DiagonalMovement
from pathfinding.core.grid import Grid
from pathfinding.finder.a_star import AStarFinder

import pyengine as pe
from benchmarks.contest import Contender, Target, race

SIDE = 512
STRAIGHT, DIAGONAL = 5741, 8119  # tcod's costs are whole numbers, and this ratio is within 2e-8 of sqrt(2)
Cell = tuple[int, int]


def cave() -> Any:
    """Walls by [row, column], grown from noise by the usual cellular automaton."""
    walls = np.random.default_rng(1).random((SIDE, SIDE)) < 0.45
    for _ in range(4):
        padded = np.pad(walls, 1, constant_values=True).astype(int)
        walls = sum(padded[y : y + SIDE, x : x + SIDE] for y in range(3) for x in range(3)) >= 5
    return walls


def far_ends(walls: Any) -> tuple[Cell, Cell]:
    """The cells of the main cavern that are nearest to the top left and the bottom right."""
    free = [(int(x), int(y)) for y, x in np.argwhere(~walls)]
    x, y = min(free, key=lambda cell: math.dist(cell, (SIDE / 2, SIDE / 2)))
    distances = tcod.path.maxarray(walls.shape)
    distances[y, x] = 0
    tcod.path.dijkstra2d(distances, (~walls).astype(np.int8), 1, None, out=distances)
    joined = [(x, y) for x, y in free if distances[y, x] < SIDE * SIDE]
    return min(joined, key=sum), max(joined, key=sum)


def cost(points: Sequence[Any]) -> float:
    return round(sum(math.dist(a, b) for a, b in pairwise(points)), 6)


def with_pyengine(walls: Any, start: Cell, goal: Cell) -> Contender:
    grid = pe.World().spawn(pe.NavGrid(1, 1, rows=walls))[pe.NavGrid]
    ends, path = (grid.center_of(*start), grid.center_of(*goal)), []

    def run() -> None:  # path() remembers nothing of earlier searches
        path[:] = grid.path(*ends, smooth=False) or ()

    return Contender(run, lambda: cost(path))


def with_tcod(walls: Any, start: Cell, goal: Cell) -> Contender:
    """Its A* on a graph whose diagonal edges need both cells beside them free."""
    free, graph, path = (~walls).astype(np.int8), tcod.path.CustomGraph(walls.shape), []
    for y, x in ((0, 1), (0, -1), (1, 0), (-1, 0)):
        graph.add_edge((y, x), STRAIGHT, cost=free)
    for y, x in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        beside = np.roll(free, -y, axis=0) & np.roll(free, -x, axis=1)
        graph.add_edge((y, x), DIAGONAL, cost=free, condition=beside)
    graph.set_heuristic(cardinal=STRAIGHT, diagonal=DIAGONAL)

    def run() -> None:
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(start[::-1])
        path[:] = finder.path_to(goal[::-1]).tolist()

    return Contender(run, lambda: cost(path))


def with_pathfinding(walls: Any, start: Cell, goal: Cell) -> Contender:
    """Clearing its nodes between searches is not timed."""
    grid, path = Grid(matrix=(~walls).astype(int).tolist()), []

    def prepare() -> None:
        grid.cleanup()
        grid.dirty = False

    def run() -> None:
        finder = AStarFinder(diagonal_movement=DiagonalMovement.only_when_no_obstacle)
        path[:] = finder.find_path(grid.node(*start), grid.node(*goal), grid)[0]

    return Contender(run, lambda: cost([(node.x, node.y) for node in path]), prepare)


def run() -> bool:
    walls = cave()
    ends = far_ends(walls)
    return race(
        "The shortest path across a 512 x 512 cave",
        {
            "pyengine": with_pyengine(walls, *ends),
            "python-tcod": with_tcod(walls, *ends),
            "pathfinding": with_pathfinding(walls, *ends),
        },
        1,
        [Target("pyengine", "python-tcod"), Target("pyengine", "pathfinding", 50)],
        rounds=6,
    )

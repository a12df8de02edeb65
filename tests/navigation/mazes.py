"""Generated grids, and plain-Python references that share nothing with the engine."""

import heapq
import math
from itertools import pairwise, product


def sketch(text):
    """Rows from a picture in which '#' is a wall, a digit is that number, and anything else is free."""
    return [[1 if c == "#" else int(c) if c.isdigit() else 0 for c in line] for line in text.split()]


def noise(dice, columns, rows, walls, others=(0,)):
    return [
        [1 if dice.random() < walls else dice.choice(others) for _ in range(columns)] for _ in range(rows)
    ]


def free_cells(rows):
    return [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell != 1]


def step_cost(rows, a, b, size=(1, 1), costs=None):
    """None for a step that enters a wall or cuts a corner."""
    for x, y in product((a[0], b[0]), (a[1], b[1])):
        if not (0 <= y < len(rows) and 0 <= x < len(rows[0])) or rows[y][x] == 1:
            return None
    dearness = sum((costs or {}).get(rows[y][x], 1) for x, y in (a, b)) / 2
    return dearness * math.hypot((a[0] - b[0]) * size[0], (a[1] - b[1]) * size[1])


def dijkstra(rows, start, size=(1, 1), costs=None):
    """The least cost from a cell to each one that can be reached."""
    done, queue = {}, [(0.0, start)]
    while queue:
        cost, cell = heapq.heappop(queue)
        if cell not in done:
            done[cell] = cost
            for dx, dy in product((-1, 0, 1), repeat=2):
                beside = cell[0] + dx, cell[1] + dy
                if beside not in done and (step := step_cost(rows, cell, beside, size, costs)) is not None:
                    heapq.heappush(queue, (cost + step, beside))
    return done


def eroded(rows, span):
    """A wall wherever the block of `span` by `span` cells from there has one."""
    return [
        [
            int(any(1 in row[x : x + span] for row in rows[y : y + span]))
            for x in range(len(rows[0]) - span + 1)
        ]
        for y in range(len(rows) - span + 1)
    ]


def length(points):
    return sum(math.dist(a, b) for a, b in pairwise(points))


def along(points, spacing):
    for (x, y), (to_x, to_y) in pairwise(points):
        count = math.ceil(math.hypot(to_x - x, to_y - y) / spacing)
        yield from ((x + (to_x - x) * i / count, y + (to_y - y) * i / count) for i in range(count + 1))


def in_wall(rows, point, cell, radius=0.0):
    """Whether a square around a point overlaps a wall by more than rounding."""
    reach = max(radius - 1e-3, 0)
    xs, ys = (range(math.floor((at - reach) / cell), math.floor((at + reach) / cell) + 1) for at in point)
    return any(0 <= y < len(rows) and 0 <= x < len(rows[0]) and rows[y][x] == 1 for x in xs for y in ys)

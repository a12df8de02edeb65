"""A top-down game with 3,000 chasing, solid enemies, written with only what release 1 has.

The enemies follow a hand-written flow field around pillars, with a small vector class. They hurt the hero,
who runs in a circle and shoots, and each one that dies is replaced. Run as a script, it plays one round for
each line of its input and prints what that took, so that another installation of the engine can be timed.
"""

import math
import sys
import time
from collections import deque

import pyengine as pe

ENEMIES = 3000
CELL, COLUMNS, ROWS = 32, 48, 36
HEROES, FOES = 1, 2
WALLS, PLAYER, ENEMY, SHOT = 1, 2, 4, 8
ROUND = 30  # ticks
STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))

Cell = tuple[int, int]


class Vec:
    def __init__(self, x: float, y: float) -> None:
        self.x = x
        self.y = y

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y)

    def __sub__(self, other: "Vec") -> "Vec":
        return Vec(self.x - other.x, self.y - other.y)

    def __mul__(self, factor: float) -> "Vec":
        return Vec(self.x * factor, self.y * factor)

    def length(self) -> float:
        return math.hypot(self.x, self.y)

    def normalized(self) -> "Vec":
        length = self.length()
        return Vec(self.x / length, self.y / length) if length else Vec(0.0, 0.0)


def is_wall(column: int, row: int) -> bool:
    return column in (0, COLUMNS - 1) or row in (0, ROWS - 1) or (column % 8 > 5 and row % 6 == 3)


def cell_at(x: float, y: float) -> Cell:
    return int(x // CELL), int(y // CELL)


class FlowField(pe.Component):
    def __init__(self) -> None:
        self.goal: Cell | None = None
        self.next: dict[Cell, Cell] = {}

    def update(self, dt: float) -> None:
        goal = cell_at(self.transform.x, self.transform.y)
        if goal != self.goal:
            self.goal, self.next, queue = goal, {goal: goal}, deque([goal])
            while queue:
                here = queue.popleft()
                for dx, dy in STEPS:
                    there = here[0] + dx, here[1] + dy
                    if there not in self.next and not is_wall(*there):
                        self.next[there] = here
                        queue.append(there)


class Hero(pe.Component):
    legs: pe.TopDown = pe.sibling()
    wounds: int = 0
    kills: int = 0

    def update(self, dt: float) -> None:
        self.legs.move_x, self.legs.move_y = math.cos(self.world.time), math.sin(self.world.time)
        if self.world.tick % 4 == 0:
            x, y = self.transform.x, self.transform.y
            target = self.world.space.nearest(x, y, within=400, mask=ENEMY)
            if target is not None:
                aim = Vec(target.transform.x - x, target.transform.y - y).normalized() * 420
                self.world.spawn(
                    pe.Transform(x, y),
                    pe.Shape(3, 3, "gold"),
                    pe.Collider(3, 3, layer=SHOT, mask=WALLS | ENEMY),
                    pe.Body(aim.x, aim.y),
                    pe.Damage(1, team=HEROES, single_use=True),
                    pe.Lifetime(1.5),
                    Shot(),
                )

    @pe.on(pe.Hurt)
    def suffer(self, hurt: pe.Hurt) -> None:
        self.wounds += 1


class Shot(pe.Component):
    @pe.on(pe.Hit)
    def burst(self, hit: pe.Hit) -> None:
        if pe.GridCollider in hit.other:
            self.entity.destroy()


class Enemy(pe.Component):
    body: pe.Body = pe.sibling()

    def __init__(self, hero: pe.Entity, speed: float) -> None:
        self.hero = hero
        self.flow = hero[FlowField]
        self.speed = speed
        self.stunned = 0.0

    def update(self, dt: float) -> None:
        if self.stunned > 0:
            self.stunned -= dt
            return
        place = Vec(self.transform.x, self.transform.y)
        ahead = Vec(self.hero.transform.x, self.hero.transform.y) - place
        step = self.flow.next.get(cell_at(place.x, place.y))
        if step is not None and ahead.length() > 2 * CELL:
            ahead = Vec(step[0] + 0.5, step[1] + 0.5) * CELL - place
        velocity = Vec(self.body.vx, self.body.vy)
        velocity = velocity + (ahead.normalized() * self.speed - velocity) * 0.3
        self.body.vx, self.body.vy = velocity.x, velocity.y

    @pe.on(pe.Hit)
    def recoil(self, hit: pe.Hit) -> None:
        if hit.other is self.hero:
            self.body.vx, self.body.vy = hit.normal_x * 40, hit.normal_y * 40
            self.stunned = 0.2

    @pe.on(pe.Died)
    def die(self, died: pe.Died) -> None:
        self.hero[Hero].kills += 1
        spawn_enemy(self.world, self.hero, CELL + 8, self.world.random.uniform(CELL + 8, (ROWS - 2) * CELL))


def spawn_enemy(world: pe.World, hero: pe.Entity, x: float, y: float) -> None:
    world.spawn(
        pe.Transform(x, y),
        pe.Shape(10, 10, "red", kind="ellipse"),
        pe.Collider(10, 10, shape="circle", solid=True, layer=ENEMY),
        pe.Body(max_slope=0),
        pe.Health(2, team=FOES),
        pe.Damage(1, team=FOES),
        Enemy(hero, world.random.uniform(50, 80)),
    )


def setup(world: pe.World) -> None:
    rows = [[int(is_wall(column, row)) for column in range(COLUMNS)] for row in range(ROWS)]
    world.spawn(pe.GridCollider(CELL, CELL, {1: pe.CellShape(0, 0, CELL, CELL)}, rows, layer=WALLS))
    hero = world.spawn(
        pe.Transform(COLUMNS * CELL / 2 + 48, ROWS * CELL / 2),
        pe.Shape(12, 12, "white", kind="ellipse"),
        pe.Collider(12, 12, shape="circle", solid=True, layer=PLAYER),
        pe.Body(),
        pe.TopDown(90),
        pe.Health(1e6, team=HEROES, grace=0.5),
        FlowField(),
        Hero(),
    )
    spots = [
        (x, y)
        for x in range(8, COLUMNS * CELL, 16)
        for y in range(8, ROWS * CELL, 16)
        if not is_wall(*cell_at(x, y)) and math.hypot(x - hero.transform.x, y - hero.transform.y) > 100
    ]
    for x, y in world.random.sample(spots, ENEMIES):
        spawn_enemy(world, hero, x, y)


def main() -> None:
    world = pe.World(seed=1)
    setup(world)
    world.step(10)  # in which the compiler works
    for _ in sys.stdin:
        start = time.process_time()
        world.step(ROUND)
        seconds, hero = time.process_time() - start, world.one(Hero)
        print(seconds / ROUND, len(world.query(Enemy)), hero.kills, hero.wounds, flush=True)


if __name__ == "__main__":
    main()

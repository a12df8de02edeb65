"""A real-time strategy game."""

import math
import random
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum

import pyengine as pe

from .settings import HEIGHT, WIDTH
from .vector import Vector

CELL = 24
UNIT_COSTS = {"archer": 40, "knight": 75}

grid = defaultdict(list)


class Team:
    def __init__(self, name, x, y):
        self.name = name
        self.base = Vector(x, y)
        self.gold = 100_000
        self.explored = set()

    def spend(self, amount):
        if self.gold < amount:
            return False
        self.gold -= amount
        return True


TEAMS = [Team("red", 200, 360), Team("blue", 1080, 360)]


class Mine(pe.Component):
    def __init__(self, x, y):
        self.pos = Vector(x, y)
        self.gold = 1_000_000

    def extract(self, amount):
        taken = min(amount, self.gold)
        self.gold -= taken
        return taken


class Job(Enum):
    IDLE = 0
    TO_MINE = 1
    MINING = 2
    RETURNING = 3


class Peasant(pe.Component):
    def __init__(self, x, y):
        self.team = random.choice(TEAMS)
        self.pos = Vector(x, y)
        self.job = random.choice([Job.IDLE, Job.RETURNING])
        self.mine = None
        self.carrying = 0

    def walk_to(self, goal, dt):
        offset = goal - self.pos
        if offset.length() < 30:
            return True
        self.pos = self.pos + offset.normalized() * (140 * dt)
        self.transform.x, self.transform.y = self.pos.x, self.pos.y
        return False

    def update(self, dt):
        if self.job is Job.IDLE:
            self.mine = min(self.world.query(Mine), key=lambda mine: (mine.pos - self.pos).length())
            self.job = Job.TO_MINE
        elif self.job is Job.TO_MINE:
            if self.walk_to(self.mine.pos, dt):
                self.job = Job.MINING
        elif self.job is Job.MINING:
            self.carrying += self.mine.extract(1)
            if self.carrying >= 20:
                self.job = Job.RETURNING
        elif self.walk_to(self.team.base, dt):
            self.team.gold += self.carrying
            self.carrying = 0
            self.job = Job.IDLE


class Soldier(pe.Component):
    """Marches, and keeps clear of its neighbours in a spatial hash."""

    def __init__(self, x, y):
        self.x = x
        self.y = y
        self.radius = 8
        self.speed = random.choice([-40, 40])
        self.cell = (int(x // CELL), int(y // CELL))

    def start(self):
        grid[self.cell].append(self)

    def neighbours(self):
        cx, cy = self.cell
        found = []
        for i in range(cx - 1, cx + 2):
            for j in range(cy - 1, cy + 2):
                found.extend(grid.get((i, j), []))
        return found

    def update(self, dt):
        self.x = (self.x + self.speed * dt) % WIDTH
        for other in self.neighbours():
            if other is self:
                continue
            dx, dy = self.x - other.x, self.y - other.y
            distance = math.hypot(dx, dy)
            overlap = self.radius + other.radius - distance
            if overlap > 0 and distance > 0:
                self.x += dx / distance * overlap / 2
                self.y += dy / distance * overlap / 2
        cell = (int(self.x // CELL), int(self.y // CELL))
        if cell != self.cell:
            grid[self.cell].remove(self)
            grid[cell].append(self)
            self.cell = cell
        self.transform.x = self.x
        self.transform.y = self.y


class Recruit(pe.Component):
    def __init__(self, kind, rally_x):
        self.kind = kind
        self.rally_x = rally_x

    def update(self, dt):
        self.transform.x += 90 * dt
        if self.transform.x >= self.rally_x:
            self.entity.destroy()


@dataclass
class Order:
    kind: str
    duration: float
    elapsed: float = 0.0

    @property
    def done(self):
        return self.elapsed >= self.duration


class Barracks(pe.Component):
    def __init__(self, x, y):
        self.team = random.choice(TEAMS)
        self.rect = pe.Box(x, y, 64, 64)
        self.bar = pe.Box(x, y - 8, 0, 4)
        self.orders = [Order("archer", 3, random.uniform(0, 3))]

    def update(self, dt):
        if len(self.orders) < 2:
            kind = random.choice(list(UNIT_COSTS))
            if self.team.spend(UNIT_COSTS[kind]):
                self.orders.append(Order(kind, 3))
        if self.orders:
            order = self.orders[0]
            order.elapsed += dt
            self.bar.width = self.rect.width * order.elapsed / order.duration
            if order.done:
                self.orders.pop(0)
                self.world.spawn(pe.Transform(*self.rect.midright), Recruit(order.kind, self.rect.right + 40))


class Wounded(pe.Component):
    hp: float = 50.0
    max_hp: float = 100.0


class Priest(pe.Component):
    reach: float = 160.0
    mana: float = 10.0

    def update(self, dt):
        self.mana = min(self.mana + 2 * dt, 50)
        for position, unit in self.world.query(pe.Transform, Wounded):
            dx = position.x - self.transform.x
            dy = position.y - self.transform.y
            if dx * dx + dy * dy < self.reach**2 and self.mana >= dt:
                self.mana -= dt
                unit.hp += 5 * dt
                if unit.hp >= unit.max_hp:
                    unit.hp = 10  # back to the front


class Scout(pe.Component):
    def __init__(self, x, y):
        self.team = random.choice(TEAMS)
        self.rect = pe.Box(x, y, 16, 16)
        self.heading = random.uniform(0, 360)
        self.selected = False

    def update(self, dt):
        self.heading += random.uniform(-5, 5)
        self.rect.x += math.cos(math.radians(self.heading)) * 120 * dt
        self.rect.y += math.sin(math.radians(self.heading)) * 120 * dt
        if not pe.Box(0, 0, WIDTH, HEIGHT).contains(self.rect):
            self.heading += 180
            self.rect.clamp_ip(pe.Box(0, 0, WIDTH, HEIGHT))
        self.team.explored.add((int(self.rect.centerx) // 64, int(self.rect.centery) // 64))
        if self.world.input.pressed("select"):
            self.selected = self.rect.inflate(20, 20).collidepoint(self.world.input.mouse.position)
        self.transform.x, self.transform.y = self.rect.center


def setup(world):
    for x, y in [(120, 120), (400, 600), (640, 300), (900, 100), (1150, 620)]:
        world.spawn(pe.Transform(x, y), Mine(x, y))
    for _ in range(12):
        world.spawn(pe.Transform(random.uniform(0, WIDTH), random.uniform(0, HEIGHT)), Wounded())


CAST = {
    Peasant: lambda x, y: [Peasant(x, y)],
    Soldier: lambda x, y: [Soldier(x, y)],
    Barracks: lambda x, y: [Barracks(x, y)],
    Priest: lambda x, y: [Priest()],
    Scout: lambda x, y: [Scout(x, y)],
}

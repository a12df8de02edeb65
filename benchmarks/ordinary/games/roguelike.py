"""A real-time dungeon crawler."""

import random
from collections import deque, namedtuple
from dataclasses import dataclass
from enum import Enum, auto

import pyengine as pe

from .settings import HEIGHT, TILE, WIDTH

Point = namedtuple("Point", "x y")
Item = namedtuple("Item", "name nutrition")

DIRECTIONS = [Point(0, -1), Point(1, 0), Point(0, 1), Point(-1, 0)]
FOOD = [Item("apple", 15), Item("bread", 30), Item("ration", 50)]


class Tile:
    def __init__(self, blocked):
        self.blocked = blocked
        self.footprints = 0


class Dungeon:
    def __init__(self, width, height):
        self.width = width
        self.height = height
        self.tiles = [[Tile(x % 5 == 2 and y % 4 == 1) for y in range(height)] for x in range(width)]
        self.messages = deque(maxlen=20)

    def is_blocked(self, x, y):
        if not (0 <= x < self.width and 0 <= y < self.height):
            return True
        return self.tiles[x][y].blocked

    def log(self, text):
        self.messages.append(text)


dungeon = Dungeon(WIDTH // TILE, HEIGHT // TILE + 1)


class Rogue(pe.Component):
    def __init__(self):
        self.cell = Point(20, 11)
        self.hitbox = pe.Box(20 * TILE, 11 * TILE, TILE, TILE)
        self.hp = 30


class Rat(pe.Component):
    def __init__(self, x, y):
        self.cell = Point(int(x) // TILE, int(y) // TILE)
        self.energy = random.randrange(100)
        self.speed = random.randint(10, 20)

    def update(self, dt):
        self.energy += self.speed
        if self.energy < 100:
            return
        self.energy -= 100
        options = [d for d in DIRECTIONS if not dungeon.is_blocked(self.cell.x + d.x, self.cell.y + d.y)]
        if options:
            step = random.choice(options)
            self.cell = Point(self.cell.x + step.x, self.cell.y + step.y)
            dungeon.tiles[self.cell.x][self.cell.y].footprints += 1
            self.transform.x = self.cell.x * TILE
            self.transform.y = self.cell.y * TILE


class Mood(Enum):
    IDLE = auto()
    CHASE = auto()
    ATTACK = auto()


class Skeleton(pe.Component):
    def __init__(self, x, y):
        self.hitbox = pe.Box(x, y, 26, 26)
        self.mood = Mood.IDLE
        self.speed = 70
        self.notice_radius = 400
        self.attack_radius = 50
        self.attack_time = 0

    def start(self):
        self.player = self.world.one(Rogue)

    def distance_and_direction(self):
        to_player = pe.Vec2(self.player.hitbox.center) - pe.Vec2(self.hitbox.center)
        distance = to_player.magnitude()
        return distance, to_player.normalize() if distance > 0 else pe.Vec2()

    def update(self, dt):
        distance, direction = self.distance_and_direction()
        if distance <= self.attack_radius:
            self.mood = Mood.ATTACK
        elif distance <= self.notice_radius:
            self.mood = Mood.CHASE
        else:
            self.mood = Mood.IDLE

        if self.mood == Mood.CHASE:
            self.hitbox.x += direction.x * self.speed * dt
            self.hitbox.y += direction.y * self.speed * dt
        elif self.mood == Mood.ATTACK and self.world.time - self.attack_time >= 0.4:
            self.attack_time = self.world.time
            self.player.hp -= 1
        self.transform.x, self.transform.y = self.hitbox.center


class Sentry(pe.Component):
    x: int
    y: int
    sight: int = 10
    alert: float = 0.0

    def can_see(self, x1, y1):
        x, y = self.x, self.y
        dx, dy = abs(x1 - x), abs(y1 - y)
        if max(dx, dy) > self.sight:
            return False
        sx = 1 if x < x1 else -1
        sy = 1 if y < y1 else -1
        error = dx - dy
        while (x, y) != (x1, y1):
            doubled = 2 * error
            if doubled > -dy:
                error -= dy
                x += sx
            if doubled < dx:
                error += dx
                y += sy
            if dungeon.is_blocked(x, y):
                return False
        return True

    def update(self, dt):
        if any(self.can_see(*rogue.cell) for rogue in self.world.query(Rogue)):
            self.alert = min(1.0, self.alert + dt)
        else:
            self.alert = max(0.0, self.alert - dt / 2)


@dataclass(frozen=True)
class Burn:
    damage: int


class Fighter(pe.Component):
    hp: int = 30
    defense: int = 1

    @pe.on(Burn)
    def burned(self, burn):
        self.hp -= max(0, burn.damage - self.defense)
        if self.hp <= 0:
            dungeon.log("The orc burns to death!")
            self.entity.destroy()


class Lava(pe.Component):
    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 260, 200)


class Orc(pe.Component):
    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 28, 28)
        self.dx = random.choice([-50, 50])
        self.invincible = random.uniform(0, 0.25)

    def update(self, dt):
        self.rect.x = (self.rect.x + self.dx * dt) % WIDTH
        self.transform.x = self.rect.centerx
        if self.invincible > 0:
            self.invincible -= dt
            return
        for pool in self.world.query(Lava):
            if pool.rect.collidepoint(self.rect.midbottom):
                self.invincible = 0.25
                self.send(Burn(self.world.random.randint(2, 6)))
                break


class Adventurer(pe.Component):
    def __init__(self):
        self.name = random.choice(["ada", "borin", "cora"])
        self.stats = {"hp": 20, "max_hp": 30, "hunger": random.uniform(20, 60)}
        self.inventory = random.sample(FOOD, random.randint(0, 2))
        self.conditions = set()

    def eat(self):
        try:
            item = self.inventory.pop()
        except IndexError:
            self.conditions.add("starving")
        else:
            self.stats["hunger"] -= item.nutrition
            self.conditions.discard("starving")
            dungeon.log(f"{self.name.capitalize()} eats the {item.name}.")

    def update(self, dt):
        self.stats["hunger"] += 12 * dt
        if "starving" in self.conditions:
            self.stats["hp"] -= 8 * dt
            if self.stats["hp"] <= 0:
                dungeon.log(self.name.capitalize() + " has starved.")
                self.entity.destroy()
        elif self.stats["hunger"] > 60:
            self.eat()
        else:
            self.stats["hp"] = min(self.stats["max_hp"], self.stats["hp"] + dt)


def setup(world):
    world.spawn(Rogue())
    for x, y in [(100, 80), (520, 420), (900, 160)]:
        world.spawn(pe.Transform(x, y), Lava(x, y))


CAST = {
    Rat: lambda x, y: [Rat(x, y)],
    Skeleton: lambda x, y: [Skeleton(x, y)],
    Sentry: lambda x, y: [Sentry(int(x) // TILE, int(y) // TILE)],
    Orc: lambda x, y: [Fighter(hp=random.randint(5, 30)), Orc(x, y)],
    Adventurer: lambda x, y: [Adventurer()],
}

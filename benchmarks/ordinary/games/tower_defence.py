"""A tower defence game."""

import math
import random
from collections import deque
from dataclasses import dataclass, field

import pyengine as pe

WAYPOINTS = [(0, 100), (300, 100), (300, 500), (700, 500), (700, 200), (1100, 200), (1100, 720)]
ENEMY_DATA = {
    "weak": {"health": 10, "speed": 120},
    "strong": {"health": 40, "speed": 80},
    "elite": {"health": 90, "speed": 160},
}


class Player:
    def __init__(self):
        self.lives = 20
        self.money = 650


player = Player()


class Creep(pe.Component):
    def __init__(self, kind, waypoint=0, progress=0):
        self.waypoints = WAYPOINTS
        self.pos = pe.Vec2(WAYPOINTS[waypoint]).lerp(WAYPOINTS[waypoint + 1], progress)
        self.target_waypoint = waypoint + 1
        self.health = ENEMY_DATA[kind]["health"]
        self.speed = ENEMY_DATA[kind]["speed"]
        self.rect = pe.Box(0, 0, 32, 32)

    def update(self, dt):
        if self.target_waypoint >= len(self.waypoints):
            player.lives -= 1
            self.entity.destroy()
            return
        movement = pe.Vec2(self.waypoints[self.target_waypoint]) - self.pos
        distance = movement.length()
        if distance >= self.speed * dt:
            self.pos += movement.normalize() * self.speed * dt
        else:
            self.pos += movement
            self.target_waypoint += 1
        self.rect.center = self.pos
        self.transform.x, self.transform.y = self.rect.center
        self.transform.rotation = math.degrees(math.atan2(movement.y, movement.x))


class Ogre(pe.Component):
    def __init__(self, x, y):
        self.x = x
        self.y = y
        self.max_health = 500
        self.health = random.randint(50, 500)
        self.rect = pe.Box(x - 24, y - 24, 48, 48)

    def hit(self, damage):
        self.health -= damage
        if self.health <= 0:
            self.health = self.max_health
            return True
        return False


class Tower(pe.Component):
    range = 150
    damage = 5
    reload_time = 0.5

    def __init__(self, x, y):
        self.x = x
        self.y = y
        self.level = random.randint(1, 3)
        self.cooldown = random.uniform(0, self.reload_time)

    def distance_to(self, enemy):
        return math.sqrt((enemy.x - self.x) ** 2 + (enemy.y - self.y) ** 2)

    def attack(self, enemy):
        if enemy.hit(self.damage * self.level):
            player.money += 25


class Tracer(pe.Component):
    def __init__(self, end):
        self.end = end
        self.frames_left = 4

    def update(self, dt):
        self.frames_left -= 1
        if self.frames_left == 0:
            self.entity.destroy()


class ArcherTower(Tower):
    range = 220

    def update(self, dt):
        self.cooldown -= dt
        in_range = [enemy for enemy in self.world.query(Ogre) if self.distance_to(enemy) <= self.range]
        if not in_range:
            return
        target = min(in_range, key=lambda enemy: enemy.health)
        self.transform.rotation = math.degrees(math.atan2(target.y - self.y, target.x - self.x))
        if self.cooldown <= 0:
            self.attack(target)
            self.world.spawn(pe.Transform(self.x, self.y), Tracer(target.rect.center))
            self.cooldown = self.reload_time


@dataclass
class Effect:
    name: str
    time_left: float
    strength: float


class Troll(pe.Component):
    """Walks on through poison and frost, and splits in two when it dies."""

    health: float = 100
    base_speed: float = 60
    effects: list[Effect] = field(default_factory=list)

    @property
    def speed(self):
        if any(effect.name == "slow" for effect in self.effects):
            return self.base_speed * 0.5
        return self.base_speed

    def update(self, dt):
        if self.world.random.random() < 0.02:
            self.effects.append(Effect(self.world.random.choice(["poison", "slow"]), 1.5, 8))
        for effect in self.effects:
            effect.time_left -= dt
            if effect.name == "poison":
                self.health -= effect.strength * dt
        self.effects = [effect for effect in self.effects if effect.time_left > 0]
        self.transform.x += self.speed * dt
        if self.health <= 0:
            player.money += 5
            for speed in (80, 120):
                self.world.spawn(pe.Transform(self.transform.x, self.transform.y), Hatchling(speed))
            self.entity.destroy()


class Hatchling(pe.Component):
    speed: float = 100.0
    lifetime: float = 0.5

    def update(self, dt):
        self.transform.x += self.speed * dt
        self.lifetime -= dt
        if self.lifetime <= 0:
            self.entity.destroy()


class Nest(pe.Component):
    def __init__(self):
        self.wave = 0
        self.queue = deque()
        self.spawn_timer = random.uniform(0, 2)

    def next_wave(self):
        self.wave += 1
        self.queue.extend(["weak"] * (2 + self.wave) + ["strong"] * self.wave)

    def update(self, dt):
        if not self.queue:
            self.next_wave()
        self.spawn_timer += dt
        if self.spawn_timer >= 2:
            self.spawn_timer -= 2
            stats = ENEMY_DATA[self.queue.popleft()]
            self.world.spawn(pe.Transform(self.transform.x, self.transform.y), Hatchling(stats["speed"]))


class HealthBar(pe.Component):
    def __init__(self):
        self.rect = pe.Box(0, 0, 40, 5)
        self.color = (0, 255, 0)
        self.caption = ""

    def start(self):
        self.owner = random.choice(list(self.world.query(Ogre)))

    def update(self, dt):
        ratio = self.owner.health / self.owner.max_health
        self.rect.width = 40 * ratio
        self.rect.bottomleft = (self.owner.rect.left, self.owner.rect.top - 4)
        if ratio > 0.6:
            self.color = (0, 255, 0)
        elif ratio > 0.3:
            self.color = (255, 255, 0)
        else:
            self.color = (255, 0, 0)
        self.caption = f"{self.owner.health}/{self.owner.max_health}"
        self.transform.x, self.transform.y = self.rect.topleft


def setup(world):
    for i in range(10):
        x, y = 100 + i * 120, 150 + i % 3 * 200
        world.spawn(pe.Transform(x, y), Ogre(x, y))


CAST = {
    Creep: lambda x, y: [Creep(random.choice(list(ENEMY_DATA)), random.randrange(6), random.random())],
    ArcherTower: lambda x, y: [ArcherTower(x, y)],
    Troll: lambda x, y: [Troll(random.uniform(1, 100), effects=[Effect("poison", random.uniform(0, 2), 8)])],
    Nest: lambda x, y: [Nest()],
    HealthBar: lambda x, y: [HealthBar()],
}

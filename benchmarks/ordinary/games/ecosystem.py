"""Flocks, grazers and plants."""

import math
import random
from dataclasses import dataclass, replace

import pyengine as pe

from .settings import HEIGHT, WIDTH

FLOCK_SIZE = 8

flocks = [[]]


class Boid(pe.Component):
    max_speed = 150
    perception = 120

    def __init__(self, x, y):
        self.position = pe.Vec2(x, y)
        self.velocity = pe.Vec2(random.uniform(-80, 80), random.uniform(-80, 80))

    def start(self):
        if len(flocks[-1]) == FLOCK_SIZE:
            flocks.append([])
        self.flock = flocks[-1]
        if self.flock:
            self.position = self.flock[0].position + pe.Vec2(random.uniform(-99, 99), random.uniform(-99, 99))
        self.flock.append(self)

    def update(self, dt):
        neighbours = [
            boid
            for boid in self.flock
            if boid is not self and self.position.distance_to(boid.position) < self.perception
        ]
        if neighbours:
            alignment, cohesion, separation = pe.Vec2(), pe.Vec2(), pe.Vec2()
            for boid in neighbours:
                alignment += boid.velocity
                cohesion += boid.position
                away = self.position - boid.position
                if 0 < away.length_squared() < 900:
                    separation += away.normalize()
            self.velocity += (alignment / len(neighbours) - self.velocity) * 0.05
            self.velocity += (cohesion / len(neighbours) - self.position) * 0.01
            self.velocity += separation * 4
        if self.velocity.length() > self.max_speed:
            self.velocity.scale_to_length(self.max_speed)
        self.position += self.velocity * dt
        self.transform.x = self.position.x % WIDTH
        self.transform.y = self.position.y % HEIGHT


class Meadow(pe.Component):
    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 300, 240)
        self.grazed = 0


@dataclass
class Genes:
    speed: float = 60
    appetite: float = 12


class Animal(pe.Component):
    births = 0

    def __init__(self, genes, energy):
        self.genes = genes
        self.energy = energy
        self.angle = random.uniform(0, 2 * math.pi)

    @property
    def starved(self):
        return self.energy <= 0

    def update(self, dt):
        self.angle += self.world.random.gauss(0, 0.2)
        self.transform.x = (self.transform.x + math.cos(self.angle) * self.genes.speed * dt) % WIDTH
        self.transform.y = (self.transform.y + math.sin(self.angle) * self.genes.speed * dt) % HEIGHT
        self.energy -= self.genes.appetite * dt
        if self.starved:
            self.entity.destroy()


class Rabbit(Animal):
    def update(self, dt):
        for meadow in self.world.query(Meadow):
            if meadow.rect.collidepoint(self.transform.x, self.transform.y):
                meadow.grazed += 1
                self.energy += 25 * dt
        if self.energy > 60:
            self.energy /= 2
            genes = replace(self.genes, speed=self.genes.speed * self.world.random.uniform(0.9, 1.1))
            self.world.spawn(pe.Transform(self.transform.x, self.transform.y), Rabbit(genes, self.energy))
            Animal.births += 1
        super().update(dt)


class Plant(pe.Component):
    height: float = 1.0
    water: float = 5.0
    species: str = "fern"


class Growth(pe.Manager[Plant]):
    RATES = {"fern": 1.5, "oak": 0.3, "reed": 2.0}

    def __init__(self):
        self.sunlight = 0
        self.biomass = 0

    def update(self, dt):
        self.sunlight = 0.6 + 0.4 * math.sin(self.world.time / 10)
        self.biomass = 0

    def each(self, plant, dt):
        if plant.water > 0:
            plant.height += self.RATES[plant.species] * self.sunlight * (1 - plant.height / 40) * dt
            plant.water -= dt
        elif self.world.random.random() < 0.05:
            plant.water = 5
        plant.transform.scale_y = plant.height / 10
        self.biomass += plant.height


class Villager(pe.Component):
    """An epidemic: now and then, one who is ill coughs on everyone near."""

    x: float
    y: float
    state: str = "healthy"
    sick_for: float = 0.0
    vx: float = 0.0
    vy: float = 0.0

    def start(self):
        self.vx = random.uniform(-40, 40)
        self.vy = random.uniform(-40, 40)
        if random.random() < 0.1:
            self.state = "infected"
            self.sick_for = random.uniform(0, 4)

    def infect(self):
        self.state = "infected"
        self.sick_for = 0

    def update(self, dt):
        self.x += self.vx * dt
        self.y += self.vy * dt
        if self.x < 0 or self.x > WIDTH:
            self.vx *= -1
        if self.y < 0 or self.y > HEIGHT:
            self.vy *= -1
        self.transform.x, self.transform.y = self.x, self.y

        if self.state == "infected":
            before = self.sick_for
            self.sick_for += dt
            if int(self.sick_for) > int(before):
                for other in self.world.query(Villager):
                    if other.state == "healthy" and math.dist((self.x, self.y), (other.x, other.y)) < 8:
                        other.infect()
            if self.sick_for > 4:
                self.state = "healthy"
        elif random.random() < 0.0004:
            self.infect()


def setup(world):
    for x, y in [(40, 40), (480, 60), (900, 80), (200, 420), (760, 440)]:
        world.spawn(pe.Transform(x, y), Meadow(x, y))


CAST = {
    Boid: lambda x, y: [Boid(x, y)],
    Rabbit: lambda x, y: [Rabbit(Genes(), random.uniform(0, 60))],
    Plant: lambda x, y: [Plant(water=random.uniform(0, 5), species=random.choice(list(Growth.RATES)))],
    Villager: lambda x, y: [Villager(x, y)],
}

"""Racing, and other games of the arcade."""

import math
import random
from collections import deque

import pyengine as pe

from .settings import HEIGHT, WIDTH

TRACK = [(200, 150), (640, 90), (1080, 150), (1150, 400), (950, 620), (330, 620), (130, 400)]


class Car(pe.Component):
    def __init__(self, x, y):
        self.x = x
        self.y = y
        self.angle = random.uniform(0, 360)
        self.vel = 0
        self.max_vel = 240
        self.acceleration = 180
        self.rotation_vel = 200

    def rotate(self, amount):
        self.angle += amount

    def accelerate(self, dt):
        self.vel = min(self.vel + self.acceleration * dt, self.max_vel)

    def move(self, dt):
        radians = math.radians(self.angle)
        self.x += math.cos(radians) * self.vel * dt
        self.y += math.sin(radians) * self.vel * dt
        self.transform.x = self.x
        self.transform.y = self.y
        self.transform.rotation = self.angle


class PlayerCar(Car):
    def __init__(self, x, y):
        super().__init__(x, y)
        self.trail = deque(maxlen=12)

    def update(self, dt):
        keys = self.world.input
        if keys.held("left"):
            self.rotate(-self.rotation_vel * dt)
        elif keys.held("right"):
            self.rotate(self.rotation_vel * dt)
        if keys.held("up"):
            self.accelerate(dt)
        else:
            self.vel = max(self.vel - self.acceleration / 2 * dt, 0)
        self.move(dt)
        self.trail.append((self.x, self.y))


class RivalCar(Car):
    best_lap = math.inf

    def __init__(self, x, y):
        super().__init__(x, y)
        self.path = TRACK
        self.current_point = random.randrange(len(TRACK))
        self.lap_started = 0
        self.lap_times = []

    def update(self, dt):
        target_x, target_y = self.path[self.current_point]
        wanted = math.degrees(math.atan2(target_y - self.y, target_x - self.x))
        difference = (wanted - self.angle + 180) % 360 - 180
        self.rotate(math.copysign(min(self.rotation_vel * dt, abs(difference)), difference))
        self.accelerate(dt)
        self.move(dt)
        if pe.Box(self.x - 40, self.y - 40, 80, 80).collidepoint(target_x, target_y):
            self.current_point += 1
            if self.current_point == len(self.path):
                self.current_point = 0
                self.lap_times.append(self.world.time - self.lap_started)
                self.lap_started = self.world.time
                RivalCar.best_lap = min(RivalCar.best_lap, self.lap_times[-1])


class Road:
    speed = 180
    lanes = [160 + 120 * i for i in range(9)]
    cones = [pe.Box(x - 10, 100 + 70 * i, 20, 20) for i, x in enumerate(lanes[::2])]
    overtaken = 0


class Traffic(pe.Component):
    def __init__(self, y):
        self.rect = pe.Box(0, y, 44, 80)
        self.lane = random.randrange(len(Road.lanes))
        self.rect.centerx = Road.lanes[self.lane]
        self.speed = random.randint(20, 90)

    def update(self, dt):
        self.rect.move_ip(0, (Road.speed - self.speed) * dt)
        if self.rect.move(0, 60).collidelist(Road.cones) != -1 and self.lane % 2 == 0:
            self.lane += 1 if self.lane == 0 else -1
        self.rect.centerx += (Road.lanes[self.lane] - self.rect.centerx) * 5 * dt
        if self.rect.top > HEIGHT:
            Road.overtaken += 1
            self.rect.bottom = 0
            self.lane = random.randrange(len(Road.lanes))
        self.transform.x, self.transform.y = self.rect.center


class Bumper(pe.Component):
    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 120, 30)
        self.hits = 0


class Ball(pe.Component):
    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 12, 12)
        self.speed = [random.choice([-240, 240]), random.choice([-200, 200])]

    def update(self, dt):
        self.rect = self.rect.move(self.speed[0] * dt, self.speed[1] * dt)
        if self.rect.left < 0 or self.rect.right > WIDTH:
            self.speed[0] = -self.speed[0]
        if self.rect.top < 0 or self.rect.bottom > HEIGHT:
            self.speed[1] = -self.speed[1]
        hit_list = [bumper for bumper in self.world.query(Bumper) if bumper.rect.colliderect(self.rect)]
        for bumper in hit_list:
            bumper.hits += 1
            if self.speed[1] > 0:
                self.rect.bottom = bumper.rect.top
            else:
                self.rect.top = bumper.rect.bottom
            self.speed[1] *= -1
        self.transform.x, self.transform.y = self.rect.center


class Velocity(pe.Component):
    x: float = 0.0
    y: float = 0.0


class Puck(pe.Component):
    radius: float = 10.0
    friction: float = 0.998


class MovementProcessor(pe.Manager[Puck]):
    def __init__(self):
        self.max_x = WIDTH
        self.max_y = HEIGHT

    def each(self, puck, dt):
        position = puck.transform
        velocity = puck.entity[Velocity]
        velocity.x *= puck.friction
        velocity.y *= puck.friction
        position.x += velocity.x * dt
        position.y += velocity.y * dt
        if not puck.radius <= position.x <= self.max_x - puck.radius:
            velocity.x = -velocity.x
            position.x = max(puck.radius, min(self.max_x - puck.radius, position.x))
        if not puck.radius <= position.y <= self.max_y - puck.radius:
            velocity.y = -velocity.y
            position.y = max(puck.radius, min(self.max_y - puck.radius, position.y))


def setup(world):
    for i in range(6):
        x, y = 60 + i * 200, 200 + i % 2 * 260
        world.spawn(pe.Transform(x, y), Bumper(x, y))


CAST = {
    PlayerCar: lambda x, y: [PlayerCar(x, y)],
    RivalCar: lambda x, y: [RivalCar(x, y)],
    Traffic: lambda x, y: [Traffic(y)],
    Ball: lambda x, y: [Ball(x, y)],
    Puck: lambda x, y: [Velocity(random.uniform(-300, 300), random.uniform(-300, 300)), Puck()],
}

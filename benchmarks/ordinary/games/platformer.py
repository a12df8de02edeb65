"""A side-scrolling platformer."""

import math
import random

import pyengine as pe

from .settings import GRAVITY, HEIGHT, TILE, WIDTH

COLUMNS, ROWS = WIDTH // TILE, HEIGHT // TILE + 1
LEVEL = [
    "".join("#" if row % 4 == 2 and (col + row) % 9 < 7 else "." for col in range(COLUMNS))
    for row in range(ROWS)
]
SLIME_ANIMATIONS = {
    "idle": [pe.Image(f"slime_idle_{i}.svg") for i in range(2)],
    "hop": [pe.Image(f"slime_hop_{i}.svg") for i in range(3)],
}


class Platform(pe.Component):
    def __init__(self, x, y, width, height):
        self.rect = pe.Box(x, y, width, height)


class Protagonist(pe.Component):
    def __init__(self):
        self.rect = pe.Box(600, 340, 40, 60)
        self.coins = 0

    def collect(self, value):
        self.coins += value


class Jumper(pe.Component):
    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 24, 40)
        self.direction = pe.Vec2()
        self.speed = 220
        self.jump_speed = -620
        self.on_ground = False

    def update(self, dt):
        self.direction.x = self.world.input.axis("left", "right")
        if self.world.input.pressed("jump") and self.on_ground:
            self.direction.y = self.jump_speed

        self.rect.x += self.direction.x * self.speed * dt
        self.collide("horizontal")
        self.direction.y += GRAVITY * dt
        self.rect.y += self.direction.y * dt
        self.on_ground = False
        self.collide("vertical")

        if self.rect.top > HEIGHT:
            self.rect.midbottom = (WIDTH / 2, 0)
            self.direction.y = 0
        self.transform.x, self.transform.y = self.rect.center

    def collide(self, axis):
        for platform in self.world.query(Platform):
            if platform.rect.colliderect(self.rect):
                if axis == "horizontal":
                    if self.direction.x > 0:
                        self.rect.right = platform.rect.left
                    elif self.direction.x < 0:
                        self.rect.left = platform.rect.right
                else:
                    if self.direction.y > 0:
                        self.rect.bottom = platform.rect.top
                        self.on_ground = True
                    elif self.direction.y < 0:
                        self.rect.top = platform.rect.bottom
                    self.direction.y = 0


def is_solid(x, y):
    col, row = int(x // TILE), int(y // TILE)
    if 0 <= row < len(LEVEL) and 0 <= col < len(LEVEL[0]):
        return LEVEL[row][col] == "#"
    return True


class Walker(pe.Component):
    """Turns round at walls and ledges."""

    sprite: pe.Sprite = pe.sibling()

    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 28, 28)
        self.rect.bottom = (y // (4 * TILE) * 4 + 2) * TILE
        self.change_x = random.choice((-70, 70))

    def update(self, dt):
        if not is_solid(self.rect.centerx, self.rect.bottom + 1):
            self.rect.y += 200 * dt
        else:
            ahead = self.rect.right + 1 if self.change_x > 0 else self.rect.left - 1
            if is_solid(ahead, self.rect.centery) or not is_solid(ahead, self.rect.bottom + 1):
                self.change_x *= -1
            self.rect.x += self.change_x * dt
        self.sprite.flip_x = self.change_x < 0
        self.transform.x, self.transform.y = self.rect.center


class PushBlock:
    def __init__(self, pos):
        self.rect = pe.Box(0, 0, 24, 24)
        self.rect.midbottom = pos


class Lift(pe.Component):
    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 96, 16)
        self.boundary_left = x - random.randint(5, 120)
        self.boundary_right = x + 96 + random.randint(5, 120)
        self.change_x = 80
        self.rider = PushBlock(self.rect.midtop) if random.random() < 0.5 else None

    def update(self, dt):
        dx = self.change_x * dt
        self.rect.move_ip(dx, 0)
        if self.rect.right > self.boundary_right or self.rect.left < self.boundary_left:
            self.change_x = -self.change_x
        if self.rider:
            self.rider.rect.x += dx
            self.rider.rect.bottom = self.rect.top
        self.transform.x = self.rect.centerx


class Coin(pe.Component):
    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 16, 16)
        self.start_y = y
        self.phase = random.uniform(0, math.pi * 2)
        self.value = 5 if random.random() < 0.1 else 1

    def start(self):
        self.hero = self.world.one(Protagonist)

    def update(self, dt):
        self.rect.y = self.start_y + math.sin(self.world.time * 4 + self.phase) * 6
        self.transform.y = self.rect.centery
        if self.rect.colliderect(self.hero.rect):
            self.hero.collect(self.value)
            self.entity.destroy()


class Slime(pe.Component):
    sprite: pe.Sprite = pe.sibling()

    def __init__(self, y):
        self.animations = SLIME_ANIMATIONS
        self.status = "idle"
        self.frame_index = 0
        self.floor = y
        self.vel_y = 0
        self.rest = random.uniform(0, 1)

    def set_status(self, status):
        if status != self.status:
            self.status = status
            self.frame_index = 0

    def animate(self, dt):
        animation = self.animations[self.status]
        self.frame_index += 8 * dt
        if self.frame_index >= len(animation):
            self.frame_index = 0
        self.sprite.image = animation[int(self.frame_index)]

    def update(self, dt):
        if self.status == "idle":
            self.rest -= dt
            if self.rest <= 0:
                self.vel_y = -300
                self.set_status("hop")
        else:
            self.vel_y += GRAVITY * dt
            self.transform.y += self.vel_y * dt
            if self.transform.y >= self.floor:
                self.transform.y = self.floor
                self.rest = self.world.random.uniform(0.3, 1.0)
                self.set_status("idle")
        self.animate(dt)


class Campfire(pe.Component):
    """Keeps its sparks as [position, velocity, size] lists."""

    def __init__(self):
        self.sparks = []
        self.timer = random.randrange(4)

    def update(self, dt):
        self.timer += 1
        if self.timer % 4 == 0:
            position = [self.transform.x, self.transform.y]
            self.sparks.append([position, [random.randint(0, 20) / 10 - 1, -2], random.randint(3, 5)])
        for spark in self.sparks[:]:
            spark[0][0] += spark[1][0]
            spark[0][1] += spark[1][1]
            spark[1][1] += 0.1
            spark[2] -= 0.35
            if spark[2] <= 0:
                self.sparks.remove(spark)


def setup(world):
    for frames in SLIME_ANIMATIONS.values():
        world.preload(*frames)
    world.spawn(Protagonist())
    world.spawn(Platform(0, HEIGHT - 20, WIDTH, 40))
    for i in range(7):
        world.spawn(Platform(40 + i * 170, 180 + i % 3 * 160, 150, 24))


CAST = {
    Jumper: lambda x, y: [Jumper(x, y)],
    Walker: lambda x, y: [pe.Sprite(None), Walker(x, y)],
    Lift: lambda x, y: [Lift(x, y)],
    Coin: lambda x, y: [Coin(x, y)],
    Slime: lambda x, y: [pe.Sprite(SLIME_ANIMATIONS["idle"][0]), Slime(y)],
    Campfire: lambda x, y: [Campfire()],
}

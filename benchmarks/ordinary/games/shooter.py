"""A space shooter."""

import random
from dataclasses import dataclass

import pyengine as pe

from .settings import HEIGHT, WIDTH

SCREEN = pe.Box(0, 0, WIDTH, HEIGHT)
BLAST_FRAMES = [pe.Image(f"blast_{i}.svg") for i in range(4)]

score = 0


@dataclass
class Damage:
    amount: int
    source: str = "bullet"


class Mothership(pe.Component):
    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 96, 48)
        self.health = 100
        self.lives_lost = 0

    def take_hit(self, amount):
        self.health -= amount
        if self.health <= 0:
            self.health = 100
            self.lives_lost += 1

    @pe.on(Damage)
    def on_damage(self, message):
        self.take_hit(message.amount)


class Laser(pe.Component):
    def __init__(self, pos, speed):
        self.rect = pe.Box(0, 0, 4, 16)
        self.rect.center = pos
        self.speed = speed

    def update(self, dt):
        self.rect.y += self.speed * dt
        self.transform.y = self.rect.centery
        if self.rect.bottom < 0 or self.rect.top > HEIGHT:
            self.entity.destroy()


class Bullet(pe.Component):
    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 6, 12)
        self.speed = 400
        self.damage = 10

    def update(self, dt):
        global score
        self.rect.y -= self.speed * dt
        self.transform.x, self.transform.y = self.rect.center
        if self.rect.bottom < 0:
            self.entity.destroy()
            return
        for enemy in self.world.query(Mothership):
            if self.rect.colliderect(enemy.rect):
                enemy.take_hit(self.damage)
                score += 10
                self.entity.destroy()
                break


class Invader(pe.Component):
    shots_fired = 0

    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 40, 32)
        self.direction = random.choice([-1, 1])
        self.speed = random.randint(60, 140)

    def update(self, dt):
        self.rect.x += self.direction * self.speed * dt
        if self.rect.right >= WIDTH:
            self.direction = -1
            self.rect.y += 16
        elif self.rect.left <= 0:
            self.direction = 1
            self.rect.y += 16
        if self.rect.top > HEIGHT:
            self.rect.bottom = 0
        if random.randint(0, 400) == 0:
            self.shoot()
        self.transform.x, self.transform.y = self.rect.center

    def shoot(self):
        Invader.shots_fired += 1
        self.world.spawn(pe.Transform(*self.rect.midbottom), Laser(self.rect.midbottom, 600))


class Ship(pe.Component):
    def __init__(self, x, y):
        self.rect = pe.Box(x, y, 48, 40)
        self.speed = 300
        self.cooldown = 1.5
        self.last_shot = -random.uniform(0, self.cooldown)

    def get_input(self, dt):
        keys = self.world.input
        if keys.held("left"):
            self.rect.x -= self.speed * dt
        if keys.held("right"):
            self.rect.x += self.speed * dt
        if keys.held("up"):
            self.rect.y -= self.speed * dt
        if keys.held("down"):
            self.rect.y += self.speed * dt
        if keys.held("fire") and self.world.time - self.last_shot > self.cooldown:
            self.last_shot = self.world.time
            self.world.spawn(pe.Transform(*self.rect.midtop), Laser(self.rect.midtop, -900))

    def update(self, dt):
        self.get_input(dt)
        self.rect.clamp_ip(SCREEN)
        self.transform.x = self.rect.centerx
        self.transform.y = self.rect.centery


class SpaceObject(pe.Component):
    def __init__(self, x, y, velocity):
        self.position = pe.Vec2(x, y)
        self.velocity = velocity

    def move(self, dt):
        self.position += self.velocity * dt
        self.position.x %= WIDTH
        self.position.y %= HEIGHT
        self.transform.x, self.transform.y = self.position


class Asteroid(SpaceObject):
    def __init__(self, x, y):
        super().__init__(x, y, pe.Vec2(random.uniform(30, 90), 0).rotate(random.randrange(360)))
        self.spin = random.uniform(-90, 90)

    def update(self, dt):
        self.move(dt)
        self.transform.rotation += self.spin * dt


class Missile(SpaceObject):
    MAX_SPEED = 260
    STEER_FORCE = 500

    def __init__(self, x, y):
        super().__init__(x, y, pe.Vec2(0, -self.MAX_SPEED))
        self.target = None

    def update(self, dt):
        if self.target is None:
            self.target = self.world.random.choice(list(self.world.query(Mothership)))
        offset = pe.Vec2(self.target.rect.center) - self.position
        if offset.length() < 40:
            self.target.send(Damage(25, "missile"))
            blast = Explosion(animation_speed=24)
            self.world.spawn(pe.Transform(*self.position), pe.Sprite(BLAST_FRAMES[0]), blast)
            self.entity.destroy()
            return
        self.velocity += offset.normalize() * self.STEER_FORCE * dt
        if self.velocity.length() > self.MAX_SPEED:
            self.velocity.scale_to_length(self.MAX_SPEED)
        self.move(dt)
        self.transform.rotation = pe.Vec2(1, 0).angle_to(self.velocity)


class Explosion(pe.Component):
    sprite: pe.Sprite = pe.sibling()
    frame_index: float = 0.0
    animation_speed: float = 4.0

    def update(self, dt):
        self.frame_index += self.animation_speed * dt
        if self.frame_index < len(BLAST_FRAMES):
            self.sprite.image = BLAST_FRAMES[int(self.frame_index)]
        else:
            self.entity.destroy()


def setup(world):
    world.preload(*BLAST_FRAMES)
    for i in range(6):
        x, y = 80 + i * 200, 60 + i % 2 * 120
        world.spawn(pe.Transform(x, y), Mothership(x, y))


CAST = {
    Bullet: lambda x, y: [Bullet(x, y)],
    Invader: lambda x, y: [Invader(x, y)],
    Ship: lambda x, y: [Ship(x, y)],
    Asteroid: lambda x, y: [Asteroid(x, y)],
    Missile: lambda x, y: [Missile(x, y)],
    Explosion: lambda x, y: [pe.Sprite(BLAST_FRAMES[0]), Explosion(frame_index=random.uniform(0, 3))],
}

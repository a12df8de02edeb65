"""What is only for the eye: animation, sparks and scenery. None of it changes the outcome."""

import math
from enum import IntEnum

import pyengine as pe


class Layer(IntEnum):
    """What is drawn over what."""

    BACKDROP = 0
    LAVA = 1
    GROUND = 2
    ITEMS = 3
    ACTORS = 4
    SPARKS = 5


class Gait(pe.Component, phase=pe.Phase.LATE):
    """Shows the picture that suits how its body moves."""

    sprite: pe.Sprite = pe.sibling()
    body: pe.Body = pe.sibling()
    platformer: pe.Platformer = pe.sibling()
    standing: pe.Image
    walking: tuple[pe.Image, ...]
    airborne: pe.Image
    stride: float = 10.0  # pixels for each walking picture
    distance: float = 0.0

    def update(self, dt: float) -> None:
        self.distance += abs(self.body.vx) * dt
        self.sprite.flip_x = self.platformer.facing < 0
        if not self.body.grounded:
            self.sprite.image = self.airborne
        elif self.body.vx == 0:
            self.sprite.image = self.standing
        else:
            self.sprite.image = self.walking[int(self.distance / self.stride) % len(self.walking)]


class Hover(pe.Component):
    """Bobs up and down around the height `y`."""

    y: float
    angle: float = 0.0

    def update(self, dt: float) -> None:
        self.angle += 4 * dt
        self.transform.y = self.y + 1.5 * math.sin(self.angle)


class Spin(pe.Component):
    speed: float = 240.0  # degrees a second

    def update(self, dt: float) -> None:
        self.transform.rotation = (self.transform.rotation + self.speed * dt) % 360


class Fade(pe.Component):
    """Makes a shape vanish over the last quarter of a second of its life."""

    shape: pe.Shape = pe.sibling()
    lifetime: pe.Lifetime = pe.sibling()

    def update(self, dt: float) -> None:
        self.shape.alpha = min(self.lifetime.seconds * 4, 1.0)


class Exhaust(pe.Component):
    """Blows flames from under a rocket."""

    def update(self, dt: float) -> None:
        random = self.world.random
        x, y = self.transform.x + random.uniform(-3, 3), self.transform.y + 16
        color = random.choice(("#fff4e6", "#ffd95a", "#f58a34"))
        self.world.spawn(spark(x, y, random.uniform(-25, 25), 30, color, size=4, seconds=0.4))


class Parallax(pe.Component, phase=pe.Phase.LATE, after=pe.Camera):
    """Scrolls at a share of the camera's speed, which makes it look far away."""

    x: float  # where it is when the camera looks straight at it
    share: float

    def start(self) -> None:
        self.update(0.0)

    def update(self, dt: float) -> None:
        eye = self.world.one(pe.Camera).transform.x
        self.transform.x = eye + (self.x - eye) * self.share


@pe.prefab
def spark(
    x: float, y: float, vx: float, vy: float, color: str, *, size: float, seconds: float
) -> tuple[pe.Component, ...]:
    return (
        pe.Transform(x, y),
        pe.Body(vx, vy, gravity=300),
        pe.Shape(size, size, color, layer=Layer.SPARKS),
        pe.Lifetime(seconds),
        Fade(),
    )


@pe.prefab
def caption(x: float, y: float, text: str) -> tuple[pe.Component, ...]:
    return pe.Transform(x, y), pe.Body(vy=-24), pe.Text(text, "#fff4e6", layer=Layer.SPARKS), pe.Lifetime(0.6)


def burst(source: pe.Entity, color: str, count: int) -> None:
    """Throw sparks in all directions from where an entity is."""
    world, x, y = source.world, source.transform.x, source.transform.y
    for _ in range(count):
        angle, speed = world.random.uniform(0, math.tau), world.random.uniform(20, 90)
        vx, vy = speed * math.cos(angle), speed * math.sin(angle) - 50
        world.spawn(spark(x, y, vx, vy, color, size=2, seconds=world.random.uniform(0.3, 0.7)))

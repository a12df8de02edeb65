"""The star, its planets, the asteroid belt and the crystals."""

import math
from typing import NamedTuple

import pyengine as pe

from .media import IMAGES, MODELS

# Layers, for triggers and rays. Everything meets only the ship.
SHIP, GLOBES, ROCKS, CRYSTALS = 1, 2, 4, 8

STAR_RADIUS = 34
BELT_RADIUS = 310
ROCK_COUNT = 900
MINT = "#4dffc4"


class Planet(NamedTuple):
    name: str
    image: str
    radius: float
    distance: float  # from the star
    bearing: float  # in degrees, at the start
    air: str


PLANETS = (
    Planet("Cinder", "lava", 13, 115, 235, "#ff5a28"),
    Planet("Harbor", "ocean", 24, 205, 80, "#5ab4ff"),
    Planet("Ochre", "desert", 18, 250, 185, "#e89858"),
    Planet("Halo", "gas", 50, 480, 157, "#c8a070"),
    Planet("Rime", "ice", 20, 420, 190, "#90d8ff"),
)


class Orbit(pe.Component):
    """Circles its parent, or the star."""

    transform3d: pe.Transform3D = pe.sibling()
    radius: float
    angle: float
    speed: float  # degrees a second

    def start(self) -> None:
        self.update(0)

    def update(self, dt: float) -> None:
        self.angle += self.speed * dt
        self.transform3d.x = self.radius * math.cos(math.radians(self.angle))
        self.transform3d.z = -self.radius * math.sin(math.radians(self.angle))


class Spin(pe.Component):
    """Turns about its own y axis."""

    transform3d: pe.Transform3D = pe.sibling()
    speed: float  # degrees a second

    def update(self, dt: float) -> None:
        self.transform3d.rotate_y(self.speed * dt)


class Corona(pe.Component, phase=pe.Phase.LATE):
    """Keeps a glow on a globe's rim. A billboard lies flat in the view, and would cut through a near one."""

    transform3d: pe.Transform3D = pe.sibling()
    radius: float  # of the globe
    size: float

    def update(self, dt: float) -> None:
        away = self.transform3d.world_position - self.world.one(pe.Camera3D).transform3d.world_position
        self.transform3d.rotation = pe.Quat.look_rotation(away)
        self.transform3d.scale = self.size / math.sqrt(max(1 - self.radius**2 / away.length_squared(), 0.05))


class Crystal(pe.Component):
    place: str


def build(world: pe.World) -> None:
    """Spawn everything but the ship."""
    world.add(pe.Skybox(IMAGES["sky"]))
    world.add(pe.AmbientLight("#4a5070"))
    star = world.spawn(pe.PointLight(4000, "#fff2dc", intensity=1.25), name="star")
    _globe(star, "star", STAR_RADIUS, unlit=True)
    _corona(star, "glow", STAR_RADIUS, 9, "#ff9c40")
    for planet in PLANETS:
        _planet(world, planet)
    _belt(world)


def _planet(world: pe.World, planet: Planet) -> None:
    name, image, radius, distance, bearing, air = planet
    speed = 2400 / distance**1.5  # Kepler's third law
    center = world.spawn(Orbit(distance, bearing, speed), name=name)
    globe = _globe(center, image, radius, glow=0.35 if image == "lava" else 0.0)
    _corona(center, "air", radius, 2.6, air)
    if name == "Halo":
        world.spawn(pe.Mesh(MODELS["rings"], layer=0), parent=globe)
    if name == "Harbor":
        _globe(world.spawn(pe.Transform3D(y=16), Orbit(60, 130, 4), parent=center), "moon", 5)
    # It goes round its planet once a year, and so stays over the sunny side.
    _crystal(center, name, Orbit(1.3 * radius + 14, bearing + 200, speed), height=0.5 * radius)


def _globe(
    center: pe.Entity, image: str, radius: float, *, unlit: bool = False, glow: float = 0
) -> pe.Entity:
    """A planet is a scaled sphere. Its trigger is scaled with it."""
    ball = pe.Model.sphere(1, segments=64)
    return center.world.spawn(
        pe.Transform3D(scale=radius, roll=18, pitch=12),
        pe.Mesh(ball, image=IMAGES[image], unlit=unlit, glow=glow, layer=GLOBES),
        pe.SphereTrigger(1, layer=GLOBES, mask=SHIP),
        Spin(3),
        parent=center,
    )


def _corona(center: pe.Entity, image: str, radius: float, radii: float, color: str) -> None:
    glow = pe.Mesh(pe.Model.quad(), image=IMAGES[image], color=color, unlit=True, blend="add", layer=0)
    center.world.spawn(glow, Corona(radius, radii * radius), parent=center)


def _crystal(center: pe.Entity, place: str, orbit: Orbit, height: float) -> None:
    crystal = center.world.spawn(
        pe.Transform3D(y=height, scale=1.6),
        pe.Mesh(MODELS["crystal"], layer=0),
        pe.SphereTrigger(3, layer=CRYSTALS, mask=SHIP),
        orbit,
        Spin(90),
        Crystal(place),
        parent=center,
    )
    glow = pe.Billboard(IMAGES["glow"], color="#18a878", blend="add")
    center.world.spawn(pe.Transform3D(scale=9), glow, parent=crystal)


def _belt(world: pe.World) -> None:
    """The rocks are children of one entity, whose spin carries them round the star."""
    belt, random = world.spawn(Spin(0.4), name="belt"), world.random
    crystals = [Orbit(BELT_RADIUS, bearing, 0) for bearing in (116, 164, 215)]
    for orbit in crystals:
        _crystal(belt, "The belt", orbit, height=4)
    for number in range(ROCK_COUNT):
        place = pe.Vec3(random.gauss(BELT_RADIUS, 13), random.gauss(0, 6), 0).rotate_y(random.uniform(0, 360))
        if any(place.distance_to(orbit.transform3d.position) < 12 for orbit in crystals):
            continue
        size = 0.7 + 4 * random.random() ** 5
        scale = size, size * random.uniform(0.6, 1), size
        color = random.choice(("#9a8f88", "#7d7a84", "#b09478"))
        world.spawn(
            pe.Transform3D(*place, scale=scale, pitch=random.uniform(-90, 90), yaw=random.uniform(0, 360)),
            pe.Mesh(MODELS[f"rock{number % 3 + 1}"], color=color, layer=ROCKS),
            pe.SphereTrigger(0.8, layer=ROCKS, mask=SHIP),
            Spin(random.uniform(-40, 40) / size),
            parent=belt,
        )

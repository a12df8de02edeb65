"""A plain tower defence at two sizes. A tower asks for a target, then spawns; a shot asks, then kills."""

import math
import time

import pyengine as pe
from benchmarks.contest import Target, record

CREEPS = 2  # a layer
LANE_LENGTH = 1600
LANE_GAP = 200
TOWERS_A_LANE = 20
CREEPS_A_LANE = 100
LANES = 5
TICKS = 60
ROUNDS = 3


class Creep(pe.Component):
    speed: float = 60.0
    health: int = 3

    def update(self, dt: float) -> None:
        self.transform.x += self.speed * dt
        if self.transform.x > LANE_LENGTH:
            self.entity.destroy()

    def hurt(self) -> None:
        self.health -= 1
        if self.health <= 0:
            self.entity.destroy()


class Shot(pe.Component):
    dx: float
    dy: float
    life: float = 0.5

    def update(self, dt: float) -> None:
        self.transform.x += self.dx * dt
        self.transform.y += self.dy * dt
        self.life -= dt
        struck = self.world.space.in_radius(self.transform.x, self.transform.y, 3, mask=CREEPS)
        if struck:
            struck[0][Creep].hurt()
        if struck or self.life <= 0:
            self.entity.destroy()


class Tower(pe.Component):
    cooldown: float = 0.0

    def update(self, dt: float) -> None:
        self.cooldown -= dt
        if self.cooldown > 0:
            return
        x, y = self.transform.x, self.transform.y
        target = self.world.space.nearest(x, y, within=120, mask=CREEPS)
        if target is not None:
            self.cooldown = 0.4
            angle = math.atan2(target.transform.y - y, target.transform.x - x)
            self.world.spawn(pe.Transform(x, y), Shot(400 * math.cos(angle), 400 * math.sin(angle)))


class Gate(pe.Component):
    """Lets in a creep whenever its doorway is clear, up to a number for the whole map."""

    most: int

    def update(self, dt: float) -> None:
        x, y = self.transform.x, self.transform.y
        is_clear = not self.world.space.in_radius(x, y, 6, mask=CREEPS)
        if is_clear and len(self.world.query(Creep, pe.Collider)) < self.most:
            spawn_creep(self.world, x, y)


def spawn_creep(world: pe.World, x: float, y: float) -> None:
    creep = Creep(world.random.uniform(50, 70), world.random.randint(1, 6))
    world.spawn(pe.Transform(x, y), pe.Collider(12, 12, layer=CREEPS, mask=0), creep)


def build(lanes: int, *, compile: bool = True) -> pe.World:
    world = pe.World(seed=1, compile=compile)
    for y in range(0, lanes * LANE_GAP, LANE_GAP):
        world.spawn(pe.Transform(0, y), Gate(lanes * CREEPS_A_LANE))
        for number in range(TOWERS_A_LANE):
            place = pe.Transform(number * LANE_LENGTH / TOWERS_A_LANE, y + (50 if number % 2 else -50))
            world.spawn(place, pe.Collider(24, 24, mask=0), Tower(world.random.uniform(0, 0.4)))
        for _ in range(CREEPS_A_LANE):
            spawn_creep(world, world.random.uniform(0, LANE_LENGTH), y)
    return world


def play(lanes: int, *, compile: bool = True) -> tuple[float, object]:
    """The microseconds of CPU time for a tick, and how the game ended."""
    world = build(lanes, compile=compile)
    world.step(20)
    world.wait_for_compiler()
    start = time.process_time()
    world.step(TICKS)
    seconds = time.process_time() - start
    return 1e6 * seconds / TICKS, [(c.entity.id, c.transform.x, c.health) for c in world.query(Creep)]


def run() -> bool:
    if play(LANES)[1] != play(LANES, compile=False)[1]:
        raise SystemExit("the tower defence ends differently with compile=False")
    rounds = [(play(LANES)[0], play(10 * LANES)[0]) for _ in range(ROUNDS)]
    small, large = f"{LANES * TOWERS_A_LANE:,} towers", f"{10 * LANES * TOWERS_A_LANE:,} towers"
    figures = {small: min(one for one, _ in rounds), large: min(other for _, other in rounds)}
    title = "A tick of a tower defence that asks, then spawns or destroys"
    return record(title, "us", figures, [Target(large, small, 1 / 15)])

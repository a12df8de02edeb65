"""The cannon, the score, and a bot that plays."""

import math

import pyengine as pe

from . import things

MUZZLE_SPEED = 700.0
BARREL = 22.0
CANNON_X, CANNON_Y = 26.0, 125.0
FALLEN = things.MAP_TOP + 4 * things.TILE  # the lower ledge


class Cannon(pe.Component):
    """Turns by the actions "up" and "down", and fires along its barrel."""

    shots: int = 0
    wait: float = 0.0

    def aim(self) -> tuple[float, float]:
        angle = math.radians(self.transform.rotation)
        return math.cos(angle), math.sin(angle)

    def update(self, dt: float) -> None:
        turned = self.transform.rotation + 45 * self.world.input.axis("up", "down") * dt
        self.transform.rotation = min(max(turned, -80), 30)
        self.wait -= dt
        if self.world.input.held("fire") and self.wait <= 0:
            self.wait, self.shots = 0.6, self.shots + 1
            x, y = self.aim()
            self.world.spawn(
                things.shot(CANNON_X + BARREL * x, CANNON_Y + BARREL * y, MUZZLE_SPEED * x, MUZZLE_SPEED * y)
            )


class Range(pe.Component, phase=pe.Phase.LATE):
    """Sets the crates up, and counts those that are still on a ledge."""

    standing: int = 0

    def start(self) -> None:
        for entity in self.world:
            if entity != self.entity:
                entity.destroy()
        things.build(self.world)
        barrel = pe.Shape(26, 12, "#b9b4d0", origin_x=0, layer=2)
        self.world.spawn(pe.Transform(CANNON_X, CANNON_Y, -15), barrel, Cannon())
        self.world.spawn(
            pe.Transform(CANNON_X, CANNON_Y), pe.Shape(20, 20, "#8a84a8", kind="ellipse", layer=3)
        )
        hint = pe.Text("UP DOWN aim   SPACE fire   R restart", "#b9b4d0", layer=2)
        self.world.spawn(pe.Transform(things.WIDTH / 2, things.HEIGHT - 7), hint)
        self.world.spawn(pe.Transform(8, 12), pe.Text("", things.INK, align="left"), name="score")
        self.count()

    def update(self, dt: float) -> None:
        if self.world.input.pressed("quit"):
            self.world.post(pe.Quit())
        elif self.world.input.pressed("restart"):
            self.start()
        else:
            self.count()

    def count(self) -> None:
        self.standing, shots = len(standing_crates(self.world)), self.world.one(Cannon).shots
        if score := self.world.find("score"):
            state = f"{self.standing} CRATES TO KNOCK DOWN" if self.standing else "ALL DOWN!"
            score[pe.Text].text = f"{state}   SHOTS {shots}"


class Bot(pe.Component, phase=pe.Phase.LATE):
    """Aims at one standing crate after another, by pressing and releasing actions."""

    def update(self, dt: float) -> None:
        cannon, crates = self.world.one(Cannon), standing_crates(self.world)
        wanted = None
        if crates:
            target, (x, y) = crates[cannon.shots % len(crates)], cannon.aim()
            error = _elevation(target.x - CANNON_X - BARREL * x, target.y - 2 - CANNON_Y - BARREL * y)
            error -= cannon.transform.rotation
            wanted = "fire" if abs(error) < 0.5 else "down" if error > 0 else "up"
        for action in ("up", "down", "fire"):
            (self.world.input.press if action == wanted else self.world.input.release)(action)


def standing_crates(world: pe.World) -> list[pe.Transform]:
    return [place for place, _ in world.query(pe.Transform, things.Crate) if place.y < FALLEN]


def _elevation(x: float, y: float) -> float:
    """The rotation of the flatter shot through a point that is this far from the muzzle."""
    gravity, square = 900.0, MUZZLE_SPEED**2
    root = math.sqrt(max(square**2 - gravity * (gravity * x * x - 2 * y * square), 0.0))
    return -math.degrees(math.atan2(square - root, gravity * x))

"""Ways to move. Each sets the speed of a `pe.Body`, which then moves and is clipped against platforms.

The updates are plain arithmetic over fields, so the engine runs them natively.
"""

import pyengine as pe


class Facing(pe.Component):
    """Which way it looks: 1.0 is right, and -1.0 is left."""

    direction: float = 1.0


class Gravity(pe.Component):
    """Falls ever faster, up to a limit."""

    body: pe.Body = pe.sibling()
    strength: float = 900.0
    fastest_fall: float = 400.0

    def update(self, dt: float) -> None:
        self.body.vy = min(self.body.vy + self.strength * dt, self.fastest_fall)


class Patrol(pe.Component):
    """Goes back and forth between two places, and turns early at a wall."""

    body: pe.Body = pe.sibling()
    facing: Facing = pe.sibling()
    left: float
    right: float
    speed: float = 30.0

    def update(self, dt: float) -> None:
        if self.transform.x <= self.left:
            self.facing.direction = 1.0
        elif self.transform.x >= self.right:
            self.facing.direction = -1.0
        self.body.vx = self.facing.direction * self.speed

    @pe.on(pe.Hit)
    def turn(self, hit: pe.Hit) -> None:
        if hit.normal_x:
            self.facing.direction = hit.normal_x


class Bounce(pe.Component):
    """Jumps whenever its body says that it has landed."""

    body: pe.Body = pe.sibling()
    speed: float = 380.0

    @pe.on(pe.Landed)
    def jump(self, landing: pe.Landed) -> None:
        self.body.vy = -self.speed

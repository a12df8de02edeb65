"""The game's own ways to move. The rest are stock: `pe.Platformer`, `pe.Patrol` and `pe.Bounce`.

These updates are plain arithmetic over fields, so a crowd of them runs in blocks.
"""

import math

import pyengine as pe


class Gravity(pe.Component, before=pe.Platformer):
    """Falls ever faster, up to a limit."""

    body: pe.Body = pe.sibling()
    strength: float = 900.0
    fastest_fall: float = 400.0

    def update(self, dt: float) -> None:
        self.body.vy = min(self.body.vy + self.strength * dt, self.fastest_fall)


class Hover(pe.Component):
    """Bobs up and down around the height `y`."""

    y: float
    reach: float = 1.5
    speed: float = 4.0  # radians a second
    angle: float = 0.0

    def update(self, dt: float) -> None:
        self.angle += self.speed * dt
        self.transform.y = self.y + self.reach * math.sin(self.angle)

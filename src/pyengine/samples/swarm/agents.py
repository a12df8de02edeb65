"""The agents and what they chase. Nothing here is written for speed."""

import math

import pyengine as pe


class Lure(pe.Component):
    """Traces a figure around a center."""

    center_x: float
    center_y: float
    pace: float
    angle: float = 0.0

    def update(self, dt: float) -> None:
        self.angle += self.pace * dt
        self.transform.x = self.center_x * (1 + 0.7 * math.sin(2 * self.angle))
        self.transform.y = self.center_y * (1 + 0.6 * math.cos(3 * self.angle))


class Agent(pe.Component):
    """Steers towards its lure, swerves around it when close, and wanders a little."""

    AGILITY = 1.4
    JITTER = 700.0
    CLOSE = 60.0

    lure: pe.Entity
    speed: float = 150.0
    dx: float = 0.0
    dy: float = 0.0
    dice: pe.Dice = pe.sibling()

    def heading(self) -> tuple[float, float]:
        """The direction that it wants to fly in."""
        x = self.lure.transform.x - self.transform.x
        y = self.lure.transform.y - self.transform.y
        distance = max(math.hypot(x, y), 1)
        if distance < self.CLOSE:
            x, y = -y - x, x - y
        return x / distance, y / distance

    def update(self, dt: float) -> None:
        x, y = self.heading()
        self.dx += ((x * self.speed - self.dx) * self.AGILITY + self.dice.uniform(-1, 1) * self.JITTER) * dt
        self.dy += ((y * self.speed - self.dy) * self.AGILITY + self.dice.uniform(-1, 1) * self.JITTER) * dt
        self.transform.x += self.dx * dt
        self.transform.y += self.dy * dt

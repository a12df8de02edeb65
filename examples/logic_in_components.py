"""The first style: each component has its own data and logic, and they talk by messages."""

from dataclasses import dataclass

import pyengine as pe


@dataclass
class Bounced:
    speed: float


class Velocity(pe.Component):
    dy: float = 0.0


class Fall(pe.Component):
    velocity: Velocity = pe.sibling()
    floor: float = 600.0

    def update(self, dt: float) -> None:
        self.velocity.dy += 900 * dt
        self.transform.y += self.velocity.dy * dt
        if self.transform.y > self.floor:
            self.transform.y = self.floor
            self.send(Bounced(self.velocity.dy))


class Rubber(pe.Component):
    velocity: Velocity = pe.sibling()
    bounces: int = 0

    @pe.on(Bounced)
    def rebound(self, message: Bounced) -> None:
        self.velocity.dy = -0.9 * message.speed
        self.bounces += 1


world = pe.World()
balls = world.spawn_many(1000, Velocity(), Fall(), Rubber())
world.step(300)
print(f"each ball bounced {balls[0][Rubber].bounces} times; native: {world.explain(Fall).compiled}")
# Prints: each ball bounced 2 times; native: True

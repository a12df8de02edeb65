"""A component with one of everything. Copy it, and delete what you do not need."""

from dataclasses import dataclass

import pyengine as pe


@dataclass
class Recharged:  # Any object is a message, and its class is its type.
    amount: float


class Shield(pe.Component):
    strength: float = 0.0


class Battery(pe.Component, phase=pe.Phase.UPDATE):  # Or before=Other, after=(One, Another).
    """Drains over time, and powers the entity's shield if it has one."""

    # No annotation: a constant of the class, not a field.
    DRAIN = 0.5

    # Annotations are fields and constructor parameters. Floats, ints and bools are checked, and are fast.
    charge: float = 1.0
    # Any other is an ordinary attribute. Each instance gets its own copy of a mutable default.
    history: list[float] = []
    # Another component of the same entity. Without `| None`, spawning without one is an error.
    shield: Shield | None = pe.sibling()

    def start(self) -> None:
        """Runs once. `entity`, `world`, `transform`, siblings and resources can be used from here on."""
        self.history.append(self.charge)

    def update(self, dt: float) -> None:
        """Runs every tick while `enabled`. `print(world.explain(Battery))` shows what runs natively."""
        self.charge = max(0, self.charge - self.DRAIN * dt)
        if self.shield is not None:
            self.shield.strength = self.charge

    @pe.on(Recharged)
    def recharge(self, message: Recharged) -> None:
        """Runs at once when the entity is sent one. Add a `sender` parameter to learn who sent it."""
        self.charge += message.amount

    def stop(self) -> None:
        """Runs once, on removal or death, while siblings can still be read."""
        print(f"from {self.history[0]:.1f} to {self.charge:.1f}")


world = pe.World()
robot = world.spawn(Battery(charge=2), Shield(), name="robot")
world.step(60)
robot.send(Recharged(3))
robot.destroy()
# Prints: from 2.0 to 4.5

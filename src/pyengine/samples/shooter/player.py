"""What the player can do: run, jump and shoot."""

from collections.abc import Callable

import pyengine as pe

from .movement import Facing, Gravity


class Controls(pe.Component, phase=pe.Phase.INPUT):
    """Copies the input actions into fields, so that the components below need know nothing of input."""

    run: float = 0.0
    jump_pressed: bool = False
    jump_held: bool = False
    shoot: bool = False

    def update(self, dt: float) -> None:
        actions = self.world.input
        self.run = actions.axis("left", "right")
        self.jump_pressed = actions.pressed("jump")
        self.jump_held = actions.held("jump")
        self.shoot = actions.held("shoot") or actions.pressed("shoot")


class PlayerMovement(pe.Component, after=Gravity):
    """Runs and jumps. A jump is higher while held, and may be pressed a moment too early or too late."""

    controls: Controls = pe.sibling()
    body: pe.Body = pe.sibling()
    facing: Facing = pe.sibling()
    speed: float = 110.0
    acceleration: float = 1400.0
    jump_speed: float = 305.0
    hop_speed: float = 140.0  # what is left of a jump once the key is let go
    grace: float = 0.09  # seconds

    since_ground: float = 1.0
    since_press: float = 1.0

    def update(self, dt: float) -> None:
        most = self.acceleration * dt
        self.body.vx += max(-most, min(self.controls.run * self.speed - self.body.vx, most))
        if self.controls.run != 0:
            self.facing.direction = self.controls.run

        self.since_ground = 0.0 if self.body.grounded else self.since_ground + dt
        self.since_press = 0.0 if self.controls.jump_pressed else self.since_press + dt
        if self.since_ground < self.grace and self.since_press < self.grace:
            self.body.vy = -self.jump_speed
            self.since_ground = self.grace
            self.since_press = self.grace
        elif not self.controls.jump_held:
            self.body.vy = max(self.body.vy, -self.hop_speed)


class Gun(pe.Component, after=PlayerMovement):
    """Fires what `ammo(x, y, direction)` makes, as often as it can while the trigger is held."""

    controls: Controls = pe.sibling()
    facing: Facing = pe.sibling()
    ammo: Callable[[float, float, float], tuple[pe.Component, ...]]
    interval: float = 0.22
    wait: float = 0.0

    def update(self, dt: float) -> None:
        self.wait = max(self.wait - dt, 0.0)
        if self.controls.shoot and self.wait == 0:
            self.wait = self.interval
            shot = self.ammo(self.transform.x, self.transform.y, self.facing.direction)
            self.world.spawn(*shot, name="bullet")

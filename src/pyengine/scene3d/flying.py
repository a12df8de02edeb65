"""Moving and turning an entity in 3D by the player's input."""

import math
from dataclasses import KW_ONLY, field

from pyengine._core.values.quat import Quat
from pyengine._core.values.vec3 import Vec3
from pyengine.ecs.component import Component
from pyengine.ecs.fields import sibling
from pyengine.input.actions import Actions
from pyengine.input.default_bindings import DEFAULT_BINDINGS_3D, bind_defaults
from pyengine.scene3d.transform import Transform3D


def _actions_of(component: Component, player: int | None) -> Actions:
    return component.world.input if player is None else component.world.input.player(player)


def _axis(actions: Actions, less: str | None, more: str | None) -> float:
    return (0.0 if more is None else actions.value(more)) - (0.0 if less is None else actions.value(less))


class FlyMovement(Component):
    """Moves its entity along its own three axes by six actions, at up to `speed` units a second.

    Those of the usual actions that are not bound get WASD, the arrows, space and shift, and the pad's left
    stick and triggers. An action of None switches that direction off.
    """

    speed: float = 10.0
    """Its top speed, in units a second."""
    _: KW_ONLY
    forward: str | None = "forward"
    """The action that moves it the way that it faces."""
    back: str | None = "back"
    """The action that moves it backwards."""
    left: str | None = "left"
    """The action that moves it to its left."""
    right: str | None = "right"
    """The action that moves it to its right."""
    up: str | None = "rise"
    """The action that moves it up."""
    down: str | None = "sink"
    """The action that moves it down."""
    smoothing: float = 0.0
    """The seconds in which it makes 63% of a change in velocity; with 0 it starts and stops at once."""
    level: bool = False
    """Whether it moves as if it looked at the horizon, so that only `up` and `down` change its height."""
    player: int | None = None
    """Whose input it follows; None is anyone's."""

    vx: float = field(default=0.0, init=False)
    """Its velocity along its parent's x axis, in units a second."""
    vy: float = field(default=0.0, init=False)
    """The same for y."""
    vz: float = field(default=0.0, init=False)
    """The same for z."""
    _transform3d: Transform3D = sibling()

    def start(self) -> None:
        """Bind the usual keys where the game has bound none."""
        actions = self.forward, self.back, self.left, self.right, self.up, self.down
        bind_defaults(self.world.input, *actions, usual=DEFAULT_BINDINGS_3D)

    def update(self, dt: float) -> None:
        """Move."""
        actions, transform = _actions_of(self, self.player), self._transform3d
        way = Vec3(
            _axis(actions, self.left, self.right),
            _axis(actions, self.down, self.up),
            _axis(actions, self.forward, self.back),
        )
        facing = Quat.from_euler(transform.yaw) if self.level else transform.rotation
        goal = facing * way.clamp_magnitude(1.0) * self.speed
        lag = math.exp(-dt / self.smoothing) if self.smoothing > 0 else 0.0
        velocity = goal + ((self.vx, self.vy, self.vz) - goal) * lag
        self.vx, self.vy, self.vz = velocity
        transform.move(velocity * dt)


class MouseLook3D(Component, before=FlyMovement):
    """Turns its entity about its own axes as the mouse moves, and by six actions.

    It can loop and roll without limit. Those of the usual actions that are not bound get the pad's right
    stick, and for rolling Q, E and the shoulder buttons. An action of None switches that turn off.
    """

    sensitivity: float = 0.2
    """Degrees for each pixel that the mouse moves."""
    _: KW_ONLY
    turn_speed: float = 180.0
    """Degrees a second, for the actions that turn it."""
    roll_speed: float = 90.0
    """Degrees a second, for the actions that roll it."""
    invert_y: bool = False
    """Whether pushing the mouse or the stick forward lowers its nose, as in an aircraft."""
    upright: bool = False
    """Whether it turns as a person's head does: it never rolls, and stops at straight up and down."""
    capture: bool = True
    """Whether the mouse is `relative` from its start until it stops."""
    left: str | None = "turn_left"
    """The action that turns it left."""
    right: str | None = "turn_right"
    """The action that turns it right."""
    up: str | None = "turn_up"
    """The action that raises its nose."""
    down: str | None = "turn_down"
    """The action that lowers its nose."""
    roll_left: str | None = "roll_left"
    """The action that banks it to the left."""
    roll_right: str | None = "roll_right"
    """The action that banks it to the right."""
    player: int | None = None
    """Whose actions it follows; None is anyone's. The mouse turns it too, unless `sensitivity` is 0."""

    _transform3d: Transform3D = sibling()

    def start(self) -> None:
        """Take the mouse."""
        actions = self.left, self.right, self.up, self.down, self.roll_left, self.roll_right
        bind_defaults(self.world.input, *actions, usual=DEFAULT_BINDINGS_3D)
        if self.capture:
            self.world.input.mouse.relative = True

    def update(self, dt: float) -> None:
        """Turn."""
        actions, mouse = _actions_of(self, self.player), self.world.input.mouse
        yaw = _axis(actions, self.right, self.left) * self.turn_speed * dt
        pitch = _axis(actions, self.down, self.up) * self.turn_speed * dt
        if mouse.relative or not self.capture:  # a pointer that the game has freed is not looking
            across, down = mouse.motion
            yaw, pitch = yaw - across * self.sensitivity, pitch - down * self.sensitivity
        if self.invert_y:
            pitch = -pitch
        transform = self._transform3d
        if self.upright:
            if yaw or pitch:
                pitch = min(max(transform.pitch + pitch, -90.0), 90.0)
                transform.rotation = Quat.from_euler(transform.yaw + yaw, pitch)
            return
        roll = _axis(actions, self.roll_right, self.roll_left) * self.roll_speed * dt
        angle = math.sqrt(pitch * pitch + yaw * yaw + roll * roll)
        if angle:  # one turn about one axis, so that moving the mouse back undoes it exactly
            transform.rotate((pitch, yaw, roll), angle)

    def stop(self) -> None:
        """Give the mouse back, unless another has it too."""
        others = (look for look in self.world.query(MouseLook3D) if look is not self)
        if self.capture and not any(look.capture for look in others):
            self.world.input.mouse.relative = False

"""Moving and turning an entity by the player's input."""

import math
from dataclasses import KW_ONLY, field

from pyengine.ecs.component import Component
from pyengine.ecs.fields import sibling
from pyengine.input.default_bindings import bind_defaults
from pyengine.physics.body import Body


class KeyMovement(Component):
    """Moves its entity by four actions, at up to `speed` pixels a second; by its `Body`, if it has one.

    If `"left"`, `"right"`, `"up"` or `"down"` is not bound, it binds the arrow, WASD and the pad's like.
    """

    speed: float = 100.0
    """Its top speed, in pixels a second."""
    _: KW_ONLY
    left: str | None = "left"
    """The action that moves it left. With None for this and `right`, a body keeps its own `vx`."""
    right: str | None = "right"
    """The action that moves it right."""
    up: str | None = "up"
    """The action that moves it up. With None for this and `down`, a body keeps its own `vy`."""
    down: str | None = "down"
    """The action that moves it down."""
    smoothing: float = 0.0
    """The seconds in which it makes 63% of a change in velocity; with 0 it starts and stops at once."""
    relative: bool = False
    """Whether the directions turn with the entity, so that up is ahead."""
    player: int | None = None
    """Whose input it follows; None is anyone's."""

    vx: float = field(default=0.0, init=False)
    """Its velocity to the right, in pixels a second."""
    vy: float = field(default=0.0, init=False)
    """Its velocity downwards."""
    _body: Body | None = sibling()

    def start(self) -> None:
        """Bind the usual keys where the game has bound none."""
        bind_defaults(self.world.input, self.left, self.right, self.up, self.down)

    def update(self, dt: float) -> None:
        """Move."""
        x = self._value(self.right) - self._value(self.left)
        y = self._value(self.down) - self._value(self.up)
        scale = self.speed / max(math.hypot(x, y), 1.0)
        if self.relative:
            angle = math.radians(self.transform.rotation)
            x, y = x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle)
        lag = math.exp(-dt / self.smoothing) if self.smoothing > 0 else 0.0
        body = self._body
        if body is not None:
            self.vx, self.vy = body.vx, body.vy
        if self.relative or self.left or self.right:
            self.vx = x * scale + (self.vx - x * scale) * lag
        if self.relative or self.up or self.down:
            self.vy = y * scale + (self.vy - y * scale) * lag
        if body is None:
            self.transform.x += self.vx * dt
            self.transform.y += self.vy * dt
        else:
            body.vx, body.vy = self.vx, self.vy

    def _value(self, action: str | None) -> float:
        actions = self.world.input if self.player is None else self.world.input.player(self.player)
        return 0.0 if action is None else actions.value(action)


class MouseLook(Component, before=KeyMovement):
    """Turns its entity as the mouse moves sideways, and by the actions `"turn_left"` and `"turn_right"`.

    If those are not bound, it binds the right stick to them.
    """

    sensitivity: float = 0.2
    """Degrees for each pixel; negative to invert."""
    _: KW_ONLY
    turn_speed: float = 180.0
    """Degrees a second, for the actions."""
    capture: bool = True
    """Whether the mouse is `relative` from its start until it stops."""

    def start(self) -> None:
        """Take the mouse."""
        bind_defaults(self.world.input, "turn_left", "turn_right")
        if self.capture:
            self.world.input.mouse.relative = True

    def update(self, dt: float) -> None:
        """Turn."""
        actions = self.world.input
        if actions.mouse.relative or not self.capture:  # a pointer that the game has freed is not looking
            self.transform.rotation += actions.mouse.motion[0] * self.sensitivity
        self.transform.rotation += actions.axis("turn_left", "turn_right") * self.turn_speed * dt

    def stop(self) -> None:
        """Give the mouse back, unless another has it too."""
        others = (look for look in self.world.query(MouseLook) if look is not self)
        if self.capture and not any(look.capture for look in others):
            self.world.input.mouse.relative = False

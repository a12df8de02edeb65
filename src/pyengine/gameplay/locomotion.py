"""Ways to get about. Each sets the velocity of a `Body`, by arithmetic over fields, which blocks can run."""

import math
from dataclasses import KW_ONLY, field

from pyengine.ecs.component import Component
from pyengine.ecs.fields import sibling
from pyengine.ecs.handlers import on
from pyengine.physics.body import Body, Hit, Landed
from pyengine.physics.collider import Collider


class Platformer(Component):
    """Runs and jumps. A jump is higher while held, and may be pressed a moment too early or too late.

    `Controls`, or any other code, steers it by setting `run`, `jump_pressed` and `jump_held`. The gravity is
    its body's. Speeds are in pixels a second.
    """

    body: Body = sibling()
    """Its entity's body."""
    speed: float = 110.0
    """Its top speed sideways."""
    jump_speed: float = 305.0
    """Its speed upwards as a jump begins."""
    _: KW_ONLY
    hop_speed: float = 140.0
    """What is left of a jump once it is let go."""
    acceleration: float = 1400.0
    """How much it can speed up or slow down in a second."""
    air_control: float = 1.0
    """The share of that acceleration which it has off the ground."""
    coyote_time: float = 0.09
    """For how many seconds after leaving the ground it can still jump."""
    jump_buffer: float = 0.09
    """For how many seconds a press waits for the ground."""

    run: float = 0.0
    """From -1, full speed to the left, to 1."""
    jump_pressed: bool = False
    """Set it to ask for one jump. The next update clears it."""
    jump_held: bool = False
    """While it is True, a jump goes on to its full height."""
    facing: float = 1.0
    """The way that it last ran: -1.0 or 1.0."""
    jumping: bool = field(default=False, init=False)
    """Whether it is rising from a jump of its own."""

    _since_ground: float = field(default=math.inf, init=False, repr=False)
    _since_press: float = field(default=math.inf, init=False, repr=False)

    def update(self, dt: float) -> None:
        """Set its body's velocity."""
        body = self.body
        most = self.acceleration * dt * (1.0 if body.grounded else self.air_control)
        body.vx += max(-most, min(self.run * self.speed - body.vx, most))
        if self.run != 0:
            self.facing = math.copysign(1.0, self.run)

        self._since_ground = 0.0 if body.grounded else self._since_ground + dt
        self._since_press = 0.0 if self.jump_pressed else self._since_press + dt
        self.jump_pressed = False
        if self._since_ground <= self.coyote_time and self._since_press <= self.jump_buffer:
            body.vy = -self.jump_speed
            self._since_ground = math.inf
            self._since_press = math.inf
            self.jumping = True
        elif body.vy >= 0:
            self.jumping = False
        elif self.jumping and not self.jump_held:  # a spring's throw is not cut short
            body.vy = max(body.vy, -self.hop_speed)


class TopDown(Component):
    """Walks in any direction, no faster along a diagonal, and glides along slanted walls.

    `Controls`, or any other code, steers it by setting `move_x` and `move_y`, each from -1 to 1.
    """

    body: Body = sibling()
    """Its entity's body."""
    speed: float = 100.0
    """Its top speed, in pixels a second."""
    _: KW_ONLY
    acceleration: float = 1200.0
    """How much its velocity can change in a second."""
    move_x: float = 0.0
    """From -1, full speed to the left, to 1."""
    move_y: float = 0.0
    """From -1, full speed up, to 1."""
    facing: float = 0.0
    """The way that it last walked, in degrees clockwise from the right."""

    def start(self) -> None:
        """Tell its body that no slope is ground."""
        self.body.max_slope = 0.0

    def update(self, dt: float) -> None:
        """Set its body's velocity."""
        body, x, y = self.body, self.move_x, self.move_y
        if x != 0 or y != 0:
            self.facing = math.degrees(math.atan2(y, x))
        scale = self.speed / max(math.sqrt(x * x + y * y), 1.0)
        gap_x, gap_y = x * scale - body.vx, y * scale - body.vy
        gap, most = math.sqrt(gap_x * gap_x + gap_y * gap_y), self.acceleration * dt
        if gap <= most:
            body.vx, body.vy = x * scale, y * scale
        else:
            body.vx += gap_x * most / gap
            body.vy += gap_y * most / gap


class Patrol(Component):
    """Goes back and forth between `low` and `high`, values of its transform's x. It turns early at a wall."""

    body: Body = sibling()
    """Its entity's body."""
    low: float = -math.inf
    """Where it turns towards `high`."""
    high: float = math.inf
    """Where it turns towards `low`."""
    speed: float = 30.0
    """In pixels a second."""
    _: KW_ONLY
    direction: float = 1.0
    """1.0 towards `high`, or -1.0."""
    vertical: bool = False
    """Whether it goes along y instead, as a lift does."""
    turn_at_edges: bool = False
    """Whether it turns rather than walk off the ground. Looking for that is done in Python."""

    def update(self, dt: float) -> None:
        """Set its body's velocity."""
        place = self.transform.y if self.vertical else self.transform.x
        if place <= self.low:
            self.direction = 1.0
        elif place >= self.high:
            self.direction = -1.0
        if self.vertical:
            self.body.vy = self.direction * self.speed
            return
        if self.turn_at_edges and self.body.grounded and not self._has_ground_ahead(dt):
            self.direction = -self.direction
        self.body.vx = self.direction * self.speed

    def _has_ground_ahead(self, dt: float) -> bool:
        collider, place = self.entity[Collider], self.entity.world_transform
        step = abs(self.speed) * dt
        x = place.x + math.copysign(collider.width / 2 + step, self.direction)
        # Going downhill, it rests on its heel, and the ground is this far below its toe.
        drop = (collider.width + step) * math.tan(math.radians(min(max(self.body.max_slope, 0), 89)))
        feet = place.y + collider.height / 2
        below = x - 0.01, feet - 1, x + 0.01, feet + drop + 1
        return bool(self.world.space.in_area(*below, mask=collider.mask, ignore=self.entity, solid=True))

    @on(Hit)
    def _turn(self, hit: Hit) -> None:
        if self.vertical:
            if hit.normal_y:
                self.direction = math.copysign(1.0, hit.normal_y)
        elif hit.normal_x and -hit.normal_y < math.cos(math.radians(self.body.max_slope)) - 1e-9:
            self.direction = math.copysign(1.0, hit.normal_x)


class Bounce(Component):
    """Jumps when its body lands: at `speed`, or `elasticity` times the speed of its fall if that is more."""

    body: Body = sibling()
    """Its entity's body."""
    speed: float = 300.0
    """The least speed of a jump, in pixels a second."""
    _: KW_ONLY
    elasticity: float = 0.0
    """The share of its fall's speed with which it rebounds."""
    rest_speed: float = 30.0
    """A rebound slower than this is none, so that a ball comes to rest."""

    @on(Landed)
    def _jump(self, landing: Landed) -> None:
        rebound = self.elasticity * landing.speed
        speed = max(self.speed, rebound if rebound >= self.rest_speed else 0.0)
        if speed > 0:
            self.body.vy = -speed

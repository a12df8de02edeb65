"""A dozen components, written as games write them."""

import enum
import math

import pyengine as pe

WIDTH, HEIGHT = 800, 600


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))


def lerp(a: float, b: float, t: float) -> float:
    return a + (b - a) * t


class Velocity(pe.Component):
    dx: float = 0.0
    dy: float = 0.0


class Steer(pe.Component):
    """Seeks a target, with a limit on force."""

    velocity: Velocity = pe.sibling()
    target: pe.Entity | None = None
    speed: float = 120.0
    force: float = 40.0

    def update(self, dt: float) -> None:
        if self.target is None or not self.target.alive:
            return
        dx = self.target.transform.x - self.transform.x
        dy = self.target.transform.y - self.transform.y
        distance = math.hypot(dx, dy)
        if distance > 0:
            self.velocity.dx += (
                clamp(dx / distance * self.speed - self.velocity.dx, -self.force, self.force) * dt
            )
            self.velocity.dy += (
                clamp(dy / distance * self.speed - self.velocity.dy, -self.force, self.force) * dt
            )
        self.transform.x += self.velocity.dx * dt
        self.transform.y += self.velocity.dy * dt


class Homing(pe.Component):
    """Turns towards a target at a limited rate, and flies the way that it faces."""

    target: pe.Entity | None = None
    turn_rate: float = 90.0
    speed: float = 200.0

    def update(self, dt: float) -> None:
        own = self.transform
        if self.target:
            goal = self.target.transform
            wanted = math.degrees(math.atan2(goal.y - own.y, goal.x - own.x))
            turn = (wanted - own.rotation + 180) % 360 - 180
            own.rotation += clamp(turn, -self.turn_rate * dt, self.turn_rate * dt)
        heading = math.radians(own.rotation)
        own.x += math.cos(heading) * self.speed * dt
        own.y += math.sin(heading) * self.speed * dt


class Spring(pe.Component):
    SUBSTEPS = 4
    velocity: Velocity = pe.sibling()
    stiffness: float = 30.0
    damping: float = 0.2
    rest: float = 300.0

    def update(self, dt: float) -> None:
        step = dt / self.SUBSTEPS
        for _ in range(self.SUBSTEPS):
            pull = -self.stiffness * (self.transform.y - self.rest) - self.damping * self.velocity.dy
            self.velocity.dy += pull * step
            self.transform.y += self.velocity.dy * step


class Cooldown(pe.Component):
    timer: float = 0.0
    period: float = 0.7
    charges: int = 0

    @property
    def ready(self) -> bool:
        return self.timer <= 0

    def update(self, dt: float) -> None:
        self.timer = max(0, self.timer - dt)
        if self.ready:
            self.timer = self.period
            self.charges = min(self.charges + 1, 3)


class Mode(enum.Enum):
    IDLE = enum.auto()
    WALK = enum.auto()
    FLEE = enum.auto()


class Guard(pe.Component):
    mode: Mode = Mode.IDLE
    timer: float = 0.0

    def switch(self, mode: Mode, seconds: float) -> None:
        self.mode, self.timer = mode, seconds

    def update(self, dt: float) -> None:
        self.timer -= dt
        match self.mode:
            case Mode.IDLE:
                if self.timer <= 0:
                    self.switch(Mode.WALK, 2)
            case Mode.WALK:
                self.transform.x += 30 * dt
                if self.timer <= 0:
                    self.switch(Mode.FLEE, 1)
            case Mode.FLEE:
                self.transform.x -= 60 * dt
                if self.timer <= 0:
                    self.switch(Mode.IDLE, 1.5)


class Orbit(pe.Component):
    angle: float = 0.0
    radius: float = 80.0
    speed: float = 1.5

    def update(self, dt: float) -> None:
        self.angle = (self.angle + self.speed * dt) % math.tau
        self.transform.x = WIDTH / 2 + self.radius * math.cos(self.angle)
        self.transform.y = HEIGHT / 2 + self.radius * math.sin(self.angle)


class Wrap(pe.Component):
    velocity: Velocity = pe.sibling()

    def update(self, dt: float) -> None:
        self.transform.x = (self.transform.x + self.velocity.dx * dt) % WIDTH
        self.transform.y = (self.transform.y + self.velocity.dy * dt) % HEIGHT


class Fade(pe.Component):
    timer: float = 0.0
    duration: float = 6.0
    alpha: int = 255

    def update(self, dt: float) -> None:
        self.timer += dt
        t = clamp(self.timer / self.duration, 0, 1)
        self.alpha = round(lerp(255, 0, t * t * (3 - 2 * t)))
        self.transform.scale_x = self.transform.scale_y = lerp(1, 2, t)


class Wander(pe.Component):
    velocity: Velocity = pe.sibling()
    dice: pe.Dice = pe.sibling()
    jitter: float = 300.0

    def update(self, dt: float) -> None:
        self.velocity.dx += self.dice.uniform(-self.jitter, self.jitter) * dt
        self.velocity.dy += self.dice.uniform(-self.jitter, self.jitter) * dt
        self.transform.x += self.velocity.dx * dt
        self.transform.y += self.velocity.dy * dt


class Drag(pe.Component):
    velocity: Velocity = pe.sibling()
    friction: float = 0.1
    top_speed: float = 90.0

    def update(self, dt: float) -> None:
        velocity = self.velocity
        speed = math.sqrt(velocity.dx * velocity.dx + velocity.dy * velocity.dy)
        scale = min(1, self.top_speed / speed) * (1 - self.friction * dt) if speed else 0
        velocity.dx, velocity.dy = velocity.dx * scale, velocity.dy * scale


class Blink(pe.Component):
    ticks: int = 0
    frame: int = 0
    visible: bool = True

    def update(self, dt: float) -> None:
        self.ticks += 1
        self.frame = (self.ticks >> 3) & 3
        self.visible = self.ticks & 16 == 0 or self.transform.y > HEIGHT / 2


class Pace(pe.Component):
    left: float = 100.0
    right: float = 700.0
    speed: float = 50.0
    direction: int = 1

    def update(self, dt: float) -> None:
        self.transform.x += self.direction * self.speed * dt
        if self.transform.x >= self.right:
            self.direction = -1
        elif self.transform.x <= self.left:
            self.direction = 1
        self.transform.scale_x = self.direction


DOZEN = (Steer, Homing, Spring, Cooldown, Guard, Orbit, Wrap, Fade, Wander, Drag, Blink, Pace)

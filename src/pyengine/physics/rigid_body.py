"""Rigid bodies, which tumble, stack and push each other. pymunk simulates them."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, field
from typing import TYPE_CHECKING

from pyengine._core.ecs.linked_vec2 import LinkedVec2
from pyengine._core.support.errors import BadValueError, StateError
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, CheckedComponent, choice
from pyengine.ecs.delivery import Delivery
from pyengine.ecs.manager import Manager
from pyengine.ecs.order import Phase
from pyengine.ecs.transients import transient
from pyengine.physics.body import Movement
from pyengine.physics.collider import SHAPES, Untouch
from pyengine.values.points import Point, Points, as_points, coordinates

if TYPE_CHECKING:
    from pyengine._core.ecs.entity import Entity
    from pyengine.physics.simulation import Simulation

GRAVITY = 900.0


class RigidBody(CheckedComponent):
    """Puts its entity into a pymunk simulation, which needs the `physics` extra.

    Its shape is centered on the transform and turns with it; scale is ignored. Any field, and the transform,
    may be set at any time. Solid colliders and grids stop it too.
    """

    width: float = 16.0
    """In pixels."""
    height: float = 16.0
    """In pixels."""
    _: KW_ONLY
    shape: str = choice(SHAPES)
    """As a `Collider`'s."""
    points: Checked[Iterable[Point], Points] = Checked(as_points)
    """If there are any, the shape is instead the convex polygon around these, measured from the transform."""
    kind: str = choice(("dynamic", "kinematic", "static"))
    """Forces move a "dynamic" one; only its velocity, a "kinematic" one; nothing, a "static" one."""
    mass: float = 1.0
    """Above 0, in any unit. The moment of inertia follows from this and the shape."""
    friction: float = 0.7
    """With 0 it slides freely. A contact has the product of its two sides'."""
    elasticity: float = 0.0
    """From 0 to 1, how well it bounces. A contact has the product of its two sides'."""
    gravity: float = GRAVITY
    """Added to `vy` each second."""
    fixed_rotation: bool = False
    """Whether nothing can make it turn."""
    trigger: bool = False
    """Whether others pass through it, with a `Touch` and an `Untouch` in place of a `Hit`."""
    layer: int = 1
    """What it is, as bits."""
    mask: int = -1
    """The layers that it meets; by default, all."""
    vx: float = 0.0
    """Pixels a second, to the right."""
    vy: float = 0.0
    """Pixels a second, downwards."""
    spin: float = 0.0
    """Degrees a second, clockwise."""

    _shape: int = field(default=0, init=False, repr=False)
    _points: Points = field(default=(), init=False, repr=False)
    _kind: int = field(default=0, init=False, repr=False)

    __saved__ = be.tests(_points=be.many(tuple, be.point))

    @property
    def velocity(self) -> Vec2:
        """A copy of `vx` and `vy`. In the tick in which it was read, changing it changes them too."""
        return LinkedVec2(self.vx, self.vy, self, "vx", "vy")

    @velocity.setter
    def velocity(self, point: Point) -> None:
        checked = Vec2()
        checked.xy = point
        self.vx, self.vy = checked.x, checked.y

    def push(
        self, impulse_x: float | Point, impulse_y: float | None = None, *, at: Point | None = None
    ) -> None:
        """Give a dynamic body an impulse: mass times a change of velocity. `at` is a point of the world."""
        x, y = coordinates("push", impulse_x, impulse_y)
        at = None if at is None else coordinates("push", at, None)
        if not all(map(math.isfinite, (x, y, *(at or ())))):
            raise BadValueError(f"push() got ({x}, {y}) at {at}; give it finite numbers")
        self.world.manager(RigidBodies)._simulation.push(self, x, y, at)


class RigidBodies(Manager[RigidBody], phase=Phase.PHYSICS, after=Movement):
    """Steps the simulation, and only then sends the messages, so that handlers see a settled world."""

    _simulation: "Simulation" = transient()

    __saved__ = be.tests(_contacts=be.table(be.row(be.entity, be.entity), be.anything))

    def __init__(self) -> None:
        self._contacts: dict[tuple[Entity, Entity], bool] = {}
        try:
            from pyengine.physics.simulation import Simulation
        except ModuleNotFoundError as error:
            if error.name != "pymunk":
                raise
            raise StateError(
                "RigidBody needs pymunk; install the 'physics' extra, as in pyengine-ecs[physics], "
                "or run: pip install pymunk"
            ) from None
        self._simulation = Simulation(self.world, self._contacts)

    def __inexact__(self) -> str | None:
        for rigid in self.components:
            return (
                f"{rigid.entity!r} has a RigidBody, and as pymunk's space cannot be copied, a restore builds "
                "it afresh from positions and velocities, so the bodies will not repeat their paths exactly"
            )
        return None

    def __restored__(self) -> None:
        self._simulation = type(self._simulation)(self.world, self._contacts)
        for rigid in self.components:
            self._simulation._twins[rigid] = None

    def added(self, component: RigidBody) -> None:
        self._simulation.add(component)

    def removed(self, component: RigidBody) -> None:
        for other in self._simulation.remove(component):
            self.world.post(Untouch(component.entity), to=other)
            self.world.post(Untouch(other), to=component.entity)

    def update(self, dt: float) -> None:
        messages, fault = self._simulation.step(dt)
        with Delivery(fault) as delivery:
            for receiver, message in messages:
                delivery.send(receiver, message)

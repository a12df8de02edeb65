"""Bodies, which move by their velocity and slide along solids, and the messages that they send."""

from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.linked_vec2 import LinkedVec2
from pyengine._core.storage.column_map import ColumnMap
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs.component import Component
from pyengine.ecs.delivery import Delivery
from pyengine.ecs.determinism import replays_version_1
from pyengine.ecs.manager import Manager
from pyengine.ecs.order import Phase
from pyengine.values.points import Point


@dataclass(frozen=True, slots=True)
class Hit:
    """Sent to a body's entity when a solid stops it, pushes it, or has it inside.

    The normal points away from `other`. Resting on the same ground is no new hit.
    """

    other: Entity
    """The solid."""
    normal_x: float
    """The normal's x: -1 for a wall on its right."""
    normal_y: float
    """The normal's y: -1 for a floor."""
    speed: float = field(default=0.0, compare=False)
    """What it lost along the normal, in pixels a second."""


@dataclass(frozen=True, slots=True)
class Landed:
    """Sent after the `Hit` when a body comes down on `other` from the air, falling at `speed`."""

    other: Entity
    """The ground."""
    speed: float = field(default=0.0, compare=False)
    """How fast it was falling, in pixels a second."""


@dataclass(frozen=True, slots=True)
class Crushed:
    """Sent once to a body's entity when solids close in on it, and leave it no short way out."""

    other: Entity
    """The solid that moved into it, or else the one that it is deepest inside."""


# Hit handlers that do nothing unless the other entity has this component, with a `team` that is 0 or not the
# handler's own. The core makes no message for them otherwise, which in a crowd is nearly always.
RIVAL_HANDLERS: dict[object, type] = {}


class Body(Component):
    """Moves its entity in the `PHYSICS` phase, in pixels a second. With a `Collider`, solids stop it."""

    vx: float = 0.0
    """Pixels a second, to the right. A wall sets it to 0."""
    vy: float = 0.0
    """Pixels a second, downwards. A floor or a ceiling sets it to 0."""
    gravity: float = 0.0
    """Added to `vy` each second."""
    _: KW_ONLY
    max_slope: float = 50.0
    """In degrees, the steepest ground that it stands and walks on. With 0 it slides along every slant."""
    mass: float = 0.0
    """Two solid bodies that both have a mass push each other. With 0, it has a mass of 1 if it has no gravity
    and is a circle or has a `max_slope` of 0; otherwise it has none, and other solid bodies only stop it."""
    crushed: bool = field(default=False, init=False)
    """Whether it has been sent `Crushed`, and is still inside a solid."""
    grounded: bool = field(default=False, init=False)
    """Whether it ended its last move on top of a solid, and was not rising."""
    _ground: int = field(default=0, init=False, repr=False)  # the id of what it stands on
    _first_tick: int = field(default=0, init=False, repr=False)

    __added__: ClassVar[tuple[str, ...]] = ("mass", "crushed")

    # Each role that src/core/collision/motion.pyx reads, and the field that plays it.
    __body_columns__ = ColumnMap(
        vx="vx",
        vy="vy",
        gravity="gravity",
        max_slope="max_slope",
        mass="mass",
        crushed="crushed",
        grounded="grounded",
        ground="_ground",
        first_tick="_first_tick",
    )

    @property
    def velocity(self) -> Vec2:
        """A copy of `vx` and `vy`. In the tick in which it was read, changing it changes them too."""
        return LinkedVec2(self.vx, self.vy, self, "vx", "vy")

    @velocity.setter
    def velocity(self, point: Point) -> None:
        checked = Vec2()
        checked.xy = point
        self.vx, self.vy = checked.x, checked.y


class Movement(Manager[Body], phase=Phase.PHYSICS):
    """Moves every body, and only then sends the messages, so that handlers see a settled world."""

    def added(self, component: Body) -> None:
        # Like any component, one that is added during a tick first acts in the next.
        component._first_tick = self.world.tick + self.world._stepping

    def update(self, dt: float) -> None:
        space = self.world.space
        hits, fault = space._move(dt, replays_version_1())
        with Delivery(fault) as delivery:
            if hits:
                space._announce_hits(hits, (Hit, Landed, Crushed), RIVAL_HANDLERS, delivery.fail)

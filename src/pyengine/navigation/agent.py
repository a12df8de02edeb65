"""The component that walks its entity to a point or after another entity."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, cast

from pyengine._core.ecs.entity import Entity
from pyengine._core.navigation.steering import steer
from pyengine._core.snapshot.registry_state import is_present
from pyengine._core.storage.column_map import ColumnMap
from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs import state_tests as be
from pyengine.ecs.annotations import own_annotations
from pyengine.ecs.checked import Checked, CheckedComponent, not_negative
from pyengine.ecs.delivery import Delivery
from pyengine.ecs.manager import Manager
from pyengine.navigation.grid import NavGrid, as_point
from pyengine.physics.body import Body
from pyengine.physics.collider import Collider
from pyengine.physics.rigid_body import RigidBody
from pyengine.values.points import Point, is_point

_NO_TARGET, _POINT_TARGET = 0, -1  # as in src/core/navigation/steering.pyx; an entity is given by its id
_VELOCITIES = tuple((cls, ColumnMap(x="vx", y="vy")) for cls in (Body, RigidBody))
_SIZES = tuple((cls, ColumnMap(x="width", y="height")) for cls in (Collider, RigidBody))


@dataclass(frozen=True, slots=True)
class Arrived:
    """Sent to an agent's entity when it reaches its target, and again each time that it catches up."""

    target: Entity | Vec2
    """The entity or the point."""


class _Target:
    """Keeps a target in the columns that the core reads."""

    def __get__(self, agent: NavAgent | None, owner: type | None = None, /) -> Any:
        if agent is None:
            return self
        if agent._target == _POINT_TARGET:
            return Vec2(agent._goal_x, agent._goal_y)
        return agent._followed if agent._followed is not None and agent._followed.alive else None

    def __set__(self, agent: NavAgent, target: Entity | Point | None, /) -> None:
        followed, x, y = None, 0.0, 0.0
        if isinstance(target, Entity):
            _check_world(agent, "target", target)
            followed, code = target, target.id
        elif target is None:
            code = _NO_TARGET
        elif is_point(target):
            (x, y), code = as_point(f"{type(agent).__name__}.target", target), _POINT_TARGET
        else:
            raise ArgumentError(f"{type(agent).__name__}.target: {target!r} is no entity, point or None")
        # Games set it in every tick. The same target is then no new errand, unless it has since been moved.
        if (code, x, y) == (agent._target, agent._goal_x, agent._goal_y) and not _has_strayed(agent):
            agent._followed = followed
            return
        agent._followed, agent._target, agent._goal_x, agent._goal_y = followed, code, x, y
        agent._plan, agent.arrived, agent.unreachable = 0, False, False


class _Grid:
    """Keeps the id of a grid's entity in the column that the core reads."""

    def __get__(self, agent: NavAgent | None, owner: type | None = None, /) -> Any:
        if agent is None:
            return self
        entity = agent._grid_entity
        return entity.get(NavGrid) if entity is not None and entity.alive else None

    def __set__(self, agent: NavAgent, grid: NavGrid | None, /) -> None:
        if grid is not None:
            if not isinstance(grid, NavGrid):
                raise ArgumentError(f"{type(agent).__name__}.grid: {grid!r} is no NavGrid, nor None")
            if not is_present(grid):
                raise BadValueError(f"{type(agent).__name__}.grid: {grid!r} is in no world; spawn it first")
            _check_world(agent, "grid", grid.entity)
        agent._grid_entity = None if grid is None else grid.entity
        agent._grid, agent._plan = 0 if grid is None else grid.entity.id, 0


def _has_strayed(agent: NavAgent) -> bool:
    """Whether it has arrived at a point, and is no longer there."""
    if not (agent.arrived and agent._target == _POINT_TARGET and is_present(agent)):
        return False
    place = agent.entity.world_transform
    return math.hypot(place.x - agent._goal_x, place.y - agent._goal_y) > agent.stop_distance + 1e-5


def _check_world(agent: NavAgent, name: str, entity: Entity | None) -> None:
    if entity is not None and is_present(agent) and entity.world is not agent.world:
        raise BadValueError(f"{type(agent).__name__}.{name}: {entity!r} is in another world")


def _keep_radius(radius: float | None) -> float:
    return -1.0 if radius is None else not_negative(radius)


class NavAgent(CheckedComponent):
    """Walks its entity to its `target`, around the walls of a `NavGrid`, or straight if the world has none.

    It sets the velocity of the entity's `Body` or `RigidBody`. Without one, it moves the transform itself.
    Agents of one size with one goal share a flow field.
    """

    speed: float = 100.0
    """In pixels a second."""
    _: KW_ONLY
    target: Checked[Entity | Point | None, Entity | Vec2 | None] = cast(Any, _Target())
    """An entity to follow, a point to go to, or None to stand. It reads as None once the entity is dead."""
    stop_distance: float = 0.0
    """It has arrived when it is this near to the target, with no wall between them."""
    radius: Checked[float | None, float | None] = Checked(
        _keep_radius, lambda kept: None if kept < 0 else kept
    )
    """How far it keeps from walls. With None, the default, that is half the size of its collider, or 0."""
    grid: Checked[NavGrid | None, NavGrid | None] = cast(Any, _Grid())
    """The grid that it walks on. With None, the default, that is the first enabled one that it is in."""
    arrived: bool = field(default=False, init=False)
    """Whether it has reached the point, or is now with the entity."""
    unreachable: bool = field(default=False, init=False)
    """Whether no route leads to the target. It waits, and sets off if one opens."""
    vx: float = field(default=0.0, init=False)
    """The velocity that it last chose, in pixels a second to the right."""
    vy: float = field(default=0.0, init=False)
    """The same, downwards."""

    _radius: float = field(default=-1.0, init=False, repr=False)
    _target: int = field(default=_NO_TARGET, init=False, repr=False)
    _goal_x: float = field(default=0.0, init=False, repr=False)
    _goal_y: float = field(default=0.0, init=False, repr=False)
    _grid: int = field(default=0, init=False, repr=False)
    _followed: Entity | None = field(default=None, init=False, repr=False)
    _grid_entity: Entity | None = field(default=None, init=False, repr=False)
    # What it is heading for, as src/core/navigation/walking.pxd describes. A plan of 0 makes it choose again.
    _plan: int = field(default=0, init=False, repr=False)
    _aim: int = field(default=0, init=False, repr=False)
    _goal_key: int = field(default=-1, init=False, repr=False)
    # Where its body was a tick ago, and for how long it has been held up; see src/core/navigation/jams.pxd.
    _last_x: float = field(default=0.0, init=False, repr=False)
    _last_y: float = field(default=0.0, init=False, repr=False)
    _delay: int = field(default=0, init=False, repr=False)

    # Each role that src/core/navigation/steering.pyx reads, and the field that plays it.
    __agent_columns__ = ColumnMap(
        speed="speed",
        stop_distance="stop_distance",
        radius="_radius",
        target="_target",
        goal_x="_goal_x",
        goal_y="_goal_y",
        grid="_grid",
        vx="vx",
        vy="vy",
        arrived="arrived",
        unreachable="unreachable",
        plan="_plan",
        aim="_aim",
        goal_key="_goal_key",
        last_x="_last_x",
        last_y="_last_y",
        delay="_delay",
    )

    __saved__ = be.tests(_followed=be.maybe(be.entity), _grid_entity=be.maybe(be.entity))

    def __init_subclass__(cls, **options: Any) -> None:
        for name in ("target", "grid"):
            if name in vars(cls) or name in own_annotations(cls):
                raise ArgumentError(f"{cls.__name__} redefines {name!r}; pass it to the constructor instead")
        super().__init_subclass__(**options)

    def __post_init__(self) -> None:
        for name, value in (("speed", self.speed), ("stop_distance", self.stop_distance)):
            if not 0 <= value < math.inf:
                raise BadValueError(
                    f"{type(self).__name__}.{name} is {value}; give a finite number, 0 or more"
                )

    def start(self) -> None:
        """Tell its body, if it has one, that no slope is ground."""
        for name, entity in (("target", self._followed), ("grid", self._grid_entity)):
            if entity is not None and entity.world is not self.world:
                raise BadValueError(f"{type(self).__name__}.{name}: {entity!r} is in another world")
        if (body := self.entity.get(Body)) is not None:
            body.max_slope = 0.0

    def stop(self) -> None:
        """Bring its body to rest."""
        if (self.vx or self.vy) and self.entity.alive:
            body = self.entity.get(Body) or self.entity.get(RigidBody)
            if body is not None:
                body.vx = body.vy = 0.0
        self.vx = self.vy = 0.0


class Navigation(Manager[NavAgent]):
    """Steers every agent, and only then sends the messages."""

    def update(self, dt: float) -> None:
        grids = [(grid.entity.id, grid._synced()) for grid in self.world.query(NavGrid) if grid.enabled]
        arrivals, fault = steer(self.world, NavAgent, Arrived, _VELOCITIES, _SIZES, grids, dt)
        with Delivery(fault) as delivery:
            for agent, target in [(agent, agent.target) for agent in arrivals]:
                if target is not None:
                    delivery.send(agent, Arrived(target))

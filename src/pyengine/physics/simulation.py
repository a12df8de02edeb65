"""A world's pymunk space, kept in step with its rigid bodies. It returns messages, and sends none.

The collector frees pymunk's C objects as soon as it finds a world unreachable, yet a finalizer or a script's
`finally` block may use that world afterwards, or revive it. So every entry checks that the space is still
there, and builds another if not.
"""

import gc
import math
import sys
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import pymunk

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import BadValueError, RangeError
from pyengine.ecs.determinism import replays_version_1
from pyengine.physics import tunneling
from pyengine.physics.body import Hit
from pyengine.physics.collider import Touch, Untouch
from pyengine.physics.hulls import Edges, Role, Scenery, layers_meet, make_shape
from pyengine.physics.rigid_body import GRAVITY, RigidBody
from pyengine.physics.seams import WATCHED, Seams

if TYPE_CHECKING:
    from pyengine.world.world import World

_STEPS_A_SECOND = 180
_LARGEST = 1e12  # of any number, far below where the solver's own would overflow
_KINDS = {"dynamic": pymunk.Body.DYNAMIC, "kinematic": pymunk.Body.KINEMATIC, "static": pymunk.Body.STATIC}
_MOTION = ("Transform.x", "Transform.y", "Transform.rotation", "vx", "vy", "spin")

_Pair: TypeAlias = tuple[Entity, Entity]
_Callback: TypeAlias = Callable[[pymunk.Arbiter, pymunk.Space, object], None]
_Message: TypeAlias = tuple[Entity | RigidBody, object]


@dataclass
class _Twin:
    """A rigid body as pymunk has it."""

    body: pymunk.Body
    shape: pymunk.Shape
    build: tuple[object, ...]  # the fields that it was made from
    core: float  # the radius that is swept; it is swept in a step that takes it further than that
    motion: tuple[float, ...] = ()  # as in `_MOTION`, when the two last agreed


class Simulation:
    def __init__(self, world: "World", known: dict[_Pair, bool]) -> None:
        self._world = world
        self._swallowed: list[BaseException] = []
        self._twins: dict[RigidBody, _Twin | None] = {}  # None while it is left out
        self._newcomers: dict[RigidBody, int] = {}  # the tick in which each first moves
        self._met: dict[_Pair, list[_Message]] = {}  # in this tick, with what to say if that is news
        self._known = known  # in contact after the last tick; whether as a touch
        self._pairs_of: dict[Entity, list[_Pair]] | None = None  # the same by entity, once a removal asks
        self._postponed: list[Callable[[], None]] | None = None  # a list while `step` is using pymunk
        self._build_space()

    def _build_space(self) -> None:
        self._space = pymunk.Space()
        self._space.gravity = 0, GRAVITY
        self._space.iterations = 15
        if not sys.is_finalizing():  # it imports, which fails by then
            self._space.on_collision(begin=self._guarded(self._begin), separate=self._guarded(self._separate))
            self._space.on_collision(WATCHED, pre_solve=self._guarded(self._look_again))
        self._twins = dict.fromkeys(self._twins)
        self._roles: dict[pymunk.Shape, Role] = {}
        self._scenery = Scenery(self._world, self._space, self._roles)
        self._seams = Seams(self._roles)
        self._meeting: dict[frozenset[pymunk.Shape], _Pair] = {}
        # A weak reference with a callback is cleared before any finalizer runs, in every version of Python.
        self._intact = weakref.ref(self._space, id)

    def _check_space(self) -> None:
        if self._intact() is None:
            self._build_space()

    def add(self, rigid: RigidBody) -> None:
        _check_build(rigid)
        self._twins[rigid] = None
        self._newcomers[rigid] = self._world.tick + self._world._stepping

    def remove(self, rigid: RigidBody) -> list[Entity]:
        """Returns those that it was touching."""
        self._check_space()
        self._leave_out(rigid)
        self._twins.pop(rigid, None)
        self._newcomers.pop(rigid, None)
        entity = rigid.entity
        if self._pairs_of is None:
            self._pairs_of = {}
            for pair in self._known:
                for member in pair:
                    self._pairs_of.setdefault(member, []).append(pair)
        ended = self._pairs_of.pop(entity, ())
        return [pair[pair[0] == entity] for pair in ended if self._known.pop(pair, False)]

    def push(self, rigid: RigidBody, x: float, y: float, at: tuple[float, float] | None) -> None:
        self._check_space()
        if self._postponed is not None:  # from a signal handler; pymunk aborts if a body moves in mid-step
            self._postponed.append(lambda: self.push(rigid, x, y, at))
        elif rigid in self._twins and rigid.enabled and rigid.kind == "dynamic":
            body = self._read(rigid).body
            body.apply_impulse_at_world_point((x, y), at or body.local_to_world(body.center_of_gravity))
            (rigid.vx, rigid.vy), rigid.spin = body.velocity, math.degrees(body.angular_velocity)

    def step(self, dt: float) -> tuple[list[_Message], Exception | None]:
        """Returns the messages, and the error for the first body that was left out for its numbers."""
        self._check_space()
        was_enabled = gc.isenabled()
        postponed: list[Callable[[], None]] = []
        try:
            gc.disable()  # a finalizer could add or remove a body while pymunk is using it
            self._postponed = postponed
            return self._advance(dt)
        finally:
            self._postponed = None
            if was_enabled:
                gc.enable()
            for push in postponed:
                push()

    def _advance(self, dt: float) -> tuple[list[_Message], Exception | None]:
        fault, moving = None, []
        self._newcomers = {rigid: tick for rigid, tick in self._newcomers.items() if tick > self._world.tick}
        for rigid in self._twins:
            try:
                if not rigid.enabled or rigid in self._newcomers:
                    self._leave_out(rigid)
                elif (twin := self._read(rigid)).body.body_type != pymunk.Body.STATIC:
                    moving.append((rigid, twin))
            except BadValueError as error:
                self._leave_out(rigid)
                fault = fault or error
        dynamic = [(rigid, twin.body) for rigid, twin in moving if rigid.kind == "dynamic"]
        reaches = {rigid: _reach(rigid, dt) for rigid, _ in dynamic}
        self._scenery.renew(reaches.values(), dt)
        weighed = [(body, (r.gravity - GRAVITY) * r.mass) for r, body in dynamic if r.gravity != GRAVITY]
        steps = max(round(dt * _STEPS_A_SECOND), 1)
        swept = [] if replays_version_1() else [(twin, reaches[r]) for r, twin in moving if r in reaches]
        for _ in range(steps):
            self._stop_tunneling(swept, dt / steps)
            for body, force in weighed:
                body.force = 0, force
            self._space.step(dt / steps)
        for rigid, twin in moving:
            _write(rigid, twin)
        if self._swallowed:
            first, self._swallowed = self._swallowed[0], []
            raise first
        return list(self._news()), fault

    def _stop_tunneling(self, twins: list[tuple[_Twin, Edges]], dt: float) -> None:
        setbacks = []
        for twin, (left, top, right, bottom) in twins:
            velocity = twin.body.velocity
            if not twin.core < abs(velocity) * dt < _LARGEST:
                continue
            area = tunneling.swept_area(twin.body, twin.core, dt)
            if area[0] < left or area[1] < top or area[2] > right or area[3] > bottom:
                self._scenery.extend(area)
            setback, touched = tunneling.sweep(self._space, self._roles, twin.shape, twin.core, dt)
            for other in touched:
                first, second = self._roles[twin.shape].entity, self._roles[other].entity
                self._met.setdefault(_pair_of(first, second), _touches(first, second))
            if setback != (0, 0):
                setbacks.append((twin.body, setback))
        for body, setback in setbacks:  # only now, so that two fast bodies stop where they meet
            body.position += setback

    def _read(self, rigid: RigidBody) -> _Twin:
        """Tell pymunk of whatever the game has changed."""
        twin, build, motion = self._twins[rigid], _build_of(rigid), _motion_of(rigid)
        if twin is None or twin.build != build:
            _check_build(rigid)
            self._leave_out(rigid)
            twin = self._twins[rigid] = self._make(rigid, build)
        if twin.motion != motion:
            _check_motion(rigid, motion)
            body, (x, y, rotation, vx, vy, spin) = twin.body, motion
            body.angle = math.radians(rotation)
            body.position = x, y
            if rigid.kind != "static":
                body.velocity = vx, vy
                body.angular_velocity = 0 if rigid.fixed_rotation else math.radians(spin)
            self._space.reindex_shapes_for_body(body)
            twin.motion = motion
        return twin

    def _make(self, rigid: RigidBody, build: tuple[object, ...]) -> _Twin:
        body, across, down = pymunk.Body(body_type=_KINDS[rigid.kind]), rigid.width / 2, rigid.height / 2
        if rigid.points:
            shape: pymunk.Shape = pymunk.Poly(body, rigid.points)
        else:
            shape = make_shape(body, rigid.shape, (-across, -down, across, down))
        shape.friction, shape.elasticity, shape.sensor = rigid.friction, rigid.elasticity, rigid.trigger
        if rigid.kind == "dynamic":
            shape.mass = rigid.mass
        self._roles[shape] = Role(
            rigid.entity, rigid.layer, rigid.mask, rigid, False, rigid.kind == "dynamic"
        )
        self._space.add(body, shape)
        if rigid.kind == "dynamic" and rigid.fixed_rotation:
            body.moment = math.inf
        return _Twin(body, shape, build, tunneling.core_radius(shape))

    def _leave_out(self, rigid: RigidBody) -> None:
        if (twin := self._twins.get(rigid)) is not None:
            self._space.remove(twin.shape, twin.body)
            del self._roles[twin.shape]
            self._twins[rigid] = None

    def _guarded(self, callback: _Callback) -> _Callback:
        """pymunk only prints what a callback raises, Ctrl-C included, so keep it for `step` to raise."""

        def guarded(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
            try:
                callback(arbiter, space, data)
            except BaseException as error:
                self._swallowed.append(error)

        return guarded

    def _begin(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        shapes, normal = arbiter.shapes, arbiter.normal  # which points from the first to the second
        first, second = self._roles[shapes[0]], self._roles[shapes[1]]
        if not replays_version_1():
            if not (first.is_dynamic or second.is_dynamic or None not in (first.body, second.body)):
                # A collider is only copied near a dynamic body, so nothing else can be told of it reliably.
                arbiter.process_collision = False
                return
            if layers_meet(first, second) and self._seams.hold_off(arbiter, space):
                return
        if not _interact(first, second, normal.y):
            arbiter.process_collision = False
            return
        news: list[_Message]
        if shapes[0].sensor or shapes[1].sensor:
            news = _touches(first.entity, second.entity)
        else:
            point = arbiter.contact_point_set.points[0].point_a
            one, two = (body.velocity_at_world_point(point) for body in arbiter.bodies)
            speed = max((one - two).dot(normal), 0.0)
            news = [
                (own.body, Hit(other.entity, sign * normal.x + 0.0, sign * normal.y + 0.0, speed))
                for own, other, sign in ((first, second, -1), (second, first, 1))
                if own.body is not None and own.body.kind == "dynamic"
            ]
        if news:
            pair = self._meeting[frozenset(shapes)] = _pair_of(first.entity, second.entity)
            self._met.setdefault(pair, news)

    def _look_again(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        if self._seams.holds(arbiter):
            arbiter.process_collision = True
            self._begin(arbiter, space, data)

    def _separate(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        self._meeting.pop(frozenset(arbiter.shapes), None)
        self._seams.release(arbiter)

    def _news(self) -> Iterator[_Message]:
        """Contacts are between entities, so rolling from one tile to the next is no news."""
        met, self._met, self._pairs_of = self._met, {}, None
        for pair in sorted(met, key=lambda pair: (pair[0].id, pair[1].id)):
            if pair not in self._known:
                self._known[pair] = isinstance(met[pair][0][1], Touch)
                yield from met[pair]
        lasting = set(self._meeting.values())
        for first, second in [pair for pair in self._known if pair not in lasting]:
            if self._known.pop((first, second)):
                yield from ((first, Untouch(second)), (second, Untouch(first)))


def _interact(first: Role, second: Role, normal_y: float) -> bool:
    if (first.one_way and normal_y > -0.5) or (second.one_way and normal_y < 0.5):
        return False
    return layers_meet(first, second)


def _pair_of(first: Entity, second: Entity) -> _Pair:
    return (first, second) if first.id < second.id else (second, first)


def _touches(first: Entity, second: Entity) -> list[_Message]:
    return [(first, Touch(second)), (second, Touch(first))]


def _build_of(rigid: RigidBody) -> tuple[object, ...]:
    geometry = rigid.width, rigid.height, rigid.shape, rigid.points
    substance = rigid.mass, rigid.friction, rigid.elasticity, rigid.gravity
    return geometry, substance, rigid.kind, rigid.fixed_rotation, rigid.trigger, rigid.layer, rigid.mask


def _motion_of(rigid: RigidBody) -> tuple[float, ...]:
    return *rigid.entity.world_transform[:3], rigid.vx, rigid.vy, rigid.spin


def _reach(rigid: RigidBody, dt: float) -> Edges:
    """Around everywhere that it is likely to be in this tick."""
    x, y, *_ = rigid.entity.world_transform
    radius = max(math.hypot(*point) for point in rigid.points or [(rigid.width / 2, rigid.height / 2)])
    radius += math.hypot(rigid.vx, rigid.vy) * dt + 8
    return x - radius, y - radius, x + radius, y + radius


def _write(rigid: RigidBody, twin: _Twin) -> None:
    body, transform, parent = twin.body, rigid.transform, rigid.entity.parent
    position, rotation = body.position, math.degrees(body.angle)
    if parent is not None:
        x, y, turned, scale_x, scale_y = parent.world_transform
        position = (position - (x, y)).rotated_degrees(-turned)
        position = pymunk.Vec2d(position.x / (scale_x or 1), position.y / (scale_y or 1))
        rotation = (rotation - turned) * (-1 if (scale_x < 0) != (scale_y < 0) else 1)
    (transform.x, transform.y), transform.rotation = position, rotation
    (rigid.vx, rigid.vy), rigid.spin = body.velocity, math.degrees(body.angular_velocity)
    twin.motion = _motion_of(rigid)


def _refuse(rigid: RigidBody, name: str, value: object, fix: str) -> BadValueError:
    where = name if "." in name else f"{type(rigid).__name__}.{name}"
    return RangeError(f"{where} on {rigid.entity!r} is {value}; {fix}")


def _check_build(rigid: RigidBody) -> None:
    """pymunk ends the process over some bad numbers, so none may reach it."""
    least = {
        "width": 1e-3,
        "height": 1e-3,
        "mass": 1e-9,
        "friction": 0,
        "elasticity": 0,
        "gravity": -_LARGEST,
    }
    for name, low in least.items():
        if not low <= getattr(rigid, name) <= _LARGEST:
            raise _refuse(rigid, name, getattr(rigid, name), f"give it a number from {low:g} to {_LARGEST:g}")
    points = rigid.points
    if points and not (
        all(abs(x) <= _LARGEST and abs(y) <= _LARGEST for x, y in points)
        and pymunk.Poly(None, points).area > 1e-6
    ):
        raise _refuse(rigid, "points", points, "give it at least three finite points that are not in a line")


def _check_motion(rigid: RigidBody, motion: tuple[float, ...]) -> None:
    for name, value in zip(_MOTION, motion, strict=True):
        if not abs(value) <= _LARGEST:
            raise _refuse(rigid, name, value, f"give it a number within {_LARGEST:g} of 0")

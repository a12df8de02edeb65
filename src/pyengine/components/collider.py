"""Collision boxes, and the messages that say when two of them begin and cease to overlap."""

from dataclasses import dataclass, field
from math import inf

from pyengine._core.entity import Entity
from pyengine._core.errors import BadValueError
from pyengine.component import Component
from pyengine.components.delivery import Delivery
from pyengine.manager import Manager
from pyengine.order import Phase


@dataclass(frozen=True, slots=True)
class Touch:
    """Sent to both entities when their colliders begin to overlap, or a body crosses one within a tick."""

    other: Entity


@dataclass(frozen=True, slots=True)
class Untouch:
    """Sent once for each `Touch`, when the overlap ends. `other` may have just died."""

    other: Entity


class Collider(Component):
    """A box centred on the entity's world position. It ignores rotation and scale.

    A `solid` one stops bodies; a `one_way` one stops only those that come from above. While it is not
    `enabled`, it is not there.
    """

    width: float
    height: float
    solid: bool = False
    one_way: bool = False
    # Where it was after bodies last moved, which tells how far a platform must carry its riders.
    _last_x: float = field(default=0.0, init=False, repr=False)
    _last_y: float = field(default=0.0, init=False, repr=False)
    _placed: bool = field(default=False, init=False, repr=False)

    def __post_init__(self) -> None:
        for name, size in (("width", self.width), ("height", self.height)):
            if not 0 <= size < inf:
                raise BadValueError(
                    f"{type(self).__name__}.{name} is {size}; give it a finite size of 0 or more"
                )


class Touches(Manager[Collider], phase=Phase.LATE):
    """Compares the overlaps after `PHYSICS` with those that it has announced."""

    def __init__(self) -> None:
        # Dicts as ordered sets, which keep the messages in a deterministic order.
        self._pairs: dict[tuple[Entity, Entity], None] = {}
        self._partners: dict[Entity, dict[Entity, None]] = {}

    def added(self, component: Collider) -> None:
        component._placed = False  # it may be a copy of one that is elsewhere

    def removed(self, component: Collider) -> None:
        # Posted at once rather than found next tick, when look-ups through a dead entity would fail.
        entity = component.entity
        if not entity.alive:
            for other in list(self._partners.get(entity, ())):
                self._unlink(entity, other)
                self.world.post(Untouch(entity), to=other)

    def update(self, dt: float) -> None:
        met, passed, fault = self.world.space._contacts(True)
        overlapping = set(met).difference(passed)
        begun = [pair for pair in met if pair not in self._pairs]
        ended = [pair for pair in self._pairs if pair not in overlapping]
        with Delivery(fault) as delivery:
            for pair in ended:
                self._end(*pair, delivery)
            for pair in begun:
                self._begin(*pair, delivery)
                if pair not in overlapping:
                    self._end(*pair, delivery)

    def _begin(self, first: Entity, second: Entity, delivery: Delivery) -> None:
        # A bullet that its first touch has used up touches nothing more.
        if _is_present(first) and _is_present(second):
            self._pairs[first, second] = None
            self._partners.setdefault(first, {})[second] = None
            self._partners.setdefault(second, {})[first] = None
            delivery.send(first, Touch(second))
            delivery.send(second, Touch(first))

    def _end(self, first: Entity, second: Entity, delivery: Delivery) -> None:
        if (first, second) in self._pairs:
            self._unlink(first, second)
            delivery.send(first, Untouch(second))
            delivery.send(second, Untouch(first))

    def _unlink(self, first: Entity, second: Entity) -> None:
        for entity, other in ((first, second), (second, first)):
            self._pairs.pop((entity, other), None)
            del self._partners[entity][other]
            if not self._partners[entity]:
                del self._partners[entity]


def _is_present(entity: Entity) -> bool:
    collider = entity.get(Collider) if entity.alive else None
    return collider is not None and collider.enabled

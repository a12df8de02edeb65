"""Collision shapes, and the messages that say when two of them begin and cease to overlap."""

from dataclasses import KW_ONLY, dataclass, field
from math import inf

from pyengine._core.ecs.entity import Entity
from pyengine._core.storage.column_map import ColumnMap
from pyengine._core.support.errors import BadValueError
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import CheckedComponent, choice
from pyengine.ecs.delivery import Delivery
from pyengine.ecs.manager import Manager
from pyengine.ecs.order import Phase


@dataclass(frozen=True, slots=True)
class Touch:
    """Sent to both entities when their colliders begin to overlap, or a body crosses one within a tick."""

    other: Entity
    """The entity that it has begun to overlap."""


@dataclass(frozen=True, slots=True)
class Untouch:
    """Sent once for each `Touch`, when the overlap ends. `other` may have just died."""

    other: Entity
    """The entity that it no longer overlaps."""


SHAPES = ("box", "circle", "rising", "falling", "ceiling_rising", "ceiling_falling")


class Collider(CheckedComponent):
    """A box, circle or slope centered on the entity's world position. It ignores rotation and scale.

    While it is not `enabled`, it is not there.
    """

    width: float
    """In pixels."""
    height: float
    """In pixels."""
    solid: bool = False
    """Whether it stops bodies. One that is neither this nor `one_way` is a trigger."""
    one_way: bool = False
    """Whether it stops only bodies that come down on its top, whatever `solid` is."""
    _: KW_ONLY
    shape: str = choice(SHAPES)
    """One of "box"; "circle", the largest that fits; "rising" or "falling" from left to right, the half of
    the box under a diagonal; "ceiling_rising" or "ceiling_falling", the half over it."""
    layer: int = 1
    """What it is, as bits."""
    mask: int = -1
    """The layers that it meets; by default, all. Two colliders meet only if each is in the other's mask."""

    _shape: int = field(default=0, init=False, repr=False)
    # Where it was after bodies last moved, which tells how far a platform must carry its riders.
    _last_x: float = field(default=0.0, init=False, repr=False)
    _last_y: float = field(default=0.0, init=False, repr=False)
    _placed: bool = field(default=False, init=False, repr=False)

    # Each role that src/core/collision/colliders.pyx reads, and the field that plays it.
    __collider_columns__ = ColumnMap(
        width="width",
        height="height",
        solid="solid",
        one_way="one_way",
        shape="_shape",
        layer="layer",
        mask="mask",
        last_x="_last_x",
        last_y="_last_y",
        placed="_placed",
    )

    def __post_init__(self) -> None:
        for name, size in (("width", self.width), ("height", self.height)):
            if not 0 <= size < inf:
                raise BadValueError(
                    f"{type(self).__name__}.{name} is {size}; give it a finite size of 0 or more"
                )


class Touches(Manager[Collider], phase=Phase.LATE):
    """Compares the overlaps after `PHYSICS` with those that it has announced."""

    __saved__ = be.tests(
        _entries=be.a(bytearray),
        _bare=be.many(list, be.entity),
        _owed=be.many(list, be.row(be.entity, be.entity)),
    )

    def __init__(self) -> None:
        self._entries = bytearray()  # the core's record of those
        self._bare: list[Entity] = []  # which lost a collider since, and lived
        self._owed: list[tuple[Entity, Entity]] = []  # who is due an Untouch, and of whom

    def added(self, component: Collider) -> None:
        component._placed = False  # it may be a copy of one that is elsewhere

    def removed(self, component: Collider) -> None:
        # Posted at once rather than found next tick, when look-ups through a dead entity would fail.
        entity = component.entity
        if not entity.alive:
            for other in self.world.space._end_touches(self._entries, entity.id):
                self.world.post(Untouch(entity), to=other)
        elif entity.loaded:
            self._bare.append(entity)
        else:  # the components of its next load have heard of no touch
            self._end_touches(entity)

    def update(self, dt: float) -> None:
        space = self.world.space
        for entity in self._bare:
            if not entity.alive:
                self._end_touches(entity)
        owed, self._owed, self._bare = self._owed, [], []
        self._entries, changes, fault = space._compare(self._entries, (Touch, Untouch))
        with Delivery(fault) as delivery:
            for other, entity in owed:
                delivery.send(other, Untouch(entity))
            space._announce(self._entries, changes, delivery.send)

    def _end_touches(self, entity: Entity) -> None:
        self._owed += [(other, entity) for other in self.world.space._end_touches(self._entries, entity.id)]

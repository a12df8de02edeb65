"""Volumes that send `Touch` and `Untouch` when they begin and cease to overlap. They stop nothing."""

from dataclasses import KW_ONLY, field
from typing import TypeAlias

from pyengine._core.ecs.entity import Entity
from pyengine._core.spatial3d.overlaps import overlapping
from pyengine._core.spatial3d.placements import Placements
from pyengine._core.storage.column_map import ColumnMap
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import checked, not_negative
from pyengine.ecs.delivery import Delivery
from pyengine.ecs.manager import Manager
from pyengine.ecs.order import Phase
from pyengine.ecs.transients import transient
from pyengine.physics.collider import Touch, Untouch
from pyengine.scene3d.placed import Placed, placements_of

_Pair: TypeAlias = tuple[int, int]  # of ids, the lower first


class Trigger3D(Placed):
    """A volume at its entity, which turns and scales with it. If not `enabled`, it is not there."""

    _: KW_ONLY
    layer: int = 1
    """What it is, as bits."""
    mask: int = -1
    """The layers that it meets; by default, all. Two triggers meet only if each is in the other's mask."""
    offset_x: float = 0.0
    """Where its center is, in its entity's own space."""
    offset_y: float = 0.0
    """The same for y: half the height of a character whose origin is at its feet."""
    offset_z: float = 0.0
    """The same for z."""

    # Each role that src/core/spatial3d/overlaps.pyx reads, and the field that plays it.
    __trigger_columns__ = ColumnMap(
        layer="layer", mask="mask", offset_x="offset_x", offset_y="offset_y", offset_z="offset_z"
    )


class SphereTrigger(Trigger3D):
    """A sphere that sends `pe.Touch` to both entities when another trigger enters it, and later `Untouch`."""

    radius: float = checked(not_negative)
    """It is multiplied by its entity's largest scale."""
    _: KW_ONLY
    swept: bool = False
    """Whether it touches all that lies between its last place and this one, as a bullet must."""

    _radius: float = field(default=0.5, init=False)
    _last_x: float = field(default=0.0, init=False, repr=False)
    _last_y: float = field(default=0.0, init=False, repr=False)
    _last_z: float = field(default=0.0, init=False, repr=False)
    _placed: bool = field(default=False, init=False, repr=False)

    __trigger_columns__ = Trigger3D.__trigger_columns__.plus(
        radius="_radius",
        swept="swept",
        last_x="_last_x",
        last_y="_last_y",
        last_z="_last_z",
        placed="_placed",
    )

    def __teleported__(self) -> None:
        """Begin the next sweep here."""
        self._placed = self.swept
        if self.swept:
            center = self.transform3d.to_world((self.offset_x, self.offset_y, self.offset_z))
            self._last_x, self._last_y, self._last_z = center


class BoxTrigger(Trigger3D):
    """A box that sends `pe.Touch` to both entities when another trigger enters it, and later `Untouch`."""

    width: float = checked(not_negative)
    """Along its entity's x."""
    height: float = checked(not_negative)
    """Along its entity's y."""
    depth: float = checked(not_negative)
    """Along its entity's z."""

    _width: float = field(default=1.0, init=False)
    _height: float = field(default=1.0, init=False)
    _depth: float = field(default=1.0, init=False)

    __trigger_columns__ = Trigger3D.__trigger_columns__.plus(width="_width", height="_height", depth="_depth")


class Touches3D(Manager[Trigger3D], phase=Phase.LATE):
    """Compares the overlaps with those that it has announced."""

    _placements: Placements | None = transient()

    __saved__ = be.tests(
        _touching=be.table(be.row(be.whole, be.whole), be.row(be.entity, be.entity)),
        _partners=be.table(be.whole, be.many(set, be.whole)),
    )

    def __init__(self) -> None:
        self._touching: dict[_Pair, tuple[Entity, Entity]] = {}
        self._partners: dict[int, set[int]] = {}  # the same by each id, so that a death costs no search

    def added(self, component: Trigger3D) -> None:
        if isinstance(component, SphereTrigger):
            component.__teleported__()

    def removed(self, component: Trigger3D) -> None:
        # Posted at once rather than found next tick, when look-ups through a dead entity would fail.
        entity, own = component.entity, component.entity.id
        if entity.alive and entity.loaded:
            return
        for other in sorted(self._partners.get(own, ())):
            if (pair := self._part((min(own, other), max(own, other)))) is not None:
                self.world.post(Untouch(entity), to=pair[own < other])

    def update(self, dt: float) -> None:
        if self._placements is None:
            self._placements = placements_of(self.world)
        now, touching = overlapping(self._placements, Trigger3D), self._touching
        if now.keys() == touching.keys():
            return
        with Delivery(None) as delivery:
            for key in sorted(touching.keys() - now.keys()):
                if (pair := self._part(key)) is not None:
                    _send_both(delivery, Untouch, *pair)
            for _, key in sorted((now[key][0], key) for key in now.keys() - touching.keys()):
                if all(entity.alive and entity.loaded for entity in now[key][1:]):  # despite earlier handlers
                    touching[key] = now[key][1:]
                    for own, other in (key, key[::-1]):
                        self._partners.setdefault(own, set()).add(other)
                    _send_both(delivery, Touch, *now[key][1:])

    def _part(self, key: _Pair) -> tuple[Entity, Entity] | None:
        """Forget a touch. Returns its entities, unless it has ended already."""
        for own, other in (key, key[::-1]):
            partners = self._partners.get(own, set())
            partners.discard(other)
            if not partners:
                self._partners.pop(own, None)
        return self._touching.pop(key, None)


def _send_both(delivery: Delivery, message: type[Touch | Untouch], first: Entity, second: Entity) -> None:
    for entity, other in ((first, second), (second, first)):
        if entity.alive:
            delivery.send(entity, message(other))

"""Drag and drop, by the mouse or by keys. focus.py decides when a drag begins and ends."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.flagged import flagged
from pyengine._core.storage.column_map import ColumnMap
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import checked
from pyengine.ui.container import Container, container_of
from pyengine.ui.geometry import box_of, center, to_local
from pyengine.ui.navigation import pick
from pyengine.ui.pointer import hover_in, mouse_in
from pyengine.ui.scroll import scrolls_around, true_box
from pyengine.ui.stacks import Stack
from pyengine.ui.tree import is_within, standing_of
from pyengine.ui.widget import LIFT, Element, Liftable, Pointable, as_callback, call_back

_SLACK = 3.0  # pixels that a click may wander before it is a drag
_CARRIED = complex(3, -3)  # how far from its target's center keys hold an entity, so that both show


@dataclass(frozen=True, slots=True)
class Dropped:
    """Sent to both entities, and posted to subscribers, when the player drops one on the other."""

    entity: Entity
    """The one that was dragged. It is back where it came from, for the game to move."""
    target: Entity
    """The one with the `DropTarget`."""


class DropTarget(Pointable, Element):
    """Lets the player drop a `Draggable` on its entity: `pe.DropTarget(on_drop=equip)`."""

    _: KW_ONLY
    on_drop: Callable[[Entity], object] | None = checked(as_callback)
    """Called with the entity that was dropped."""
    accepts: Callable[[Entity], object] | None = checked(as_callback)
    """Says whether an entity may be dropped here. With None, any may."""

    _on_drop: Callable[[Entity], object] | None = field(default=None, init=False)
    _accepts: Callable[[Entity], object] | None = field(default=None, init=False)

    __saved__ = be.tests(_on_drop=be.maybe(callable), _accepts=be.maybe(callable))

    def _takes(self, entity: Entity) -> bool:
        if not (self.enabled and standing_of(self.entity).enabled) or is_within(self.entity, entity):
            return False
        return self.accepts is None or bool(call_back(self, "accepts", self.accepts, entity))


class Draggable(Liftable, Element):
    """Lets the player drag its entity onto a `DropTarget`. On a button, the keys and a pad can too."""

    _by_keys: bool = field(default=False, init=False)
    _home: tuple[float, float] = field(default=(0.0, 0.0), init=False)
    _grip: tuple[float, float] = field(default=(0.0, 0.0), init=False)  # the mouse, from its position
    _target: Entity | None = field(default=None, init=False)

    __group_columns__ = ColumnMap(visible="_lifted", passes=LIFT)
    __saved__ = be.tests(_home=be.point, _grip=be.point, _target=be.maybe(be.entity))

    @property
    def dragging(self) -> bool:
        """Whether the player is holding it."""
        return self._lifted

    @property
    def target(self) -> Entity | None:
        """The entity that it would be dropped on now."""
        return self._target if self._target is not None and self._target.alive else None

    @property
    def _blocks(self) -> bool:
        return self.enabled

    @property
    def _is_usable(self) -> bool:
        if not (self.entity.alive and self.enabled and self.entity.get(Draggable) is self):
            return False
        standing = standing_of(self.entity)
        return standing.shows and standing.enabled

    def _grab(self, *, by_keys: bool) -> None:
        transform = self.transform
        grip = mouse_in(self.entity, self.entity.parent) - complex(transform.x, transform.y)
        self._home, self._grip = (transform.x, transform.y), (grip.real, grip.imag)
        self._by_keys = self._lifted = by_keys
        if by_keys:
            self._move_to(complex(*self._home) + _CARRIED)

    def _follow_mouse(self, modal: Container | None) -> None:
        entity = self.entity
        place = mouse_in(entity, entity.parent) - complex(*self._grip)
        self._lifted |= abs(place - complex(*self._home)) > _SLACK
        if self._lifted:
            self._move_to(place)
            targets = (other.get(DropTarget) for other in hover_in(self.world, modal, entity).entities)
            self._target = next((each.entity for each in targets if each and each._takes(entity)), None)

    def _step(self, step: complex, modal: Container | None) -> None:
        """Carry it to the next target that way."""
        targets = [
            target.entity
            for unseen in (False, True)
            for target in flagged(self.world, DropTarget, "_unseen", unseen)
            if standing_of(target.entity).shows
            and (modal is None or is_within(target.entity, modal.entity))
            and target._takes(self.entity)
        ]
        ahead, behind = pick(true_box(self.target or self.entity), targets, step)
        if (target := ahead or behind) is not None:
            self._target = target
            for scroll in scrolls_around(target):
                scroll.show(target)

    def _keep_up(self) -> None:
        """After a layout, which may have scrolled its parent."""
        if self._by_keys:
            self._follow_target()
        else:
            self._move_to(mouse_in(self.entity, self.entity.parent) - complex(*self._grip))

    def _follow_target(self) -> None:
        if (target := self.target) is not None:
            place = to_local(self.entity.parent, center(true_box(target)))
            self._move_to(place - center(box_of(self.entity)) + _CARRIED)

    def _move_to(self, place: complex) -> None:
        if place == place:  # not NaN
            self.transform.x, self.transform.y = place.real, place.imag

    def _put_back(self) -> Entity | None:
        """Returns the entity that it was over."""
        entity, target, was_lifted = self.entity, self.target, self._lifted
        self._lifted, self._by_keys, self._target = False, False, None
        if was_lifted and entity.alive:
            entity.transform.x, entity.transform.y = self._home
            for scroll in scrolls_around(entity):
                scroll._window = None  # so that its row can go out of sight
            stack = container_of(entity.parent)
            if isinstance(stack, Stack) and entity in stack._spots:  # which may have changed meanwhile
                stack._move(entity, *stack._spots[entity])
        return target

    def _drop(self) -> None:
        entity, target = self.entity, self._put_back()
        if target is None or (receiver := target.get(DropTarget)) is None:
            return
        news, callback = Dropped(entity, target), receiver.on_drop
        self.world.post(news)
        for party in (entity, target):
            if party.alive:
                party.send(news)
        if entity.alive:
            call_back(receiver, "on_drop", callback, entity)

"""Keeping only the entities near the camera loaded."""

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import BadValueError, StateError
from pyengine.ecs import state_tests as be
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.ecs.order import Phase
from pyengine.graphics.camera import Camera


class Streamed(Component):
    """Unloads its prefab's entity when far from every camera's view, and loads it again when near."""

    margin: float = 64.0
    """It is loaded when its position is within this many pixels of a view."""
    slack: float = 32.0
    """It is unloaded only this much further out, so that one at the edge does not flicker."""


class _Streaming(Manager[Streamed], phase=Phase.LATE, after=Camera):
    """Remembers the entities that it unloaded, since their `Streamed` goes with their other components."""

    __saved__ = be.tests(_far=be.table(be.number, be.table(be.entity, be.anything)))

    def __init__(self) -> None:
        self._far: dict[float, dict[Entity, None]] = {}  # by margin

    def added(self, component: Streamed) -> None:
        entity = component.entity
        if not entity._has_recipe:
            raise StateError(
                f"{entity!r} is Streamed but could not be loaded again; spawn it from a @pe.prefab"
            )
        if not (component.margin >= 0 and component.slack >= 0):
            raise BadValueError(f"{component!r} on {entity!r} needs a margin and a slack of 0 or more")
        for far in self._far.values():
            far.pop(entity, None)

    def update(self, dt: float) -> None:
        views = [camera.view for camera in self.world.query(Camera) if camera.enabled]
        if not views:
            return
        for streamed in self.world._beyond(Streamed, *views[0]):
            entity, reach = streamed.entity, streamed.margin + streamed.slack
            x, y, *_ = entity.world_transform
            if streamed.enabled and not any(
                left - reach <= x <= right + reach and top - reach <= y <= bottom + reach
                for left, top, right, bottom in views
            ):
                self._far.setdefault(streamed.margin, {})[entity] = None
                entity.unload()
        for margin, far in list(self._far.items()):
            for left, top, right, bottom in views:
                for entity in self.world._within(
                    far, left - margin, top - margin, right + margin, bottom + margin
                ):
                    far.pop(entity, None)
                    entity.load()
            if self.world.tick % 256 == 0:
                self._far[margin] = {entity: None for entity in far if entity.alive}

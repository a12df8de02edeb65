"""The manager of containers, anchors, tooltips and draggables."""

from pyengine._core.ecs.entity import Entity
from pyengine.ecs import state_tests as be
from pyengine.ecs.manager import Manager
from pyengine.ecs.order import Phase
from pyengine.ui.container import Container, container_of
from pyengine.ui.dragging import Draggable
from pyengine.ui.focus import Focus
from pyengine.ui.layout import lay_out
from pyengine.ui.tooltip import Tooltip
from pyengine.ui.widget import Element, Widget


class Layouts(Manager[Element], phase=Phase.INPUT):
    """Lays out what changed between ticks. A manager rather than hooks, which a subclass would replace."""

    __saved__ = be.tests(_links=be.maybe(be.table(be.entity, be.flag)))

    def __init__(self) -> None:
        # Since the last layout: each entity whose children have changed, and with True each that has a new
        # parent. The core fills it, or makes it None if there are too many.
        self._links: dict[Entity, bool] | None = {}
        self.world._layouts = self

    def added(self, component: Element) -> None:
        self.world.manager(Focus)  # even with no control: for the mouse, and for `settle`
        if isinstance(component, Widget):
            component._started = component._stale = True
        if isinstance(component, Container):
            component._join()
        self._refit(component.entity)

    def removed(self, component: Element) -> None:
        if isinstance(component, Widget):
            component._started = False
        elif isinstance(component, Tooltip):
            component._hide()
        elif isinstance(component, Draggable):
            component._put_back()
        if component.entity.alive:
            self._reconsider(component.entity, *component.entity.children)
            self._refit(component.entity)

    def update(self, dt: float) -> None:
        lay_out(self.world)

    def _reconsider(self, *entities: Entity) -> None:
        if self._links is not None:
            self._links |= dict.fromkeys(entities, True)

    def _refit(self, entity: Entity) -> None:
        if (parent := container_of(entity.parent)) is not None and entity in parent._extents:
            parent._forget(entity)
            parent._stale = True

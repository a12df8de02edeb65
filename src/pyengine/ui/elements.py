"""The manager of containers, anchors, tooltips and draggables."""

from pyengine._core.ecs.entity import Entity
from pyengine.ecs.manager import Manager
from pyengine.ecs.order import Phase
from pyengine.input.default_bindings import BACK_BINDINGS, PAGE_BINDINGS, bind_missing
from pyengine.ui.container import container_of
from pyengine.ui.dragging import Draggable
from pyengine.ui.focus import Focus
from pyengine.ui.layout import lay_out
from pyengine.ui.scroll import Scroll
from pyengine.ui.tooltip import Tooltip
from pyengine.ui.widget import Element, Widget


class Layouts(Manager[Element], phase=Phase.INPUT):
    """Lays out what changed between ticks. A manager rather than hooks, which a subclass would replace."""

    def added(self, component: Element) -> None:
        self.world.manager(Focus)  # even with no control: for the mouse, and for `settle`
        if isinstance(component, Scroll):
            bind_missing(self.world.input, PAGE_BINDINGS)
        if isinstance(component, Draggable):
            bind_missing(self.world.input, BACK_BINDINGS)
        if isinstance(component, Widget):
            component._started = component._stale = True
        self._refit(component.entity)

    def removed(self, component: Element) -> None:
        if isinstance(component, Widget):
            component._started = False
        elif isinstance(component, Tooltip):
            component._hide()
        elif isinstance(component, Draggable):
            component._put_back()
        if component.entity.alive and (links := self.world._relinked) is not None:
            links |= dict.fromkeys((component.entity, *component.entity.children), True)
            self._refit(component.entity)

    def update(self, dt: float) -> None:
        lay_out(self.world)

    def _refit(self, entity: Entity) -> None:
        if (parent := container_of(entity.parent)) is not None and entity in parent._extents:
            parent._forget(entity)
            parent._stale = True

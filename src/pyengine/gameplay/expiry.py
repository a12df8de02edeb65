"""Components that destroy their entity when it is no longer wanted."""

from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.ecs.order import Phase
from pyengine.graphics.camera import Camera


class Lifetime(Component):
    """Destroys its entity in the tick nearest to the end of `seconds`, which counts down."""

    seconds: float
    """How many are left."""

    def update(self, dt: float) -> None:
        """Count down."""
        self.seconds -= dt
        if self.seconds < dt / 2:
            self.entity.destroy()


class DestroyOutsideCamera(Component):
    """Destroys its entity once its position is more than `margin` pixels outside every camera's view.

    With no camera, the view is the screen. An entity that has a parent is left to go with that.
    """

    margin: float = 16.0
    """In pixels."""


class Lookout(Manager[DestroyOutsideCamera], phase=Phase.LATE, after=Camera):
    """Keeps the first view as plain numbers, so that an entity within it never exits from blocks."""

    __saved__ = be.tests(_views=be.many(list, be.bounds))

    def __init__(self) -> None:
        self._views: list[Bounds] = []
        self._left = self._top = self._right = self._bottom = 0.0

    def update(self, dt: float) -> None:
        self._views = [camera.view for camera in self.world.query(Camera) if camera.enabled]
        self._views = self._views or [Bounds(0, 0, *self.world._screen_size)]
        self._left, self._top, self._right, self._bottom = map(float, self._views[0])

    def each(self, component: DestroyOutsideCamera, dt: float) -> None:
        x, y, margin = component.transform.x, component.transform.y, component.margin
        if (
            self._left - margin <= x <= self._right + margin
            and self._top - margin <= y <= self._bottom + margin
        ):
            return
        self._judge(component)

    def _judge(self, component: DestroyOutsideCamera) -> None:
        x, y, margin = component.transform.x, component.transform.y, component.margin
        if component.entity.parent is None and not any(view.contains(x, y, margin) for view in self._views):
            component.entity.destroy()

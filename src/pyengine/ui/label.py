"""Text on the screen, on a plate that fits it."""

from dataclasses import field

from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.determinism import replays_version_1
from pyengine.ecs.manager import Manager
from pyengine.graphics.drawable import Drawable
from pyengine.graphics.shape import Shape
from pyengine.graphics.text import Text
from pyengine.ui.widget import Widget
from pyengine.values.color import RGBA


class Label(Widget, Text):
    """A `Text` that is on the screen, with a background: `pe.Label("Paused", background="navy")`.

    The background is a `Shape` that it adds to its entity, unless that has one already.
    """

    _plate: Shape | None = field(default=None, init=False)

    __saved__ = be.tests(_plate=be.maybe(be.stock("Shape")))

    def _box_at(self, width: float, height: float) -> Bounds:
        """Its aligned edges stay put as the text grows."""
        text, is_old = self._contents(), replays_version_1()
        left, right = _span(text.left, text.right, self.padding, max(self.width, width), self._align, is_old)
        top, bottom = _span(
            text.top, text.bottom, self.padding, max(self.height, height), self._valign, is_old
        )
        return Bounds(left, top, right, bottom)

    def _contents(self) -> Bounds:
        return self.measure()

    def _dress(self) -> None:
        self._show_plate(self.background)

    def _show_plate(self, color: RGBA) -> None:
        if self._plate is None and color[3] and Shape not in self.entity:
            self._plate = Shape()
            self.entity.add(self._plate)
        if (plate := self._plate) is not None:
            box = self.box
            plate.width, plate.height, plate.color = box.width, box.height, color
            plate.origin_x, plate.origin_y = -box.left / (box.width or 1), -box.top / (box.height or 1)
            self._share_looks(plate)

    def _share_looks(self, background: Drawable) -> None:
        for name in ("layer", "alpha", "screen", "y_sort", "sort_offset"):
            setattr(background, name, getattr(self, name))
        background.visible = self.visible and not self._unseen


def _span(
    start: float, end: float, padding: float, least: float, alignment: int, is_old: bool
) -> tuple[float, float]:
    """A box's edges along one axis. `alignment` is 0, 1 or 2, for the start, the middle or the end."""
    spare = max(least - (end - start), 2 * padding) / 2
    if is_old or spare == padding:  # version 1 centered every box on its text
        return start - spare, end + spare
    first = (-padding, -float(least // 2), padding - least)[alignment]
    return first, first + least


class Plates(Manager[Label]):
    """A manager rather than hooks, which a game's subclass would replace."""

    def added(self, component: Label) -> None:
        component._started = True
        component._changed("")

    def removed(self, component: Label) -> None:
        component._started = False
        entity = component.entity
        if component._plate is not None and entity.alive and entity.get(Shape) is component._plate:
            entity.remove(Shape)
        if (layouts := self.world._layouts) is not None and entity.alive and entity.parent is not None:
            layouts._reconsider(entity)

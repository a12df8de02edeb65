"""Text on the screen, on a plate that fits it."""

from dataclasses import KW_ONLY, field
from typing import TYPE_CHECKING

from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked
from pyengine.ecs.manager import Manager
from pyengine.graphics.drawable import Drawable
from pyengine.graphics.shape import Shape
from pyengine.graphics.text import Text
from pyengine.values.color import RGBA, Color, pack_color, unpack_color


class Label(Text):
    """A `Text` that is on the screen, with a background: `pe.Label("Paused", background="navy")`.

    The background is a `Shape` that it adds to its entity, unless that has one already.
    """

    _: KW_ONLY
    background: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """The color behind the text."""
    padding: float = 4.0
    """The pixels between the text and the background's edges."""
    width: float = 0.0
    """The background's least width."""
    height: float = 0.0
    """The background's least height."""
    screen: bool = True
    """By default, a label is on the screen."""

    _background: int = field(default=0, init=False)
    _plate: Shape | None = field(default=None, init=False)
    _started: bool = field(default=False, init=False)

    __saved__ = be.tests(_plate=be.maybe(be.stock("Shape")))

    @property
    def box(self) -> Bounds:
        """The background's edges relative to its transform, before rotation and scale."""
        left, top, right, bottom = self.measure()
        spare_x = max(self.width - (right - left), 2 * self.padding) / 2
        spare_y = max(self.height - (bottom - top), 2 * self.padding) / 2
        return Bounds(left - spare_x, top - spare_y, right + spare_x, bottom + spare_y)

    def _follow(self, name: str, value: object) -> None:
        # At once, since a handler may hide or change it after the tick's last update.
        super().__setattr__(name, value)
        if not name.startswith("_") and self._started:
            self._dress()

    if not TYPE_CHECKING:  # which would take it that any attribute may be set
        __setattr__ = _follow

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
        for name in ("layer", "visible", "alpha", "screen", "y_sort", "sort_offset"):
            setattr(background, name, getattr(self, name))


class Plates(Manager[Label]):
    """A manager rather than hooks, which a game's subclass would replace."""

    def added(self, component: Label) -> None:
        component._started = True
        component._dress()

    def removed(self, component: Label) -> None:
        component._started = False
        entity = component.entity
        if component._plate is not None and entity.alive and entity.get(Shape) is component._plate:
            entity.remove(Shape)

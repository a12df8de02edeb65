"""Tooltips."""

from __future__ import annotations

from dataclasses import KW_ONLY, field

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import ArgumentError
from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import checked
from pyengine.graphics.camera import shown_cameras
from pyengine.graphics.text import as_text
from pyengine.ui.geometry import center, outer_box, whole_pixels
from pyengine.ui.label import Label
from pyengine.ui.tree import standing_of
from pyengine.ui.widget import Element, Pointable

_GAP = 2.0  # pixels
_LAYER = 1 << 40


def _as_style(style: type[Label] | None) -> type[Label] | None:
    if style is not None and not (isinstance(style, type) and issubclass(style, Label)):
        raise ArgumentError(f"{style!r} is not a style; give a subclass of pe.Label")
    return style


class Tooltip(Pointable, Element):
    """Explains its entity while the mouse rests on it, or the keys have given it the focus."""

    text: str = checked(as_text)
    """What it says."""
    _: KW_ONLY
    delay: float = 0.5
    """The seconds before it shows."""
    style: type[Label] | None = checked(_as_style)
    """The subclass of `pe.Label` that shows it; None for the usual look."""

    _text: str = field(default="", init=False)
    _style: type[Label] | None = field(default=None, init=False)
    _is_wanted: bool = field(default=False, init=False)
    _waited: float = field(default=0.0, init=False)
    _shown_by: Entity | None = field(default=None, init=False)

    __saved__ = be.tests(_text=be.text, _style=be.maybe(be.a(type)), _shown_by=be.maybe(be.entity))

    @property
    def label(self) -> Label | None:
        """The label that shows it, while one does."""
        entity = self._shown_by
        return entity.get(Label) if entity is not None and entity.alive else None

    def _wait(self, dt: float) -> None:
        self._is_wanted, self._waited = True, self._waited + dt
        if self._waited < self.delay:
            return
        label, (width, height) = self.label, self.world._screen_size
        if label is None:
            label = Label(background="#0c0e1c", padding=3) if self.style is None else self.style()
            label.layer, label.screen, label.blocks_mouse = _LAYER, True, False
            label.wrap = label.wrap or max(width * 0.6, 1.0)
            self._shown_by = self.world.spawn(label)
        if label.text != self.text:
            label.text = self.text
        box, own = label.box, self._on_screen()
        left = min(center(own).real - box.width / 2, width - box.width)
        top = own.bottom + _GAP if own.bottom + _GAP + box.height <= height else own.top - _GAP - box.height
        label.transform.x = whole_pixels(max(left, 0.0)) - box.left
        label.transform.y = whole_pixels(max(top, 0.0)) - box.top

    def _hide(self) -> None:
        if (label := self.label) is not None:
            label.entity.destroy()
        self._is_wanted, self._waited, self._shown_by = False, 0.0, None

    def _on_screen(self) -> Bounds:
        box, cameras = outer_box(self.entity), shown_cameras(self.world)
        if standing_of(self.entity).screen or not cameras:
            return box
        (x0, y0), (x1, y1) = (cameras[0].world_to_screen(*corner) for corner in (box[:2], box[2:]))
        return Bounds(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))

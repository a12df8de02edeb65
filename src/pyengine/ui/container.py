"""Widgets that hold others, as their entities' children: the common part, and the panel.

layout.py calls `_note` and `_measure` from the leaves upwards, and then `_arrange` from the top down.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, field
from itertools import pairwise
from os import PathLike
from typing import Any, ClassVar

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, checked, not_negative
from pyengine.ecs.transients import transient
from pyengine.graphics.canvas import Canvas, Drawing
from pyengine.graphics.sprite import as_image
from pyengine.resources.media import Image
from pyengine.ui.anchor import Anchor
from pyengine.ui.geometry import moved, natural_box, plain_box, union, whole_pixels
from pyengine.ui.widget import NOWHERE, ORDER, Element, Widget, as_callback, lead_of, subtree, widgets_on
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color

_Edges = tuple[float, float, float, float]
_NOT_LAYOUT = frozenset(
    [
        "alpha",
        "background",
        "image",
        "frame",
        "border",
        "tint",
        "layer",
        "modal",
        "offset",
        "on_back",
        "outline_color",
    ]
)
_SHARED: dict[str, Callable[[Any], Any]] = {"visible": all, "enabled": all, "screen": all, "alpha": min}


def _as_border(border: float | _Edges | None) -> _Edges | None:
    if border is None:
        return None
    widths = tuple(border) if isinstance(border, tuple | list) else (border,) * 4
    if len(widths) != 4:
        raise ArgumentError(f"{border!r} is not a border; give one number, or (left, top, right, bottom)")
    left, top, right, bottom = map(not_negative, widths)
    return left, top, right, bottom


class Container(Widget, Drawing, Element):
    """Its descendants are drawn over it, and are hidden, faded and disabled with it."""

    _: KW_ONLY
    padding: float = 0.0
    """The pixels between its children and its edges."""
    outline: float = 0.0
    """The thickness of a rim around its background."""
    outline_color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """The rim's color."""
    image: Checked[Image | str | PathLike[str] | None, Image | None] = Checked(as_image)
    """A nine-slice picture, drawn in place of the background: its corners keep their size."""
    frame: int = 0
    """Which frame it uses, if `image` is a `pe.Sheet`."""
    border: Checked[float | _Edges | None, _Edges | None] = Checked(_as_border)
    """The width of the image's edges, or (left, top, right, bottom). With None, each is a third of it."""
    tint: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Multiplies the image's colors."""
    origin_x: float = 0.5
    """The point of its box that lies on the transform, from 0 at its left to 1 at its right."""
    origin_y: float = 0.5
    """The same, from 0 at its top to 1 at its bottom."""
    modal: bool = False
    """While it shows, the focus stays within it, and the mouse reaches nothing under or beside it."""
    focus_group: bool = False
    """Whether the focus wraps around within it, and comes back to where it last was."""
    on_back: Callable[[], object] | None = checked(as_callback)
    """Called when the player presses `ui_back` while it shows, as to close a menu."""

    _outline_color: int = field(default=WHITE, init=False)
    _image: Image | None = field(default=None, init=False)
    _border: _Edges | None = field(default=None, init=False)
    _tint: int = field(default=WHITE, init=False)
    _on_back: Callable[[], object] | None = field(default=None, init=False)
    _last_focus: Entity | None = field(default=None, init=False)
    _extents: dict[Entity, Bounds | None] = field(default_factory=dict, init=False)  # of its children
    _content: Bounds | None = field(default=None, init=False)  # around them all
    _polled: Any = transient()  # a count of restores, and the children that do not report their changes

    _precedence: ClassVar[int] = 1

    __group_columns__ = Widget.__group_columns__.plus(passes=ORDER)
    __saved__ = be.tests(
        _image=be.maybe(be.a(Image)),
        _border=be.maybe(be.edges),
        _on_back=be.maybe(callable),
        _last_focus=be.maybe(be.entity),
        _extents=be.table(be.entity, be.maybe(be.bounds)),
        _content=be.maybe(be.bounds),
    )

    @property
    def box(self) -> Bounds:
        """Its edges relative to its transform, before rotation and scale, as it was last laid out."""
        lead = container_of(self.entity) or self if self._started else self
        return lead._box_at(lead._given_width, lead._given_height)

    def draw(self, canvas: Canvas, /) -> None:
        """Draws its background. Override it for another look."""
        if self._image is not None:
            self._draw_slices(canvas, self._image)
        elif self._background & 255 or self.outline > 0:
            box = self.box
            place = (box.left + box.right) / 2, (box.top + box.bottom) / 2, box.width, box.height
            canvas.rectangle(*place, self.background)
            if self.outline > 0:
                canvas.rectangle(*place, self.outline_color, outline=self.outline)

    def _draw_slices(self, canvas: Canvas, image: Image) -> None:
        pictures, box = canvas._supplies.image(image).pictures, self.box
        if not 0 <= self.frame < len(pictures):
            raise BadValueError(f"{image!r} has no frame {self.frame}; choose from 0 to {len(pictures) - 1}")
        picture = pictures[self.frame]
        width, height = 2 * picture.origin_x, 2 * picture.origin_y
        left, top, right, bottom = self._border or (width // 3, height // 3) * 2
        if left + right >= width or top + bottom >= height:
            raise BadValueError(
                f"the border {self._border} leaves no middle of {image!r}, which is {width:g} x {height:g}"
            )
        for x0, x1, to_x0, to_x1 in _slices(width, left, right, box.left, box.right):
            for y0, y1, to_y0, to_y1 in _slices(height, top, bottom, box.top, box.bottom):
                x, y = (to_x0 + to_x1) / 2, (to_y0 + to_y1) / 2
                scale_x, scale_y = (to_x1 - to_x0) / (x1 - x0), (to_y1 - to_y0) / (y1 - y0)
                canvas._brush.picture(picture.crop(x0, y0, x1, y1), x, y, 0, scale_x, scale_y, self._tint)

    @property
    def _blocks(self) -> bool:
        return super()._blocks or (self.blocks_mouse is None and self._image is not None)

    def _join(self) -> None:
        """The containers of one entity are one thing to a game. Each default gives way to a value."""
        parts = containers_on(self.entity)
        for name, choose in _SHARED.items() if len(parts) > 1 else ():
            value = choose(getattr(part, name) for part in parts)
            for part in parts:
                setattr(part, name, value)

    def _changed(self, name: str) -> None:
        for part in containers_on(self.entity) if name in _SHARED and self.entity.alive else ():
            if getattr(part, name) != (value := getattr(self, name)) and value == value:  # not NaN
                setattr(part, name, value)
        if name == "enabled":
            for entity in subtree(self.entity):
                for widget in widgets_on(entity):
                    if widget._started:
                        widget._dress()
        elif name not in _NOT_LAYOUT:
            self._stale = True

    def _stretch(self, width: float, height: float) -> None:
        if self._stale or (width, height) != (self._given_width, self._given_height):
            self._given_width, self._given_height = width, height
            self._arrange()

    def _least(self) -> tuple[float, float, float]:
        """Its least width and height, and its padding. A panel on the same entity has a say in them."""
        parts = containers_on(self.entity) if self._started else [self]
        return (
            max(part.width for part in parts),
            max(part.height for part in parts),
            max(part.padding for part in parts),
        )

    def _inner(self) -> Bounds:
        box, padding = self.box, self._least()[2]
        return Bounds(box.left + padding, box.top + padding, box.right - padding, box.bottom - padding)

    def _sized(self, width: float, height: float) -> Bounds:
        left, top = -whole_pixels(width * self.origin_x), -whole_pixels(height * self.origin_y)
        return Bounds(left, top, left + width, top + height)

    def _children(self) -> list[Entity]:
        return [child for child in self.entity.children if Anchor not in child]

    def _unreported(self) -> list[Entity]:
        """The children that could change without saying so."""
        if self._polled is None or self._polled[0] != self.world._restores:
            self._polled = self.world._restores, [child for child in self._extents if self._is_mute(child)]
        return list(self._polled[1])

    def _is_mute(self, child: Entity) -> bool:
        return child.alive and Widget not in child

    def _extent_of(self, child: Entity) -> Bounds | None:
        return natural_box(child)

    def _note(self, child: Entity) -> bool:
        """Measure a child again. True if that calls for a new layout of the whole."""
        if child not in self._extents:
            return Anchor not in child
        old, self._extents[child] = self._extents[child], self._extent_of(child)
        return old != self._extents[child]

    def _forget(self, child: Entity) -> None:
        """Have the next layout treat a child as new."""
        self._extents.pop(child, None)

    def _measure(self) -> list[Entity]:
        """Catch up with its children's coming and going, and the room that they need. Returns the new."""
        known, self._polled = self._extents, None
        self._extents = {
            child: known[child] if child in known else self._extent_of(child) for child in self._children()
        }
        self._content = self._gather()
        return [child for child in self._extents if child not in known]

    def _gather(self) -> Bounds | None:
        raise NotImplementedError

    def _arrange(self) -> None:
        """Place its children in its box."""
        self._stale = False

    def _arrange_one(self, child: Entity) -> None:
        """Place a child again, whose change has not affected the others."""


class Panel(Container):
    """A background for its children, plain or nine-slice. It fits them, unless it has a width or height."""

    _: KW_ONLY
    padding: float = 6.0
    """The pixels between its children and its edges."""

    _background: int = field(default=pack_color("#1c2038"), init=False)

    def _box_at(self, width: float, height: float) -> Bounds:
        least_width, least_height, padding = self._least()
        content = self._content or NOWHERE
        fixed = self._sized(max(width, least_width), max(height, least_height))
        left, right = (fixed.left, fixed.right) if least_width else _fit(*content[::2], padding, width)
        top, bottom = (fixed.top, fixed.bottom) if least_height else _fit(*content[1::2], padding, height)
        return Bounds(left, top, right, bottom)

    def _is_mute(self, child: Entity) -> bool:
        return child.alive and not (self.width and self.height)  # since any may be moved

    def _extent_of(self, child: Entity) -> Bounds | None:
        box = natural_box(child)
        return box and moved(box, child.transform.x, child.transform.y)

    def _gather(self) -> Bounds | None:
        return union(filter(None, [*self._extents.values(), self._own_content()]))

    def _own_content(self) -> Bounds | None:
        """Around a label or a text on its own entity."""
        labels = [part.box for part in widgets_on(self.entity) if not isinstance(part, Container)]
        return union(filter(None, [*labels, plain_box(self.entity)]))


def containers_on(entity: Entity) -> list[Container]:
    return [component for component in entity.components if isinstance(component, Container)]


def container_of(entity: Entity | None) -> Container | None:
    """The container that lays out this entity's children."""
    lead = None if entity is None or Container not in entity else lead_of(entity)
    return lead if isinstance(lead, Container) else None


def _fit(start: float, end: float, padding: float, least: float) -> tuple[float, float]:
    size = max(end - start + 2 * padding, least)
    first = start - padding - whole_pixels((size - (end - start + 2 * padding)) / 2)
    return first, first + size


def _slices(size: float, first: float, last: float, start: float, end: float) -> list[_Edges]:
    """Along one axis: where each slice is in the image, and where it goes. A small box shrinks the edges."""
    scale = min((end - start) / (first + last), 1.0) if first + last else 1.0
    cuts = pairwise((0.0, first, size - last, size))
    places = pairwise((start, start + first * scale, end - last * scale, end))
    return [(*cut, *to) for cut, to in zip(cuts, places, strict=True) if cut[0] < cut[1] and to[0] < to[1]]

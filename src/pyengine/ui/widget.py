"""The base classes of the interface's components."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, field
from types import CoroutineType
from typing import TYPE_CHECKING, ClassVar

from pyengine._core.ecs.entity import Entity
from pyengine._core.storage.column_map import ColumnMap
from pyengine._core.support.errors import ArgumentError, annotate
from pyengine._core.values.bounds import Bounds
from pyengine.ecs.checked import Checked, CheckedComponent
from pyengine.ecs.component import Component
from pyengine.graphics.drawable import Drawable
from pyengine.values.color import RGBA, Color, pack_color, unpack_color

# What a class passes down to its descendants' drawing; see src/core/render/inheritance.pyx.
OPACITY, ORDER, CLIP, LIFT = range(1, 5)

NOWHERE = Bounds(0.0, 0.0, 0.0, 0.0)


class Pointable(CheckedComponent):
    """A component that cares whether the mouse is over its entity."""

    if TYPE_CHECKING:  # every component's constructor takes it
        enabled: bool = field(default=True, kw_only=True)

    _unseen: bool = field(default=False, init=False)  # whether a `Scroll` has it out of sight

    __added__: ClassVar[tuple[str, ...]] = ("_unseen",)
    __group_columns__: ClassVar[ColumnMap | None] = None

    @property
    def _blocks(self) -> bool:
        """Whether it keeps the mouse from what is under it."""
        return False


class Liftable(Pointable):
    """A component whose entity can be picked up."""

    _lifted: bool = field(default=False, init=False)


class Element(CheckedComponent):
    """A component that needs its world's layout to run. Labels and buttons alone do not."""


class Widget(Drawable, Pointable):
    """Something on the screen with a box, which a row or a column can place and stretch."""

    _: KW_ONLY
    background: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """The color that fills its box."""
    padding: float = 4.0
    """The pixels between its contents and the edges of its box."""
    width: float = 0.0
    """Its least width."""
    height: float = 0.0
    """Its least height."""
    screen: bool = True
    """By default, a widget is on the screen."""
    blocks_mouse: bool | None = None
    """Whether it keeps the mouse from what is under it. With None, it does if it has a background."""

    _background: int = field(default=0, init=False)
    _given_width: float = field(default=0.0, init=False)  # to which its container has stretched it
    _given_height: float = field(default=0.0, init=False)
    _stale: bool = field(default=False, init=False)  # whether the layout has yet to see a change
    _started: bool = field(default=False, init=False)

    _precedence: ClassVar[int] = 0  # of an entity's widgets, the highest has the box that is laid out

    __added__: ClassVar[tuple[str, ...]] = ("blocks_mouse", "_given_width", "_given_height", "_stale")
    __group_columns__: ClassVar[ColumnMap] = Drawable.__draw_columns__.plus(culled="_unseen", passes=OPACITY)

    @property
    def box(self) -> Bounds:
        """Its edges relative to its transform, before rotation and scale."""
        return self._box_at(self._given_width, self._given_height)

    def _box_at(self, width: float, height: float) -> Bounds:
        """Its box if it were stretched to at least this size."""
        raise NotImplementedError

    @property
    def _blocks(self) -> bool:
        return bool(self._background & 255) if self.blocks_mouse is None else self.blocks_mouse

    def _stretch(self, width: float, height: float) -> None:
        if (width, height) != (self._given_width, self._given_height):
            self._given_width, self._given_height = width, height
            self._dress()

    def _follow(self, name: str, value: object) -> None:
        # At once, since a handler may hide or change it after the tick's last update.
        super().__setattr__(name, value)
        if not name.startswith("_") and self._started:
            self._changed(name)

    if not TYPE_CHECKING:  # which would take it that any attribute may be set
        __setattr__ = _follow

    def _changed(self, name: str) -> None:
        self._dress()
        entity = self.entity
        if entity.alive and (Element in entity or Element in (entity.parent or entity)):
            self._stale = True

    def _dress(self) -> None:
        """Bring whatever draws it up to date."""


def as_callback(callback: Callable[..., object] | None) -> Callable[..., object] | None:
    """The function, if it is one."""
    if callback is not None and not callable(callback):
        raise ArgumentError(f"{callback!r} is not a function; pass one without calling it")
    return callback


def call_back(
    owner: Component, name: str, callback: Callable[..., object] | None, *arguments: object
) -> object:
    """Call what was given as the field `name`. An `async` function runs as a script."""
    if callback is None:
        return None
    try:
        result = callback(*arguments)
    except Exception as error:
        annotate(error, f"in the {name} of {type(owner).__name__} on {owner.entity!r}")
        raise
    return owner.world.start_script(result) if isinstance(result, CoroutineType) else result


def widgets_on(entity: Entity) -> list[Widget]:
    return [component for component in entity.components if isinstance(component, Widget)]


def lead_of(entity: Entity) -> Widget | None:
    """The widget whose box is the entity's."""
    return max(widgets_on(entity), key=lambda widget: widget._precedence, default=None)


def ancestors(entity: Entity) -> Iterator[Entity]:
    """From its parent upwards."""
    while (parent := entity.parent) is not None:
        yield parent
        entity = parent


def subtree(entity: Entity) -> list[Entity]:
    """The entity and its descendants."""
    found = [entity]
    for member in found:
        found += member.children
    return found

"""What the mouse is over."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.flagged import flagged
from pyengine.ecs.determinism import replays_version_1
from pyengine.ui.container import Container
from pyengine.ui.control import Control
from pyengine.ui.geometry import box_of, contains, to_local
from pyengine.ui.label import Label
from pyengine.ui.scroll import scrolls_around
from pyengine.ui.tree import is_within, standing_of
from pyengine.ui.widget import Pointable, Widget, ancestors

if TYPE_CHECKING:
    from pyengine.world.world import World

_T = TypeVar("_T")


class Hover(NamedTuple):
    """The entities under the mouse from the top down, as far as one that blocks it, and that one's ancestors.

    `is_taken` says whether a click there is kept from the game. A mere label covers only other widgets.
    """

    entities: list[Entity]
    is_taken: bool

    def first(self, cls: type[_T]) -> _T | None:
        return next((part for entity in self.entities if entity.alive and (part := entity.get(cls))), None)


def hover_in(world: World, modal: Container | None, ignored: Entity | None = None) -> Hover:
    """Nothing outside a `modal` counts, and nor does the subtree of `ignored`."""
    mouse = world.input.mouse
    if not mouse.inside or (mouse.relative and not world.paused):
        return Hover([], False)
    hits, is_old = [], replays_version_1()
    on_screen, in_world = complex(*mouse.position), complex(*mouse.world_position)
    points = (on_screen,) if on_screen == in_world else (on_screen, in_world)
    for part in flagged(world, Control if is_old else Pointable, "_unseen", False):
        entity, widget = part.entity, part if isinstance(part, Widget) else None
        if widget is not None and not (widget._blocks and widget.visible):
            continue
        box = box_of(entity) if widget is None else widget.box
        if not any(contains(entity, box, point) for point in points):
            continue
        standing = standing_of(entity, widget)
        point = on_screen if standing.screen else in_world
        is_faded = widget is not None and not widget.alpha > 0 and not isinstance(widget, Control)
        if (
            contains(entity, box, point)
            and (standing.shows or (is_old and widget is not None and widget.visible))
            and not is_faded
            and all(contains(scroll.entity, scroll._clip, point) for scroll in scrolls_around(entity))
            and (modal is None or is_within(entity, modal.entity))
            and (ignored is None or not is_within(entity, ignored))
        ):
            hits.append((standing.order, part))
    hits.sort(key=lambda hit: hit[0], reverse=True)
    entities = []
    for _, part in hits:
        entities.append(part.entity)
        if part._blocks:
            entities += ancestors(part.entity)
            takers = (other for _, other in hits if other._blocks and other.entity in entities)
            return Hover(entities, modal is not None or not all(map(_is_mere_label, takers)))
    return Hover(entities, modal is not None)


def mouse_in(entity: Entity, frame: Entity | None) -> complex:
    """Where the mouse is in the coordinates of `frame`, on the screen or in the world as `entity` is."""
    mouse = entity.world.input.mouse
    return to_local(frame, complex(*(mouse.position if standing_of(entity).screen else mouse.world_position)))


def _is_mere_label(part: Pointable) -> bool:
    return isinstance(part, Label) and not isinstance(part, Control) and part.blocks_mouse is None

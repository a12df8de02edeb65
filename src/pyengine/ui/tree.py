"""What a widget inherits from those above it. src/core/render/inheritance.pyx has the same rules."""

from typing import NamedTuple

from pyengine._core.ecs.entity import Entity
from pyengine.graphics.drawable import Drawable
from pyengine.ui.container import Container
from pyengine.ui.widget import Widget, ancestors, lead_of, widgets_on


class Standing(NamedTuple):
    """`order` is higher for what is drawn later."""

    visible: bool
    faded_out: bool
    enabled: bool
    screen: bool
    order: tuple[bool, int, int, int, int, int]

    @property
    def shows(self) -> bool:
        return self.visible and not self.faded_out


def standing_of(entity: Entity, own: Drawable | None = None) -> Standing:
    """That of one of the entity's drawn components: by default its widget, or else its first."""
    own = own or lead_of(entity) or entity.get(Drawable)
    visible, screen, layer = (True, True, 0) if own is None else (own.visible, own.screen, own.layer)
    faded_out, enabled = isinstance(own, Container) and not own.alpha > 0, own is None or own.enabled
    root, newest, depth, newest_so_far = entity.id, 0, 0, entity.id
    for steps, parent in enumerate(ancestors(entity), 1):
        newest_so_far = max(newest_so_far, parent.id)
        for widget in widgets_on(parent) if Widget in parent else ():
            visible &= widget.visible
            faded_out |= not widget.alpha > 0
            if isinstance(widget, Container):
                enabled &= widget.enabled
                screen = widget.screen
                layer, root, newest, depth = max(layer, widget.layer), parent.id, newest_so_far, steps
    return Standing(visible, faded_out, enabled, screen, (screen, layer, root, newest, depth, entity.id))


def is_within(entity: Entity, root: Entity) -> bool:
    """Whether it is the root, or one of its descendants."""
    return entity is root or root in ancestors(entity)

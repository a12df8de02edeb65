"""Working a world's buttons by the mouse, keys and pads."""

import cmath
import math

from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.manager import Manager
from pyengine.ecs.order import Phase
from pyengine.input.default_bindings import UI_BINDINGS, bind_missing
from pyengine.ui.button import Button

_STEPS = {"ui_left": -1 + 0j, "ui_right": 1 + 0j, "ui_up": -1j, "ui_down": 1j}
_FIRST_REPEAT, _REPEAT = 0.4, 0.12  # seconds


class Focus(Manager[Button], phase=Phase.INPUT):
    """In `INPUT`, so that menus work while the world is paused."""

    __saved__ = be.tests(
        _repeating=be.maybe(be.text), _repeat_in=be.number, _clicked=be.maybe(be.stock("Button"))
    )

    def __init__(self) -> None:
        self._repeating: str | None = None
        self._repeat_in = 0.0
        self._clicked: Button | None = None
        bind_missing(self.world.input, UI_BINDINGS)

    def added(self, component: Button) -> None:
        if _takes_focus(component) and not any(button.focused for button in self.world.query(Button)):
            component.focus()

    def update(self, dt: float) -> None:
        buttons = sorted(self.components, key=lambda button: button.entity.id)
        for button in buttons:
            if not _takes_focus(button):
                button._set_state("_focused", False)
        chosen = self._point(buttons)
        if stops := [button for button in buttons if _takes_focus(button) and button.entity.alive]:
            present = next((button for button in stops if button.focused), None)
            following = stops[0] if present is None else self._navigate(present, stops, dt)
            following.focus()
            if chosen is None and present is not None and self.world.input.pressed("ui_accept"):
                chosen = following
        if chosen is not None and chosen.entity.alive:
            chosen.activate()

    def _point(self, buttons: list[Button]) -> Button | None:
        """Follow the mouse, and give the button on which it was both pressed and released."""
        actions = self.world.input
        free = self.world.paused or not actions.mouse.relative
        under = [button for button in buttons if free and button.visible and _is_under_mouse(button)]
        top = max(reversed(under), key=lambda button: (button.screen, button.layer), default=None)
        top = top if top is not None and top.enabled else None
        if actions.pressed("ui_click"):
            self._clicked = top
        chosen = top if top is self._clicked and not actions.held("ui_click") else None
        if not actions.held("ui_click"):
            self._clicked = None
        for button in buttons:
            button._set_state("_hovered", button is top)
            button._set_state("_down", button is top is self._clicked)
        # A mouse at rest does not pull the focus back from the keys.
        if top is not None and top.focusable and (any(actions.mouse.motion) or actions.pressed("ui_click")):
            top.focus()
        return chosen

    def _navigate(self, present: Button, stops: list[Button], dt: float) -> Button:
        actions = self.world.input
        if actions.pressed("ui_next"):
            return stops[(stops.index(present) + (-1 if actions.held("ui_reverse") else 1)) % len(stops)]
        self._repeat_in -= dt
        if pressed := next((action for action in _STEPS if actions.pressed(action)), None):
            self._repeating, self._repeat_in = pressed, _FIRST_REPEAT
        elif self._repeating is None or not actions.held(self._repeating):
            self._repeating = None
            return present
        elif self._repeat_in > 0:
            return present
        else:
            self._repeat_in = _REPEAT
        return _neighbor(present, stops, _STEPS[self._repeating])


def _takes_focus(button: Button) -> bool:
    return button.enabled and button.visible and button.focusable


def _is_under_mouse(button: Button) -> bool:
    mouse, place = button.world.input.mouse, button.entity.world_transform
    if not (place.scale_x and place.scale_y and math.isfinite(place.rotation)):
        return False
    point = complex(*(mouse.position if button.screen else mouse.world_position)) - complex(place.x, place.y)
    point *= cmath.rect(1, -math.radians(place.rotation))
    return button.box.contains(point.real / place.scale_x, point.imag / place.scale_y)


def _seen_along(button: Button, step: complex) -> Bounds:
    """Its edges, on axes turned so that the step is to the right."""
    place, box = button.entity.world_transform, button.box
    first, second = (
        complex(place.x + x * place.scale_x, place.y + y * place.scale_y) / step
        for x, y in (box[:2], box[2:])
    )
    (left, right), (top, bottom) = sorted((first.real, second.real)), sorted((first.imag, second.imag))
    return Bounds(left, top, right, bottom)


def _neighbor(present: Button, stops: list[Button], step: complex) -> Button:
    """The nearest in that direction, favoring those in line; from the last, the first."""
    own = _seen_along(present, step)
    ahead, behind = {}, {}
    for button in stops:
        other = _seen_along(button, step)
        out_of_line = max(other.top - own.bottom, own.top - other.bottom, 0.0)
        cost = other.left + 4 * out_of_line + abs(other.top + other.bottom - own.top - own.bottom) / 20
        if other.left > (own.left + own.right) / 2 and other.right > own.right:
            ahead[button] = cost
        elif other.right < (own.left + own.right) / 2 and other.left < own.left:
            behind[button] = cost
    costs = ahead or behind
    return min(costs, key=costs.__getitem__, default=present)

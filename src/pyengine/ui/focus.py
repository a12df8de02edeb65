"""Working a world's widgets by the mouse, keys and pads, and keeping the focus somewhere that makes sense."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, ParamSpec

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.flagged import flagged
from pyengine.ecs import state_tests as be
from pyengine.ecs.determinism import replays_version_1
from pyengine.ecs.manager import Manager
from pyengine.ecs.order import Phase
from pyengine.input import consumption
from pyengine.input.default_bindings import LATER_UI_BINDINGS, UI_BINDINGS, bind_missing
from pyengine.input.keys import MOUSE_BUTTONS, WAYS
from pyengine.ui import navigation
from pyengine.ui.container import Container
from pyengine.ui.control import Control
from pyengine.ui.dragging import Draggable
from pyengine.ui.layout import lay_out
from pyengine.ui.pointer import Hover, hover_in, mouse_in
from pyengine.ui.scroll import Scroll, scrolls_around
from pyengine.ui.tooltip import Tooltip
from pyengine.ui.tree import is_within, standing_of
from pyengine.ui.widget import Element, ancestors, call_back

if TYPE_CHECKING:
    from pyengine.world.world import World

_P = ParamSpec("_P")

_STEPS = {"ui_left": -1 + 0j, "ui_right": 1 + 0j, "ui_up": -1j, "ui_down": 1j}
_PAGES = {"ui_page_up": -1, "ui_page_down": 1}
_MOUSE_KEYS = frozenset((*MOUSE_BUTTONS, *(f"wheel_{way}" for way in WAYS)))
_FIRST_REPEAT, _REPEAT = 0.4, 0.12  # seconds
_STEADINESS = 0.1  # how much harder a stick must point another way to change a repeating step


class Focus(Manager[Control], phase=Phase.INPUT):
    """In `INPUT`, so that menus work while the world is paused, and take their presses before the game."""

    # On the class until they are first used, so that a version 1 recording's digests still hold.
    _trace: navigation.Trace | None = None  # where the focus last was
    _openers: tuple[tuple[Entity, Entity], ...] = ()  # each modal, and what had the focus before it
    _dragged: Entity | None = None
    _is_by_keys = False  # whether the keys, and not the mouse, were used last

    __saved__ = be.tests(
        _repeating=be.maybe(be.text),
        _repeat_in=be.number,
        _clicked=be.maybe(be.stock("Widget")),
        _trace=be.maybe(be.row(be.entity, be.maybe(be.entity), be.entity, be.point, be.whole)),
        _openers=be.many(tuple, be.row(be.entity, be.entity)),
        _dragged=be.maybe(be.entity),
    )

    def __init__(self) -> None:
        self._repeating: str | None = None
        self._repeat_in = 0.0
        self._clicked: Control | Scroll | None = None
        bind_missing(self.world.input, UI_BINDINGS | ({} if replays_version_1() else LATER_UI_BINDINGS))
        self.world._settle = settle

    def added(self, component: Control) -> None:
        """The first control takes the focus at once, as does the first of a menu that replaces another."""
        world, trace = self.world, self._trace
        if trace and (len(world.query(Control)) > 1 or component.entity.parent is trace[1] is not None):
            return
        if not flagged(world, Control, "_focused", True) and navigation.is_stop(component, None):
            component._take_focus()

    def removed(self, component: Control) -> None:
        if component._focused and component._types:
            component._lose_focus()
        if component is self._clicked and not replays_version_1():
            self._clicked = None

    def update(self, dt: float) -> None:
        is_old = replays_version_1()
        before = self._present()
        modal = self.keep_focus(is_filled=not is_old)
        present = self._present()
        is_seen = present is before or modal is not None or is_old  # else the key was meant for another
        if present is not None and present._listen(dt):
            return
        hover = hover_in(self.world, modal)
        if self._dragged is not None and self._drag(self._dragged, modal, dt):
            self._show_tooltip(None, dt)
            return
        chosen = self._point(hover)
        if is_old and self._present() is None:  # version 1 filled the gap only now, and used no key for it
            self.keep_focus()
        elif (present := self._present()) is not None:
            present = self._navigate(present, modal, dt)
            if chosen is None and is_seen and self._take("ui_accept"):
                self._apart(self._accept, present)
        if chosen is not None and chosen.entity.alive:
            self._apart(chosen._click)
        if not is_old:
            self._turn_page(modal)
            self._apart(self._go_back)
            self._explain(hover, dt)

    def keep_focus(self, *, is_filled: bool = True) -> Container | None:
        """Move the focus on if its control has gone, or a modal has opened or closed. Returns that modal."""
        world, present = self.world, self._present()
        modal, is_old = navigation.top_modal(world), replays_version_1()
        returns_to = None if is_old else self._follow_modal(modal)
        if present is not None and not navigation.is_stop(present, modal):
            present._lose_focus()
            present = None
        if present is None and is_filled and (stops := navigation.stops_in_sight(world, modal)):
            present = stops[0] if is_old else returns_to or navigation.successor(self._trace, stops, modal)
            present._take_focus(is_news=self._trace is not None)
            if returns_to is not None:
                present.focus()
        if not is_old:
            self._trace = None if (present := self._present()) is None else navigation.trace_of(present)
        return modal

    def _apart(self, call: Callable[_P, object], /, *arguments: _P.args, **keywords: _P.kwargs) -> None:
        """As a callback of its own, so that two presses in one tick do not both change scene."""
        callbacks = self.world._callbacks
        outer = callbacks.enter()
        try:
            call(*arguments, **keywords)
        finally:
            callbacks.leave(outer)

    def _present(self) -> Control | None:
        return next(iter(flagged(self.world, Control, "_focused", True)), None)

    def _follow_modal(self, modal: Container | None) -> Control | None:
        """Note what each modal took the focus from, and give that when it closes."""
        openers, returns_to = self._openers, None
        while openers and not _is_open(openers[-1][0]):
            returns_to = navigation.stop_on(openers[-1][1], modal) or returns_to
            openers = openers[:-1]
        is_new = modal is not None and all(entity is not modal.entity for entity, _ in openers)
        if modal is not None and is_new and self._trace is not None:
            last = self._trace[0]
            if len(openers) < len(self._openers):  # one modal has replaced another
                last = self._openers[len(openers)][1]
            if not (last.alive and is_within(last, modal.entity)):
                openers += ((modal.entity, last),)
        if openers != self._openers:
            self._openers = openers
        return returns_to

    def _take(self, action: str) -> bool:
        """Whether it was pressed. If so, its key is kept from the game."""
        actions = self.world.input
        if not actions.pressed(action):
            return False
        if not replays_version_1():
            consumption.withhold(actions, action)
            self._is_by_keys = action != "ui_click"
        return True

    def _accept(self, control: Control) -> None:
        draggable = control.entity.get(Draggable)
        if draggable is not None and draggable._is_usable:
            draggable._grab(by_keys=True)
            self._dragged = control.entity
        elif control.entity.alive:
            control._accept()

    def _point(self, hover: Hover) -> Control | None:
        """Follow the mouse, and give the control on which it was both pressed and released."""
        actions, top = self.world.input, hover.first(Control)
        if top is not None and not (
            top.enabled if replays_version_1() else standing_of(top.entity, top).enabled
        ):
            top = None
        is_pressed, is_held = actions.pressed("ui_click"), actions.held("ui_click")
        if is_pressed:
            self._press(hover, top)
        if (held := self._clicked) is not None and held.entity.alive and (is_pressed or is_held):
            held._drag(mouse_in(held.entity, held.entity))
        chosen = top if top is self._clicked and not is_held else None
        if not is_held:
            self._clicked = None
        for control in (*flagged(self.world, Control, "_hovered", True), *filter(None, [top])):
            control._set_state("_hovered", control is top)
            control._set_state("_down", control is top is self._clicked)
        # A mouse at rest does not pull the focus back from the keys, and a nudge does not end typing.
        is_moved = any(actions.mouse.motion)
        is_free = is_moved and not actions._has_field and (self._clicked is None or replays_version_1())
        if (
            top
            and top.entity.alive
            and (is_pressed if top._types else top.focusable and (is_pressed or is_free))
        ):
            top._take_focus()
        if not replays_version_1():
            self._take_mouse(hover, is_moved)
        return chosen

    def _press(self, hover: Hover, top: Control | None) -> None:
        self._clicked = None
        if self.world.input._has_field and (present := self._present()) and present is not top:
            present._stop_typing()
        for widget in (hover.first(Scroll), top):
            if widget is not None and widget._press(mouse_in(widget.entity, widget.entity)):
                self._clicked = widget
                break
        draggable = None if isinstance(self._clicked, Scroll) else hover.first(Draggable)
        if draggable is not None and draggable._is_usable and self.world.input.held("ui_click"):
            draggable._grab(by_keys=False)
            self._dragged = draggable.entity

    def _take_mouse(self, hover: Hover, is_moved: bool) -> None:
        actions = self.world.input
        actions.mouse._is_grabbed = self._clicked is not None or self._dragged is not None
        if is_moved and self._is_by_keys:
            self._is_by_keys = False
        self._turn_wheel(hover)
        if hover.is_taken:
            self._take("ui_click")
            consumption.withhold_new(actions, _MOUSE_KEYS)

    def _turn_wheel(self, hover: Hover) -> None:
        """The innermost list that can go that way."""
        notches = self.world.input.mouse.wheel[1]
        for scroll in (entity.get(Scroll) for entity in hover.entities if entity.alive) if notches else ():
            if scroll is not None and (
                scroll.offset < scroll.max_offset if notches > 0 else scroll.offset > 0
            ):
                scroll.offset += notches * scroll.wheel_step
                return

    def _drag(self, entity: Entity, modal: Container | None, dt: float) -> bool:
        """True if the drag has this tick's input."""
        actions, draggable = self.world.input, entity.get(Draggable) if entity.alive else None
        is_cancelled = self._take("ui_back")
        if draggable is None or is_cancelled or not draggable._is_usable:
            self._end_drag()
            if draggable is not None:
                draggable._put_back()
            return True
        if draggable._by_keys:
            if (action := self._direction(dt)) is not None:
                draggable._step(_STEPS[action], modal)
                consumption.withhold(actions, action)
            draggable._follow_target()
            is_over = self._take("ui_accept") or self._take("ui_click")
        else:
            draggable._follow_mouse(modal)
            self._turn_wheel(hover_in(self.world, modal, entity))
            is_over = not actions.held("ui_click")
        is_lifted, is_unmoved = draggable._lifted, draggable._by_keys and draggable.target is None
        if is_lifted and self._clicked is not None:
            self._clicked = None
            for control in flagged(self.world, Control, "_down", True):
                control._set_state("_down", False)
        if is_over:
            self._end_drag()
            draggable._drop()
            if is_unmoved and Control in entity:
                entity[Control]._accept()
        return is_lifted

    def _end_drag(self) -> None:
        self._dragged, self.world.input.mouse._is_grabbed = None, False

    def _navigate(self, present: Control, modal: Container | None, dt: float) -> Control:
        actions, following, action = self.world.input, present, "ui_next"
        if actions.pressed(action):
            following = navigation.in_turn(present, modal, actions.held("ui_reverse"))
            is_used = following is not present
        elif (direction := self._direction(dt)) is None:
            return present
        else:
            action, is_used = direction, present._step(_STEPS[direction])
            following = present if is_used else navigation.neighbor(present, _STEPS[action], modal)
            is_used |= following is not present
        if (is_used or modal is not None) and not replays_version_1():
            consumption.withhold(actions, action)
            self._is_by_keys = True
        if following.entity.alive and (is_used or following._unseen):
            navigation.show_ends(following, modal)
            following.focus()
        return following

    def _direction(self, dt: float) -> str | None:
        """The action for this tick's step, if any. A slanted stick goes the way it mostly points."""
        actions, repeating = self.world.input, self._repeating
        self._repeat_in -= dt

        def strength(action: str) -> float:
            return 1.0 if replays_version_1() or not actions.held(action) else actions.value(action)

        is_held = repeating is not None and actions.held(repeating)
        pressed = max(filter(actions.pressed, _STEPS), key=strength, default=None)
        if pressed is not None and not (repeating and is_held and strength(pressed) < strength(repeating)):
            self._repeating, self._repeat_in = pressed, _FIRST_REPEAT
            return pressed
        if repeating is None or not is_held:
            self._repeating = None
            return None
        strongest = max(filter(actions.held, _STEPS), key=strength)
        if strength(strongest) > strength(repeating) + _STEADINESS:
            self._repeating = strongest
        if self._repeat_in > 0:
            return None
        self._repeat_in = _REPEAT
        return self._repeating

    def _turn_page(self, modal: Container | None) -> None:
        """In the list that has the focus, or else the topmost."""
        actions = self.world.input
        for action, way in _PAGES.items():
            if not actions.pressed(action):
                continue
            present = self._present()
            if present is not None and (around := scrolls_around(present.entity)):
                self._take(action)
                navigation.by_page(around[0], present, way, modal).focus()
                continue
            scrolls = [
                (standing.order, scroll)
                for scroll in flagged(self.world, Scroll, "_unseen", False)
                if (standing := standing_of(scroll.entity, scroll)).shows
                and (modal is None or is_within(scroll.entity, modal.entity))
            ]
            if scrolls and self._take(action):
                scroll = max(scrolls, key=lambda pair: pair[0])[1]
                scroll.offset += way * scroll._clip.height

    def _go_back(self) -> None:
        """Through the innermost container around the focus that has an `on_back`, or else the topmost."""
        if not self.world.input.pressed("ui_back"):
            return
        present, modal = self._present(), navigation.top_modal(self.world)
        around = [] if present is None else list(ancestors(present.entity))
        candidates = [
            (
                -around.index(container.entity) if container.entity in around else -len(around),
                standing.order,
                container,
            )
            for container in self.world.query(Container)
            if container.on_back is not None
            and (standing := standing_of(container.entity, container)).shows
            and standing.enabled
            and (modal is None or is_within(container.entity, modal.entity))
        ]
        if candidates:
            container = max(candidates, key=lambda each: each[:2])[2]
            self._take("ui_back")
            call_back(container, "on_back", container.on_back)
        elif present is not None and self.world.input._has_field:
            self._take("ui_back")
            present._stop_typing()

    def _explain(self, hover: Hover, dt: float) -> None:
        present = self._present() if self._is_by_keys else None
        tooltip = hover.first(Tooltip) if present is None else present.entity.get(Tooltip)
        is_usable = tooltip is not None and tooltip.enabled and tooltip.text and not tooltip._unseen
        self._show_tooltip(tooltip if is_usable else None, dt)

    def _show_tooltip(self, tooltip: Tooltip | None, dt: float) -> None:
        for other in flagged(self.world, Tooltip, "_is_wanted", True):
            if other is not tooltip:
                other._hide()
        if tooltip is not None:
            tooltip._wait(dt)


def settle(world: World) -> None:
    """After a tick or a scene's setup, so that no frame shows a menu half made."""
    has_layout = len(world.query(Element)) > 0
    if has_layout:
        lay_out(world)
        for draggable in flagged(world, Draggable, "_lifted", True):
            draggable._keep_up()
    if len(world.query(Control)) and not replays_version_1():
        focus = world.manager(Focus)
        present = focus._present()
        focus.keep_focus()
        if has_layout and focus._present() is not present:
            lay_out(world)


def _is_open(entity: Entity) -> bool:
    return (
        entity.alive
        and standing_of(entity).shows
        and any(isinstance(part, Container) and part.modal and part.visible for part in entity.components)
    )

"""What buttons, sliders and the other widgets that take the focus have in common, and their messages."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.flagged import flagged
from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked
from pyengine.ecs.transients import transient
from pyengine.graphics.sprite import Sprite
from pyengine.ui.container import containers_on
from pyengine.ui.label import Label
from pyengine.ui.scroll import scrolls_around
from pyengine.ui.tree import standing_of
from pyengine.ui.widget import ancestors
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color


@dataclass(frozen=True, slots=True)
class Activated:
    """Sent to a widget's entity, and posted to subscribers, when it is clicked or chosen."""

    entity: Entity
    """The widget's."""


@dataclass(frozen=True, slots=True)
class Focused:
    """Sent to a widget's entity, and posted to subscribers, when the focus moves to it from another."""

    entity: Entity
    """The widget's."""


@dataclass(frozen=True, slots=True)
class Changed:
    """Sent to a widget's entity, and posted to subscribers, when the player changes its value."""

    entity: Entity
    """The widget's."""
    value: Any
    """A checkbox's `checked`, a slider's `value`, a text field's `text`, or a key binder's action's keys."""


class _RestingColor(Checked[Color, RGBA]):
    """Kept apart from the color that is drawn, which depends on the control's state."""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self._kept = "_resting_color"


class Control(Label):
    """A label that takes the focus and the mouse. focus.py calls the hooks at its end."""

    color: Checked[Color, RGBA] = _RestingColor(pack_color, unpack_color)
    _: KW_ONLY
    focus_color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """The text's color while it has the focus."""
    focus_background: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """The background's color while it has the focus."""
    focusable: bool = True
    """If False, only the mouse works it: for a HUD, where the keys are the game's."""

    _resting_color: int = field(default=WHITE, init=False)
    _background: int = field(default=pack_color("#2b3050"), init=False)
    _focus_color: int = field(default=pack_color("#14162a"), init=False)
    _focus_background: int = field(default=pack_color("#ffd95a"), init=False)
    _focused: bool = field(default=False, init=False)
    _hovered: bool = field(default=False, init=False)
    _down: bool = field(default=False, init=False)

    _last_box: tuple[int, Bounds] | None = transient()  # with a count of restores; the mouse asks every tick

    _types: ClassVar[bool] = False  # whether the keyboard types while it has the focus

    __saved_columns__ = be.tests(_resting_color=lambda color: 0 <= color < 1 << 32)

    @property
    def box(self) -> Bounds:
        """Its edges relative to its transform, before rotation and scale."""
        last = self._last_box
        return (
            last[1] if last is not None and self._started and last[0] == self.world._restores else super().box
        )

    @property
    def focused(self) -> bool:
        """Whether it is the one that the keys and pad work."""
        return self._focused

    @property
    def hovered(self) -> bool:
        """Whether the mouse is over it."""
        return self._hovered

    def focus(self) -> None:
        """Move the focus to it, and scroll it into sight."""
        self._take_focus()
        for scroll in scrolls_around(self.entity):
            scroll.show(self.entity)

    def activate(self) -> None:
        """Do as a click does."""
        self._announce(Activated(self.entity))

    @property
    def _blocks(self) -> bool:
        return self.blocks_mouse is not False

    def _take_focus(self, *, is_news: bool = False) -> None:
        had_focus = flagged(self.world, Control, "_focused", True)
        if had_focus == [self]:
            set_typing(self, self._types)
            return
        for control in had_focus:
            control._lose_focus()
        self._set_state("_focused", True)
        set_typing(self, self._types)
        for parent in ancestors(self.entity):
            for container in containers_on(parent):
                container._last_focus = self.entity
        if had_focus or is_news:
            self._announce(Focused(self.entity))

    def _lose_focus(self) -> None:
        self._set_state("_focused", False)
        set_typing(self, False)

    def _stop_typing(self) -> None:
        """Give the keyboard back to the game."""
        if self.focusable:
            set_typing(self, False)
        else:
            self._lose_focus()

    def _announce(self, news: object, more: object = None) -> None:
        self.world.post(news)
        if more is not None:
            self.world.post(more)
        self.send(news)

    def _set_state(self, name: str, value: bool) -> None:
        if getattr(self, name) != value:
            setattr(self, name, value)
            if self._started:
                self._dress()

    def _dress(self) -> None:
        self._last_box = self.world._restores, super().box
        enabled = self.enabled and (self.entity.parent is None or standing_of(self.entity, self).enabled)
        lit = enabled and (self._focused if self.focusable or self._types else self._hovered)
        ink, paper = (self.focus_color, self.focus_background) if lit else (self.color, self.background)
        if not enabled:
            ink, paper = scaled(ink, 1, 0.4), scaled(paper, 1, 0.5)
        elif self._down:
            paper = scaled(paper, 0.75, 1)
        self._color = pack_color(ink)
        if (sprite := self.entity.get(Sprite)) is None:
            self._show_plate(paper)
        else:
            sprite.tint = paper
            self._share_looks(sprite)

    def _listen(self, dt: float) -> bool:
        """Runs first in each tick in which it has the focus. True keeps that tick's input from the others."""
        return False

    def _step(self, step: complex) -> bool:
        """A direction was pressed. True if it had a use for it, so that the focus stays."""
        return False

    def _accept(self) -> None:
        self.activate()

    def _press(self, point: complex) -> bool:
        """A click begins at this point, in its own coordinates."""
        return True

    def _drag(self, point: complex) -> None:
        """The mouse is at this point, in a click that began on it."""

    def _click(self) -> None:
        self.activate()


def set_typing(control: Control, typing: bool) -> None:
    """Turn `typing` on or off for a text field, and otherwise leave it to the game."""
    actions = control.world.input
    if actions._has_field != typing:
        actions._has_field = actions._typing = typing
        actions._caret = None


def scaled(color: RGBA, light: float, alpha: float) -> RGBA:
    return round(color[0] * light), round(color[1] * light), round(color[2] * light), round(color[3] * alpha)

"""Buttons, and the messages that they send."""

from __future__ import annotations

import inspect
from dataclasses import KW_ONLY, dataclass, field
from functools import partial

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import ArgumentError
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked
from pyengine.graphics.sprite import Sprite
from pyengine.ui.label import Label
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color


@dataclass(frozen=True, slots=True)
class Activated:
    """Sent to a button's entity, and posted to subscribers, when it is clicked or chosen."""

    entity: Entity
    """The button's."""


@dataclass(frozen=True, slots=True)
class Focused:
    """Sent to a button's entity, and posted to subscribers, when the focus moves to it from another."""

    entity: Entity
    """The button's."""


class _RestingColor(Checked[Color, RGBA]):
    """Kept apart from the color that is drawn, which depends on the button's state."""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self._kept = "_resting_color"


class Button(Label):
    """A `Label` that the mouse, keys or a pad can choose: `pe.Button("Quit", message=pe.Quit())`.

    One that is not `enabled` is dimmed and passed over. If its entity has a `Sprite`, that is its background.
    """

    color: Checked[Color, RGBA] = _RestingColor(pack_color, unpack_color)
    _: KW_ONLY
    message: object = None
    """Posted to the world when it is activated, after the `Activated`."""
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

    __saved_columns__ = be.tests(_resting_color=lambda color: 0 <= color < 1 << 32)

    @property
    def focused(self) -> bool:
        """Whether it is the one that the keys and pad would activate."""
        return self._focused

    @property
    def hovered(self) -> bool:
        """Whether the mouse is over it."""
        return self._hovered

    def focus(self) -> None:
        """Move the focus to it."""
        had_focus = [button for button in self.world.query(Button) if button._focused]
        if had_focus != [self]:
            for button in had_focus:
                button._set_state("_focused", False)
            self._set_state("_focused", True)
            if had_focus:
                self._announce(Focused(self.entity))

    def activate(self) -> None:
        """Do as a click does."""
        if inspect.isroutine(self.message) or isinstance(self.message, partial):
            raise ArgumentError(
                f"the message of Button({self.text!r}) is a function, which nothing would call; "
                "give it an enum member or another object, and world.subscribe() the function to that"
            )
        self._announce(Activated(self.entity), self.message)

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
        lit = self.enabled and (self._focused if self.focusable else self._hovered)
        ink, paper = (self.focus_color, self.focus_background) if lit else (self.color, self.background)
        if not self.enabled:
            ink, paper = _scaled(ink, 1, 0.4), _scaled(paper, 1, 0.5)
        elif self._down:
            paper = _scaled(paper, 0.75, 1)
        self._color = pack_color(ink)
        if (sprite := self.entity.get(Sprite)) is None:
            self._show_plate(paper)
        else:
            sprite.tint = paper
            self._share_looks(sprite)


def _scaled(color: RGBA, light: float, alpha: float) -> RGBA:
    return round(color[0] * light), round(color[1] * light), round(color[2] * light), round(color[3] * alpha)

"""The keyboard on the screen with which a pad fills in a text field."""

from __future__ import annotations

from dataclasses import KW_ONLY
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from pyengine._core.ecs.entity import Entity
from pyengine.ecs import state_tests as be
from pyengine.graphics.unicode_rules import grapheme_breaks
from pyengine.input.consumption import withhold
from pyengine.ui.anchor import Anchor
from pyengine.ui.button import Button
from pyengine.ui.geometry import center, outer_box
from pyengine.ui.stacks import Column, Grid, Row
from pyengine.ui.tree import standing_of
from pyengine.ui.widget import subtree

if TYPE_CHECKING:
    from pyengine.ui.text_field import TextField

_COLUMNS = 10
_SHIFT, _DONE = "Aa", "OK"
_OTHER_KEYS = {_SHIFT: "", "_": " ", "<": "\b", _DONE: ""}  # in signs, so that they need no translation


class PadKey(Button):
    """One key. It keeps its field, and not a callback, so that a save can hold an open keyboard."""

    _: KW_ONLY
    target: Any = None
    types: str = ""
    board: Any = None

    __saved__ = be.tests(target=be.stock("TextField"), types=be.text, board=be.entity)

    def activate(self) -> None:
        super().activate()
        if self.types:
            self.target._apply(self.types)
        elif self.text == _SHIFT:
            for key in (entity.get(PadKey) for entity in subtree(self.board)):
                if key is not None and key.text == key.types and len(key.text.swapcase()) == len(key.text):
                    key.text = key.types = key.text.swapcase()
        else:
            self.board.destroy()
            self.target.activate()

    def _listen(self, dt: float) -> bool:
        actions, entity = self.world.input, self.target.entity
        is_wanted = entity.alive and standing_of(entity).shows
        if is_wanted and not actions.pressed("ui_back"):
            return False
        withhold(actions, "ui_back")
        self.board.destroy()
        return True


def open_keyboard(field: TextField) -> Entity:
    """Spawn it on the half of the screen where the field is not, in the field's font and colors."""
    world, characters = field.world, field.pad_keys
    is_low = center(outer_box(field.entity)).imag > world._screen_size[1] / 2
    layer = standing_of(field.entity).order[1] + 1
    frame = Column(gap=1, padding=3, background=field.focus_background, modal=True, layer=layer)
    board = world.spawn(frame, Anchor("top" if is_low else "bottom", 2))
    letters = world.spawn(Grid(_COLUMNS, gap=1), parent=board)
    others = world.spawn(Row(gap=1, align="fill"), parent=board)
    breaks = grapheme_breaks(characters)
    keys = [(letters, characters[start:end]) for start, end in pairwise(breaks)]
    for parent, text in (*keys, *((others, text) for text in _OTHER_KEYS)):
        key = PadKey(text, size=field.size, font=field.font, padding=2, width=2 * field.size)
        key.color, key.background = field.color, field.background
        key.focus_color, key.focus_background = field.focus_background, field.focus_color
        key.target, key.board, key.types = field, board, text if parent is letters else _OTHER_KEYS[text]
        world.spawn(key, parent=parent)
    return board

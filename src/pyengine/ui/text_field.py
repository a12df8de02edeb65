"""The text field: one line that the player edits. input/editing.py lists the commands that it carries out."""

from __future__ import annotations

import re
from dataclasses import KW_ONLY, field
from itertools import pairwise
from typing import ClassVar

from pyengine._core.ecs.entity import Entity
from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, checked
from pyengine.graphics.canvas import Canvas
from pyengine.graphics.text import as_text
from pyengine.graphics.text_layout import caret_positions
from pyengine.graphics.unicode_rules import grapheme_breaks
from pyengine.input.consumption import withhold_keys
from pyengine.input.editing import CARET_KEYS, steps_of
from pyengine.input.input import Caret
from pyengine.ui.captioned import Captioned
from pyengine.ui.control import scaled
from pyengine.ui.geometry import outer_box
from pyengine.ui.pad_keyboard import open_keyboard
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color

MOST_CHARACTERS = 1000
_MOST_CODE_POINTS = 8 * MOST_CHARACTERS  # since one character may have any number of accents
_END = 1 << 30  # a caret that is after any text
_BLINK = 0.5  # seconds
_WORD = re.compile(r"\S+")


class TextField(Captioned):
    """A line that the player types: `pe.TextField(placeholder="Your name", limit=12)`. Read its `text`.

    Enter activates it. A pad's accept button opens a keyboard on the screen.
    """

    _: KW_ONLY
    width: float = 120.0
    """Its width. Longer text scrolls."""
    placeholder: str = checked(as_text)
    """Shown faintly while it is empty."""
    limit: int = 100
    """The most characters that the player can enter, as a reader counts them; at most 1,000."""
    selection_color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """The color behind selected text."""
    pad_keys: str = checked(as_text)
    """The characters on the pad's keyboard."""

    _placeholder: str = field(default="", init=False)
    _pad_keys: str = field(default="abcdefghijklmnopqrstuvwxyz-'.!0123456789", init=False)
    _selection_color: int = field(default=pack_color("#5a78d8"), init=False)
    _focus_color: int = field(default=WHITE, init=False)
    _focus_background: int = field(default=pack_color("#0c0e1c"), init=False)
    _caret: int = field(default=_END, init=False)
    _anchor: int = field(default=_END, init=False)  # the selection's other end
    _composing: str = field(default="", init=False)
    _scrolled: float = field(default=0.0, init=False)  # pixels of text that are hidden at the left
    _idle: float = field(default=0.0, init=False)  # seconds since the caret moved
    _keyboard: Entity | None = field(default=None, init=False)

    _types: ClassVar[bool] = True

    __saved__ = be.tests(
        _placeholder=be.text, _pad_keys=be.text, _composing=be.text, _keyboard=be.maybe(be.entity)
    )

    @property
    def selection(self) -> tuple[int, int]:
        """The selection's start and end in `text`. If there is none, both are the caret's index."""
        start, end = sorted(self._snapped(index) for index in (self._anchor, self._caret))
        return start, end

    @property
    def editing(self) -> bool:
        """Whether the keyboard types into it. Escape, or a click elsewhere, ends that."""
        return self._focused and self.world.input._has_field

    @property
    def composing(self) -> str:
        """An input method's unfinished text, which shows at the caret but is not yet in `text`."""
        return self._composing

    def select(self, start: int = 0, end: int | None = None) -> None:
        """Select `text[start:end]`, with the caret at its end; by default, all of it."""
        self._anchor, self._caret, _ = slice(start, end).indices(len(self.text))
        self._follow_caret()

    def draw(self, canvas: Canvas, /) -> None:
        """Draws its text, its selection and its caret. Override it for another look."""
        box, room, ink = self.box, self._value_box, self._ink
        is_edited = self.editing or (self._keyboard is not None and self._keyboard.alive)
        if is_edited:
            edges = box.left, box.top, box.width, box.height
            canvas.rectangle(*edges, ink, outline=1, origin_x=0, origin_y=0)
        canvas._brush.clip(room.left - 1, box.top, room.right + 1, box.bottom)
        (start, end), (shown, caret), left = self.selection, self._shown(), room.left - self._scrolled
        xs = caret_positions(shown, self._style) if is_edited else {}
        first, last = (start, caret) if self._composing else (start, end)
        for one, other in pairwise(index for index in xs if first <= index <= last):
            x, width = left + min(xs[one], xs[other]), abs(xs[other] - xs[one])
            if self._composing:
                canvas.rectangle(x, room.bottom, width, 1, ink, origin_x=0, origin_y=0)
            else:
                canvas.rectangle(
                    x, room.top, width, room.height, self.selection_color, origin_x=0, origin_y=0
                )
        self._write(canvas, shown or self.placeholder, left, "left", ink if shown else scaled(ink, 1, 0.4))
        if is_edited and self._idle % (2 * _BLINK) < _BLINK:
            x = left + _x_at(xs, caret)
            canvas.rectangle(x, room.top - 1, 1, room.height + 2, ink, origin_x=0, origin_y=0)

    @property
    def _value_box(self) -> Bounds:
        box, padding = self.box, self.padding
        return Bounds(box.left + padding, box.top + padding, box.right - padding, box.bottom - padding)

    def _contents(self) -> Bounds:
        return self._aligned(0.0, 0.0)

    def _changed(self, name: str) -> None:
        if name in ("text", ""):
            self._anchor = self._caret = _END
            self._composing = ""
        super()._changed(name)
        if name == "text":
            self._follow_caret()

    def _shown(self) -> tuple[str, int]:
        """The text with what is being composed, and the caret's index in that."""
        text, (start, end) = self.text[:_MOST_CODE_POINTS].replace("\n", " "), self.selection
        if self._composing:
            return text[:start] + self._composing + text[end:], start + len(self._composing)
        return text, self._snapped(self._caret)

    def _snapped(self, index: int) -> int:
        if not 0 < index < len(self.text):
            return len(self.text) if index > 0 else 0
        return max(at for at in grapheme_breaks(self.text) if at <= index)

    def _follow_caret(self) -> None:
        (shown, caret), self._idle = self._shown(), 0.0
        xs, room = caret_positions(shown, self._style), self._value_box.width
        x = _x_at(xs, caret)
        self._scrolled = max(min(max(self._scrolled, x - room), x, max(xs.values()) - room), 0.0)

    def _lose_focus(self) -> None:
        self._composing = ""
        super()._lose_focus()

    def _listen(self, dt: float) -> bool:
        if not self.editing:
            return False
        actions, was_composing = self.world.input, bool(self._composing)
        self._idle += dt
        if stream := actions._read_stream():
            self._apply(stream)
        # Enter and Escape finish or cancel a composition, and do no more.
        owned = ("enter", "keypad_enter", "escape", "up", "down", "tab") if was_composing else ()
        withhold_keys(actions, {*CARET_KEYS, *owned})
        if self._focused and self.entity.alive and (stream or actions._caret is None or self._idle <= dt):
            self._publish()
        return False

    def _publish(self) -> None:
        (start, end), room = self.selection, self._value_box
        x = room.left - self._scrolled + _x_at(caret_positions(self._shown()[0], self._style), start)
        place = outer_box(self.entity, Bounds(x, room.top, x, room.bottom))
        self.world.input._caret = Caret(place.left, place.top, place.bottom, self.text[start:end])

    def _apply(self, stream: str) -> None:
        before = self.text
        for is_command, words in steps_of(stream):
            if is_command:
                self._obey(words)
                continue
            for index, characters in enumerate(words.split("\b")):
                if index:
                    self._obey("backspace")
                if characters:
                    self._insert(characters)
        self._follow_caret()
        if self.text != before:
            self._report(self.text)

    def _insert(self, characters: str) -> None:
        text, (start, end) = self.text, self.selection
        limit = max(min(self.limit, MOST_CHARACTERS), 0)
        characters = "".join(c for c in characters[:_MOST_CODE_POINTS] if c >= " " and c != "\x7f")
        # An accent that joins the letter before it takes no room.
        room = limit - len(grapheme_breaks(text[end:])) + 1
        breaks = grapheme_breaks(text[:start] + characters)
        head = (text[:start] + characters)[: max(breaks[: max(room, 0) + 1][-1], start)]
        self.text = (head + text[end:])[: max(_MOST_CODE_POINTS, len(text))]
        self._anchor = self._caret = len(head)

    def _obey(self, command: str) -> None:
        if command.startswith("compose"):
            self._composing = command.removeprefix("compose ")[:MOST_CHARACTERS]
            return
        *modifiers, verb = command.split() or [""]
        (start, end), caret = self.selection, self._snapped(self._caret)
        if self._composing:  # the input method has the keys
            return
        if verb == "all":
            self._anchor, self._caret = 0, len(self.text)
        elif verb in ("backspace", "delete", "cut"):
            if start == end and verb != "cut":
                self._anchor = self._beside(caret, verb == "delete", "word" in modifiers)
            self._insert("")
        elif verb in CARET_KEYS:
            if verb in ("home", "end"):
                caret = 0 if verb == "home" else len(self.text)
            else:
                xs = caret_positions(self._shown()[0], self._style)
                is_forwards = (verb == "right") == (xs[0] <= xs[max(xs)])  # it may run from right to left
                if start < end and not modifiers:
                    caret = end if is_forwards else start
                else:
                    caret = self._beside(caret, is_forwards, "word" in modifiers)
            self._anchor, self._caret = self._snapped(self._anchor) if "select" in modifiers else caret, caret

    def _beside(self, index: int, is_forwards: bool, by_word: bool) -> int:
        """The next boundary of a character or a word."""
        text = self.text
        stops = (
            [word.span()[is_forwards] for word in _WORD.finditer(text)] if by_word else grapheme_breaks(text)
        )
        if is_forwards:
            return min((stop for stop in stops if stop > index), default=len(text))
        return max((stop for stop in stops if stop < index), default=0)

    def _step(self, step: complex) -> bool:
        """The arrow keys are the caret's, also as they repeat. A pad's directions move the focus."""
        held = self.world.input._down
        return self.editing and bool(step.real) and any(key in CARET_KEYS for key, _ in held)

    def _accept(self) -> None:
        tick, keys = self.world.input._new_keys
        by_pad = tick == self.world.tick and any(
            key.startswith("pad_") for key in keys if key in self.world.input._keys_of("ui_accept")
        )
        if by_pad:
            self._keyboard, self._idle = open_keyboard(self), 0.0
        elif self.editing:
            self.activate()
        else:
            self.focus()

    def _press(self, point: complex) -> bool:
        self._composing, anchor = "", self._snapped(self._anchor)
        self._drag(point)
        self._anchor = anchor if self.world.input.held("ui_reverse") else self._caret
        return True

    def _drag(self, point: complex) -> None:
        xs, x = (
            caret_positions(self._shown()[0], self._style),
            point.real - self._value_box.left + self._scrolled,
        )
        self._caret = min(xs, key=lambda index: abs(xs[index] - x))
        self._follow_caret()

    def _click(self) -> None:
        """It has placed the caret already."""


def _x_at(xs: dict[int, float], index: int) -> float:
    return xs[max(at for at in xs if at <= index)] if xs else 0.0

"""A world's input, which devices, tests and bots drive alike. It knows no device.

All that happens arrives at `Input._feed` as a tuple of strings and numbers, so a run's input is a list of
those with their ticks:

    ("key", key, player, value)        a key, button, trigger or stick direction is now pushed this far
    ("kept", key, player, value)       the same, but since before this world listened: it is no press
    ("action", action, player, value)  press() or release()
    ("held", action, player, value)    the same, but since before this world listened: it is no press
    ("bound", action)                  its keys changed
    ("pad", player, plugged_in)
    ("point", x, y)                    where the pointer is on the screen
    ("away", is_away)                  whether it has left the screen
    ("layout", characters)             what is printed on the keys, as for `keys.printed_name`
    ("motion", dx, dy), ("wheel", dx, dy)
    ("text", characters)               with a text field's commands among them; see editing.py
    ("typed", start, characters)       from a replay: the tick's text from that index on
    ("pressed", player, keys)          from a replay: what `pressed_keys` gave, with spaces between
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine.ecs import determinism
from pyengine.input import editing, pointer_queue
from pyengine.input.actions import ANYONE, Actions, is_down
from pyengine.input.bindings import DEAD_ZONE, USUAL_DEAD_ZONE, SceneBindings, Slot, are_state
from pyengine.input.keys import MOUSE_BUTTONS, TYPING_KEYS, WAYS, is_key, keys_named, printed_name
from pyengine.input.mouse import Mouse
from pyengine.values.ranges import number

if TYPE_CHECKING:
    from pyengine.world.world import World

Event: TypeAlias = tuple[Any, ...]

MOST_PLAYERS = 16


class Caret(NamedTuple):
    """Where on the screen an input method should show its choices, and the text that Ctrl-C would copy."""

    x: float
    top: float
    bottom: float
    selection: str


class Input(Actions):
    """A world's input, as `world.input`: the actions of all players together, the mouse, and typed text."""

    def __init__(self, world: World) -> None:
        super().__init__(self, ANYONE, world)
        self._mouse = Mouse(self)
        self._players: dict[int, Actions] = {1: Actions(self, 1, world)}
        # Those fed during a tick. The world applies them as it ends, so every state is always current.
        self._events: deque[tuple[int, Event]] = deque()
        self._down: dict[tuple[str, int], bool] = {}  # each key that is pushed at all: is it held?
        self._pads: set[int] = set()
        self._impulses: dict[str, float] = {}
        self._impulses_at = -1
        self._text = (-1, "")
        self._typing = False
        self._has_field = False  # whether a text field has the focus, and wants editing commands
        self._caret: Caret | None = None  # for the window; no part of the state
        self._withheld: set[str] = set()  # keys that a widget took, which the next scene is not told are held
        self._layout = ""
        self._dead_zone = USUAL_DEAD_ZONE
        self._scene = SceneBindings(self)

    def player(self, number: int) -> Actions:
        """One player's actions, from 1 up: the shared bindings on their own pad, unless they `bind` others.

        The keys and mouse buttons of the shared bindings are the first player's.
        """
        if not isinstance(number, int) or not 1 <= number <= MOST_PLAYERS:
            raise BadValueError(f"players are numbered from 1 to {MOST_PLAYERS}, so there is no {number!r}")
        if number not in self._players:
            self._players[number] = Actions(self, number, self._world)
        return self._players[number]

    @property
    def mouse(self) -> Mouse:
        """Where the mouse is, and how it and its wheel have moved."""
        return self._mouse

    @property
    def dead_zone(self) -> float:
        """The share of a stick's or trigger's travel that counts as none; 0.2 at first."""
        return self._dead_zone

    @dead_zone.setter
    def dead_zone(self, share: float) -> None:
        self._scene.bind(DEAD_ZONE, number("dead_zone", share, 0, 0.9))

    @property
    def typing(self) -> bool:
        """While True, the keys that type give `text`, in the player's layout, and drive no actions."""
        return self._typing

    @typing.setter
    def typing(self, typing: bool) -> None:
        if not isinstance(typing, bool):
            raise ArgumentError(f"typing is True or False, not {typing!r}")
        self._typing = typing

    @property
    def text(self) -> str:
        """What was typed since the last tick, with `"\\b"` for each backspace."""
        return editing.characters_in(self._read_stream())

    def key_label(self, key: str) -> str:
        """A key's name as a player would read it: `"w"` gives `"Z"` on a French keyboard."""
        if not is_key(key):
            keys_named(key)  # raises
        return printed_name(key, self._layout)

    def edit(self, text: str, limit: int | None = None) -> str:
        """`text` as this tick's typing changes it, growing to at most `limit` characters."""
        for character in self.text:
            if character == "\b":
                text = text[:-1]
            elif limit is None or len(text) < limit:
                text += character
        return text

    def type_text(self, text: str) -> None:
        """Type, as a keyboard would: it is heard only while `typing`."""
        if not isinstance(text, str):
            raise ArgumentError(f"type_text() takes a string, not {text!r}")
        self._feed(("text", text.replace(editing.MARK, "")))

    def _read_stream(self) -> str:
        if (present := determinism.current.get()) is not None:
            present.read_text(self)
        return self._text[1] if self._text[0] == self._world.tick else ""

    def _bind_like(self, other: Input) -> None:
        if not are_state():
            self._scene.inherit(other._scene)
            return
        self._dead_zone = other._dead_zone
        for actions in other._everyone():
            for action, keys in actions._bindings.items():
                self._put((actions._player, action), keys)

    def _take_over(self, other: Input) -> None:
        """This world is entering the stack that the other's is in."""
        self._scene.join(other._scene)
        self._layout = other._layout

    def _set_up(self, setup: Callable[[World], object]) -> None:
        """Call a scene's setup function, whose bindings are defaults."""
        with self._scene.setting_up():
            setup(self._world)

    def _put(self, slot: Slot, value: Any) -> None:
        """Put a binding, or the dead zone, in force in this world."""
        player, action = slot
        if slot == DEAD_ZONE:
            self._dead_zone = value
            return
        (self.player(player) if player else self)._bindings[action] = value
        self._bindings.setdefault(action, ())
        self._feed(("bound", action))

    def _reaches_an_action(self, key: str, player: int, value: float) -> bool:
        """Whether a key's event would make a difference to any action."""
        may_be_down = (key, player) in self._down or key in MOUSE_BUTTONS  # whose press may still be queued
        return (not (self._typing and key in TYPING_KEYS) if value else may_be_down) and self._is_bound(key)

    def _is_bound(self, key: str) -> bool:
        return any(key in keys for actions in self._everyone() for keys in actions._bindings.values())

    def _hear(self, event: Event) -> None:
        """As `_feed`, but from a device: a recording keeps it, and a replay drops it."""
        if (present := determinism.current.get()) is None:
            self._feed(event)
        else:
            present.hear(self, event)

    def _simulate(self, event: Event) -> None:
        """As `_feed`, for a key or an action that code pushes, which other scenes may have to hear of."""
        if (present := determinism.current.get()) is not None:
            present.note_press(self, event)
        self._feed(event)
        self._world._scenes._virtual_keys.hear(self._world, event)

    def _forget_presses(self) -> None:
        """Keep from the next tick all that was pressed, typed or scrolled for it. What is down stays held."""
        now = self._world.tick
        self._end_impulses(now + 1)
        self._text = (-1, "")
        for actions in self._everyone():
            actions._new_keys = (-1, ())
            for state in actions._states.values():
                if state.pressed_at == now:
                    state.pressed_at = -1

    def _feed(self, event: Event) -> None:
        self._events.append((self._world.tick + self._world._stepping, event))
        if self._world._stepping:
            self._world._input_waits = True
        else:
            self._catch_up()

    def _catch_up(self) -> None:
        now, arrived, later = self._world.tick, self._events, deque[tuple[int, Event]]()
        self._events, may_wait = later, len(arrived) <= pointer_queue.LONGEST_QUEUE
        self._end_impulses(now)
        for tick, event in arrived:
            if tick > now and may_wait:
                later.append((tick, event))
            elif not (may_wait and pointer_queue.is_of_pointer(self, event)):
                self._apply(event, now)
            elif later and event[0] == "point" == later[-1][1][0]:
                later[-1] = now + 1, event
            elif later or pointer_queue.must_wait(self, event):
                later.append((now + 1, event))
            else:
                self._apply(event, now)
        self._world._input_waits = bool(self._events or self._impulses)

    def _everyone(self) -> tuple[Actions, ...]:
        return self, *self._players.values()

    def _apply(self, event: Event, tick: int) -> None:
        match event:
            case ("key" | "kept") as kind, key, player, value:
                self._set_key(key, player, value, tick, quietly=kind == "kept")
            case ("action" | "held") as kind, action, player, value:
                for actions in self._everyone():
                    actions._hear_action(action, player, value, tick, kind == "held")
            case "bound", action:
                for actions in self._everyone():
                    actions._drop_unbound(action, tick)
            case "pad", player, plugged_in:
                (self._pads.add if plugged_in else self._pads.discard)(player)
            case "point", x, y:
                self._mouse._position = x, y
            case "away", is_away:
                self._mouse._inside = not is_away
            case "layout", characters:
                self._layout = characters
            case ("motion" | "wheel") as source, x, y:
                for way, amount in zip(WAYS, (-x, x, -y, y), strict=True):
                    if amount > 0:
                        self._add_impulse(f"{source}_{way}", amount, tick)
            case "pressed", player, keys:
                (self.player(player) if player else self)._new_keys = tick, tuple(keys.split())
            case "text", text if self._typing:
                self._add_text(text, tick)
            case "typed", start, text:
                self._text = tick, self._text[1][:start] + text

    def _add_text(self, text: str, tick: int) -> None:
        self._text = tick, (self._text[1] if self._text[0] == tick else "") + text

    def _command_for(self, key: str) -> str:
        return editing.command_for_key(key, [down for down, _ in self._down]) if self._has_field else ""

    def _set_key(self, key: str, player: int, value: float, tick: int, quietly: bool) -> None:
        if value and not quietly and (key, player) not in self._down and (command := self._command_for(key)):
            self._add_text(command, tick)
        if value and self._typing and key in TYPING_KEYS:
            return
        if player:
            self.player(player)  # now, so that it makes no difference when the game first asks for them
        if not value:
            self._withheld.discard(key)
        was_down = self._down.pop((key, player), False)
        down = is_down(value, was_down)
        is_follow_up = was_down and not quietly and not determinism.replays_version_1()
        if value:
            self._down[key, player] = down
        for actions in self._everyone():
            actions._hear_key(key, player, value, tick, quietly, is_follow_up)
            if down and not was_down and not quietly:
                actions._note_press(key, player, tick)

    def _add_impulse(self, key: str, amount: float, tick: int) -> None:
        self._impulses[key] = self._impulses.get(key, 0.0) + amount
        self._impulses_at = tick
        for actions in self._everyone():
            actions._hear_key(key, ANYONE, self._impulses[key], tick)
            if key.startswith("wheel"):  # a nudged mouse must not answer "press any key"
                actions._note_press(key, ANYONE, tick)

    def _end_impulses(self, tick: int) -> None:
        if self._impulses and self._impulses_at < tick:
            for key in self._impulses:
                for actions in self._everyone():
                    actions._hear_key(key, ANYONE, 0.0, self._impulses_at + 1)
            self._impulses.clear()

    def _impulse(self, negative: str, positive: str) -> float:
        return self._impulses.get(positive, 0.0) - self._impulses.get(negative, 0.0)

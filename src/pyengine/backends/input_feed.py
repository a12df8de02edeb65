"""Feeding a window's keys, pointer and pads to a world's input, whichever back end they come from.

`InputFeed` tracks which keys are physically held, so that it can correct a world's input after a change of
scene, a restore or a loss of focus, and no key stays stuck down.
"""

from pyengine.backends.pad_players import PadPlayers
from pyengine.input.actions import ANYONE
from pyengine.input.input import Input


class InputFeed:
    """A back end's subclass translates its own events into calls of these methods."""

    def __init__(self, actions: Input, size: tuple[int, int]) -> None:
        self.mouse_lent = False  # a tool has the mouse, so the pointer stays free and visible
        self._input = actions
        self._size = size
        self._restores = actions._world._restores
        self._held: dict[tuple[str, int], float] = {}  # by key and player
        self._pointer: tuple[float, float] | None = None
        self._is_away = False
        self._layout = ""  # what is printed on the keys, as `keys.printed_name` takes it
        self._pad_players = PadPlayers(self._set_key, self._plug)

    def redirect(self, actions: Input) -> None:
        """Switch worlds. Held keys are released in the old one, and held but not "pressed" in the new."""
        restores = actions._world._restores
        if actions is self._input and restores == self._restores:
            return
        if actions is not self._input:
            taken = [held for held in self._held if held[0] in self._input._withheld]
            if self._input._mouse._is_grabbed:  # so that the release below is no click
                self._input._hear(("away", True))
            for key, player in self._held:
                self._input._hear(("key", key, player, 0.0))
            for held in taken:  # by a widget, so the next scene does not have it either
                del self._held[held]
        self._input, self._restores = actions, restores
        if restores:  # a restore rewinds the world's keys, but not the real keyboard
            self.resume()
        for player in sorted({*actions._pads, *self._pad_players.players}):
            actions._hear(("pad", player, player in self._pad_players.players))
        for (key, player), value in self._held.items():
            actions._hear(("kept", key, player, value))
        if self._pointer is not None:
            actions._hear(("point", *self._pointer))
        if self._is_away or not actions._mouse._inside or actions._events:
            actions._hear(("away", self._is_away))

    def resume(self) -> None:
        """Bring a restored world's input in line with the keys that are really held."""
        for key, player in [*self._input._down]:
            if (key, player) not in self._held:
                self._input._hear(("key", key, player, 0.0))
        for (key, player), value in self._held.items():
            self._input._hear(("kept", key, player, value))

    def _wanted_modes(self) -> tuple[bool, bool, bool]:
        """Whether the game is typing, wants the mouse captured, and wants the pointer hidden."""
        mouse, ours = self._input.mouse, not self.mouse_lent
        relative = mouse.relative and not self._input._world.paused  # a pause menu needs the pointer
        return self._input.typing, relative and ours, not mouse.visible and ours

    def _tell_layout(self) -> None:
        if self._input._layout != self._layout:
            self._input._hear(("layout", self._layout))

    def _type(self, text: str) -> None:
        if text:
            self._input._hear(("text", text))

    def _lose_focus(self) -> None:
        self._set_away(True)  # first, so that no release below is a click
        self._release(ANYONE)

    def _point_at(self, place: tuple[float, float], *, captured: bool) -> None:
        if place != self._pointer and not captured:
            self._pointer = place
            self._input._hear(("point", *place))
        width, height = self._size
        self._set_away(not (captured or (0 <= place[0] < width and 0 <= place[1] < height)))

    def _set_away(self, is_away: bool) -> None:
        if is_away != self._is_away and self._pointer is not None and not self.mouse_lent:
            self._is_away = is_away
            self._input._hear(("away", is_away))

    def _set_key(self, key: str, player: int, value: float) -> None:
        if value != self._held.pop((key, player), 0.0):
            self._input._hear(("key", key, player, value))
        if value:
            self._held[key, player] = value

    def _plug(self, player: int, plugged_in: bool) -> None:
        self._release(player)
        self._input._hear(("pad", player, plugged_in))

    def _release(self, player: int) -> None:
        for key, owner in list(self._held):
            if owner == player:
                self._set_key(key, player, 0.0)

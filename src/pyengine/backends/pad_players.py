"""Game pads: assigning them to players, and applying the dead zone to sticks and triggers."""

import math
from collections.abc import Callable, Sequence
from itertools import count

from pyengine.input.input import MOST_PLAYERS
from pyengine.input.keys import WAYS

_SIDES = ("left", "right")


class PadPlayers:
    """One window's pads, reported through `set_key(key, player, value)` and `plug(player, is_in)`."""

    def __init__(self, set_key: Callable[[str, int, float], None], plug: Callable[[int, bool], None]) -> None:
        self.set_key = set_key
        self.players: list[int] = []  # those who have a pad, in order
        self._plug = plug
        self._last_held: dict[int, object] = {}  # the identity of each player's latest pad

    @property
    def is_full(self) -> bool:
        return len(self.players) == MOST_PLAYERS

    def add(self, identity: object) -> int:
        """Give a pad to the player who last had one like it, or else to the first who has none."""
        owners = sorted(player for player, held in self._last_held.items() if held == identity)
        player = next(
            player for candidates in (owners, count(1)) for player in candidates if player not in self.players
        )
        self.players = sorted([*self.players, player])
        self._last_held[player] = identity
        self._plug(player, True)
        return player

    def remove(self, player: int) -> None:
        self.players.remove(player)
        self._plug(player, False)

    def report_axes(self, player: int, axes: Sequence[float], dead_zone: float) -> None:
        """`axes` are the left stick's x and y, the right stick's, and the left and right triggers."""

        def beyond_dead_zone(travel: float) -> float:
            return max(min(travel, 1.0) - dead_zone, 0.0) / (1 - dead_zone)

        for side, (x, y) in zip(_SIDES, (axes[0:2], axes[2:4]), strict=True):
            travel = math.hypot(x, y)  # a round dead zone, so that aim does not snap to the axes
            for way, part in zip(WAYS, (-x, x, -y, y), strict=True):
                value = part / travel * beyond_dead_zone(travel) if part > 0 else 0.0
                self.set_key(f"pad_{side}_stick_{way}", player, value)
        for side, travel in zip(_SIDES, axes[4:6], strict=True):
            self.set_key(f"pad_{side}_trigger", player, beyond_dead_zone(travel))

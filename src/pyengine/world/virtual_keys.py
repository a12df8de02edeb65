"""Makes what a bot or a test presses follow changes of scene, as a real device's keys do."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakSet

from pyengine.ecs.determinism import replays_version_1

if TYPE_CHECKING:
    from pyengine.input.input import Event
    from pyengine.world.world import World


class VirtualKeys:
    """The keys that `press_key` holds in one stack's top world."""

    def __init__(self, top: World) -> None:
        self._top = top
        self._held: dict[tuple[str, int], float] = {}  # by key and player
        self._worlds: WeakSet[World] = WeakSet()  # all that have had the input; empty until a second has

    def hear(self, world: World, event: Event) -> None:
        """Note a "key" or "action" event that code has fed to one world. A release reaches the others too."""
        kind, name, player, value = event
        if kind == "key" and not value:
            self._held.pop((name, player), None)
        elif kind == "key" and world is self._top:
            self._held[name, player] = value
        if not value and self._worlds:
            for other in self._worlds:
                if other is not world and other.scenes is world.scenes and _may_hold(other, event):
                    other.input._feed(event)

    def hand_to(self, top: World) -> None:
        """Release the keys in the last top world, and have them held, but not pressed, in this one."""
        last, self._top = self._top, top
        if last is top or replays_version_1():
            return
        self._worlds.update((last, top))
        for (key, player), value in list(self._held.items()):
            release = "key", key, player, 0.0
            is_held = _may_hold(last, release)  # unless a restore has rewound the press
            is_kept = is_held and key not in last.input._withheld
            if is_held:
                last.input._feed(release)
            if is_kept:
                top.input._feed(("kept", key, player, value))
            else:
                del self._held[key, player]


def _may_hold(world: World, release: Event) -> bool:
    kind, name, player, _ = release
    actions = world.input
    if any(event[1:3] == (name, player) for _, event in actions._events):  # fed during its tick
        return True
    return (name, player) in actions._down if kind == "key" else name in actions._states

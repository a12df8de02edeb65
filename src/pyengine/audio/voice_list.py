"""The voices of a world, or of a stack of worlds."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakSet

if TYPE_CHECKING:
    from pyengine.audio.voice import Voice


class VoiceList(list["Voice"]):
    """Those that have not ended, or only just have; the oldest first."""

    def __init__(self) -> None:
        # A device can be behind the ticks, and holds these until it has played them out.
        self._ended: WeakSet[Voice] = WeakSet()

    def all(self) -> list[Voice]:
        """Every voice that could still be heard."""
        return [*self, *self._ended]

    def discard(self, voice: Voice) -> None:
        self._ended.discard(voice)
        if voice in self:
            self.remove(voice)

    def tidy(self) -> None:
        """Let go of those that have ended, and so of their sounds."""
        kept = []
        for voice in self:
            if voice._is_cut_short():
                continue
            if voice._is_long_over():
                self._ended.add(voice)
            else:
                kept.append(voice)
        self[:] = kept

"""Hold-to-rewind, by snapshots of the whole world."""

from collections import deque
from functools import partial

import pyengine as pe

from . import media
from .media import HEIGHT, WIDTH
from .referee import Referee, State

EVERY = 2  # ticks between snapshots, and so how much faster time runs backwards
KEPT = 300  # ten seconds' worth
GAUGE_WIDTH = 80


class Recorder(pe.Component, phase=pe.Phase.INPUT):
    """Remembers the last seconds of play. They are transient: neither saved nor rewound themselves."""

    referee: Referee = pe.sibling()
    past: deque[pe.Snapshot] = pe.transient(default_factory=partial(deque, maxlen=KEPT))

    def update(self, dt: float) -> None:
        if self.world.input.pressed("rewind") and self.past:
            self.world.scenes.push(partial(rewind, recorder=self), overlay=True)
        elif self.world.tick % EVERY == 0 and self.referee.state is State.PLAYING:
            self.world.defer(self.remember)  # a snapshot is taken between ticks

    def remember(self) -> None:
        self.past.append(self.world.snapshot())


class Rewinder(pe.Component):
    """It is in a scene of its own, since a snapshot would put back the keys that were held then."""

    gauge: pe.Shape = pe.sibling()
    recorder: Recorder

    def update(self, dt: float) -> None:
        past = self.recorder.past
        if not self.world.input.held("rewind"):
            self.world.scenes.pop()
        elif past:
            self.recorder.world.restore(past.pop())
        self.gauge.width = GAUGE_WIDTH * len(past) / KEPT


def rewind(world: pe.World, recorder: Recorder) -> None:
    middle = WIDTH / 2
    world.spawn(pe.Transform(middle, HEIGHT / 2), pe.Shape(WIDTH, HEIGHT, "#2f9fd0", alpha=0.25))
    label = pe.Label("◀◀ REWIND\n", media.CYAN, width=GAUGE_WIDTH + 8, background=media.PAPER)
    world.spawn(pe.Transform(middle, HEIGHT - 18), label)
    gauge = pe.Shape(0, 3, media.CYAN, origin_x=0, screen=True)
    world.spawn(pe.Transform(middle - GAUGE_WIDTH / 2, HEIGHT - 12), gauge, Rewinder(recorder))
    world.audio.play(media.SOUNDS["rewind"], loop=True)

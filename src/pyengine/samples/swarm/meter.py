"""Timing the updates of a tick, and the key that switches native execution."""

import time

import pyengine as pe


class Starter(pe.Component, phase=pe.Phase.INPUT):
    """Reads the keys, and notes when the tick began."""

    began: float = 0.0

    def update(self, dt: float) -> None:
        if self.world.input.pressed("quit"):
            self.world.post(pe.Quit())
        if self.world.input.pressed("switch"):
            self.world.compile = not self.world.compile
        self.began = time.perf_counter()


class Meter(pe.Component, phase=pe.Phase.LATE):
    """Shows what a tick costs."""

    agents: int
    starter: Starter = pe.sibling()
    label: pe.Text = pe.sibling()
    costs: dict[bool, float] = {}  # milliseconds, by whether it ran natively

    def update(self, dt: float) -> None:
        native, seconds = self.world.compile, time.perf_counter() - self.starter.began
        # A slow tick slows the game down, instead of being run several times a frame to catch up.
        self.world.time_scale = min(1.0, 0.5 * dt / max(seconds, 1e-6))
        if self.world.tick == 0:  # which compiles
            return
        cost = self.costs[native] = 0.9 * self.costs.get(native, 1000 * seconds) + 100 * seconds
        if self.world.tick % 10 == 1 or not native:
            way = "native" if native else "Python"
            self.label.text = f"{self.agents:,} agents   {way}   {cost:5.1f} ms a tick   SPACE switches"

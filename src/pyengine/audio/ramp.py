"""A level that changes steadily for a while."""

import math
from typing import NamedTuple


class Ramp(NamedTuple):
    """It is worked out from the time when asked, so that a tick has nothing to do for a fade."""

    target: float
    origin: float = 0.0
    start: float = 0.0
    seconds: float = 0.0
    equal_power: bool = False  # a quarter of a sine wave, so that a cross-fade does not dip in the middle

    def at(self, time: float) -> float:
        if not self.seconds or time >= self.start + self.seconds:
            return self.target
        elapsed = max(time - self.start, 0.0)
        if not self.equal_power:
            return self.origin + (self.target - self.origin) * elapsed / self.seconds
        angle = elapsed / self.seconds * math.pi / 2
        share = math.sin(angle) if self.target > self.origin else 1 - math.cos(angle)
        return self.origin + (self.target - self.origin) * share

    def towards(self, target: float, time: float, seconds: float, *, equal_power: bool = False) -> "Ramp":
        return Ramp(target, self.at(time), time, seconds, equal_power)

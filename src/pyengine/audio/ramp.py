"""A level that changes steadily for a while."""

from typing import NamedTuple


class Ramp(NamedTuple):
    """It is worked out from the time when asked, so that a tick has nothing to do for a fade."""

    target: float
    origin: float = 0.0
    start: float = 0.0
    seconds: float = 0.0

    def at(self, time: float) -> float:
        if not self.seconds or time >= self.start + self.seconds:
            return self.target
        return self.origin + (self.target - self.origin) * max(time - self.start, 0.0) / self.seconds

    def towards(self, target: float, time: float, seconds: float) -> "Ramp":
        return Ramp(target, self.at(time), time, seconds)

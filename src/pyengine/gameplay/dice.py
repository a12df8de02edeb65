"""Random numbers that belong to one entity, so that blocks can draw them."""

from dataclasses import field

from pyengine.ecs.component import Component


class Dice(Component):
    """A stream of random numbers for its entity, seeded from `world.random` when it starts.

    `world.random` is shared, so entities must draw from it one at a time. Blocks can draw these.
    The stream repeats after 2**32 draws, and is not for secrets.
    """

    _key: int = field(default=0, init=False, repr=False)
    _count: int = field(default=0, init=False, repr=False)

    def start(self) -> None:
        """Take a seed."""
        self._key, self._count = self.world.random.getrandbits(32), self.world.random.getrandbits(32)

    def random(self) -> float:
        """A float from 0 up to, but not including, 1."""
        # A counter, scrambled. Literal masks and 31-bit factors show the compiler that nothing overflows.
        self._count = bits = ((self._count & 0xFFFFFFFF) + 0x9E3779B9) & 0xFFFFFFFF
        bits = (bits ^ bits >> 16) * 0x21F0AAAD & 0xFFFFFFFF ^ self._key & 0xFFFFFFFF
        bits = (bits ^ bits >> 15) * 0x735A2D97 & 0xFFFFFFFF
        return (bits ^ bits >> 15) / 0x100000000

    def uniform(self, low: float, high: float) -> float:
        """A float from `low` to `high`."""
        return low + (high - low) * self.random()

    def randint(self, low: int, high: int) -> int:
        """An int from `low` to `high`, both included."""
        if high < low:
            raise ValueError(f"randint({low}, {high}) has nothing to choose from; give the lower first")
        return low + int((high - low + 1) * self.random())

    def chance(self, probability: float) -> bool:
        """True with this probability."""
        return self.random() < probability

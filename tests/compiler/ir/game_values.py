"""The classes that no program changes, and which are too slow to define anew for each run."""

import dataclasses
import enum
import typing


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Side(enum.Flag):
    LEFT = 1
    RIGHT = 2


class Pair(typing.NamedTuple):
    x: float
    y: float = 0

    def size(self):
        return abs(self.x) + abs(self.y)


@dataclasses.dataclass
class Data:
    SHOWN, size = ("x", "y"), Pair.size
    x: float
    y: float = 0.0


@dataclasses.dataclass(frozen=True, order=True)
class Frozen:
    SHOWN, size = ("x", "y"), Pair.size
    x: float
    y: float = 0.0


@dataclasses.dataclass
class Wound:
    SHOWN = ("amount",)
    amount: float


@dataclasses.dataclass
class Prod:
    SHOWN = ("depth",)
    depth: int = 0

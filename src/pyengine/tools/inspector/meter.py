"""The inspector's profiler: the time that each class takes per tick, and a log of recent messages."""

from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.inspection import component_counts, tap_messages, time_places
from pyengine._core.support.errors import OrderError
from pyengine._core.vm.runner import Runner
from pyengine.ecs.ownership import is_engines
from pyengine.world.world import World

_MOST_MESSAGES = 1000


class Cost(NamedTuple):
    """One class over the ticks of the last reading."""

    cls: type
    number: int  # how many components the class has or manages
    seconds: float | None  # per tick; None for a class with no update
    way: str
    tier: str = ""  # the tier that ran most of the updates


class Meter:
    """Times a world's classes and logs its messages, until `close`."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.messages: deque[tuple[int, object, Entity | None]] = deque(maxlen=_MOST_MESSAGES)
        self.costs: list[Cost] = []
        self.tick_seconds = 0.0
        self._seconds: dict[type, float] = {}
        self._whole = 0.0
        self._ticks = 0
        self._calls: dict[type, Counter[str]] = {}
        self.read()
        time_places(world, self._seconds)
        tap_messages(world, self.messages)

    def close(self) -> None:
        time_places(self.world, None)
        tap_messages(self.world, None)

    def count_tick(self, seconds: float) -> None:
        self._ticks += 1
        self._whole += seconds

    def forget_after(self, tick: int) -> None:
        """Drop the messages of this tick and later ones, which are about to be played again."""
        while self.messages and self.messages[-1][0] >= tick:
            self.messages.pop()

    def read(self) -> None:
        """Average the ticks since the last reading. With none, only the counts change."""
        counts = Counter(component_counts(self.world))
        earlier = {cost.cls: cost for cost in self.costs}
        costs: dict[type, Cost] = {}
        try:
            places = self.world._places()
        except OrderError:  # the next tick reports it
            places = ()
        for place in places:
            cls, runners = place.rule.cls, place.runners
            number = sum(counts[runner.pool.layout.cls] for runner in runners)
            calls = _calls_by_tier(runners)
            recent, self._calls[cls] = calls - self._calls.get(cls, Counter()), calls
            if self._ticks or cls not in earlier:
                seconds = self._seconds.get(cls, 0.0) / max(self._ticks, 1)
                python = recent["Python"]
                way = _way(cls, place.manager is not None, recent.total() - python, python)
                costs[cls] = Cost(cls, number, seconds, way, max(recent, key=recent.__getitem__, default=""))
            else:
                costs[cls] = earlier[cls]._replace(number=number)
        # Sort by order of magnitude, so that rows do not swap places at every reading.
        timed = sorted(costs.values(), key=lambda cost: -int((cost.seconds or 0) * 1e5).bit_length())
        data = [Cost(cls, number, None, "data") for cls, number in counts.most_common() if cls not in costs]
        self.costs = [cost for cost in timed if cost.number or cost.way != "idle"] + data
        if self._ticks:
            self.tick_seconds = self._whole / self._ticks
        self._seconds.clear()
        self._ticks, self._whole = 0, 0.0


def _calls_by_tier(runners: Sequence[Runner]) -> Counter[str]:
    return Counter(
        blocks=sum(runner.block_calls for runner in runners),
        specialised=sum(runner.specialised_calls for runner in runners),
        Python=sum(runner.python_calls for runner in runners),
    )


def _way(cls: type, is_manager: bool, native: int, python: int) -> str:
    if native and python:
        return f"{min(max(100 * native // (native + python), 1), 99)}% native"
    if native or python:
        return "native" if native else "Python"
    if is_manager:
        return "engine" if is_engines(cls.__module__) else "Python"
    return "idle"

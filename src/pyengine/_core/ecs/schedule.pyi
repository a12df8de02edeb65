from collections.abc import Hashable
from typing import Any, final

from pyengine._core.ecs.ordering import Rule
from pyengine._core.vm.runner import Runner
from pyengine.ecs.manager import Manager

def _time(schedule: Schedule, seconds: dict[type, float] | None) -> None: ...

@final
class Place:
    @property
    def rule(self) -> Rule: ...
    @property
    def manager(self) -> Manager[Any] | None: ...
    @property
    def runners(self) -> list[Runner]: ...

@final
class Callbacks:
    changes: Any
    def __new__(cls, schedule: Schedule) -> Callbacks: ...
    def enter(self) -> int: ...
    def leave(self, outer: int) -> None: ...
    def identify(self) -> Hashable | None: ...

@final
class Schedule: ...

__test__: dict[str, str]

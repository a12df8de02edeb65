from typing import TypeVar

from pyengine._core.ecs.world import WorldCore
from pyengine._core.storage.pool import Record

_R = TypeVar("_R", bound=Record)

def running(world: WorldCore, cls: type[_R], most: int, unless: str | None = None) -> list[_R]: ...

__test__: dict[str, str]

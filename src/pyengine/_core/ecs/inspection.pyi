from collections import deque

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.world import WorldCore

def component_counts(world: WorldCore) -> dict[type, int]: ...
def time_places(world: WorldCore, seconds: dict[type, float] | None) -> None: ...
def tap_messages(world: WorldCore, log: deque[tuple[int, object, Entity | None]] | None) -> None: ...

__test__: dict[str, str]

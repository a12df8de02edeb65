from typing import TypeVar

from pyengine._core.ecs.world import WorldCore

_T = TypeVar("_T")

def flagged(world: WorldCore, cls: type[_T], field: str, value: bool) -> list[_T]: ...

__test__: dict[str, str]

from typing import TypeVar, final

from pyengine._core.ecs.world import WorldCore
from pyengine._core.navigation.terrain import Terrain
from pyengine._core.storage.column_map import ColumnMap

_Agent = TypeVar("_Agent")

@final
class FieldPair: ...

@final
class Pass: ...

def steer(
    world: WorldCore,
    agent_class: type[_Agent],
    arrival_class: type,
    velocities: tuple[tuple[type, ColumnMap], ...],
    sizes: tuple[tuple[type, ColumnMap], ...],
    grids: list[tuple[int, Terrain]],
    dt: float,
) -> tuple[list[_Agent], Exception | None]: ...

__test__: dict[str, str]

from pyengine._core.ecs.entity import Entity
from pyengine._core.spatial3d.placements import Placements

def overlapping(placements: Placements, cls: type) -> dict[tuple[int, int], tuple[float, Entity, Entity]]: ...

__test__: dict[str, str]

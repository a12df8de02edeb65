from pyengine._core.navigation.terrain import Terrain
from pyengine._core.values.vec2 import Vec2

def find_path(
    terrain: Terrain, x: float, y: float, to_x: float, to_y: float, radius: float, smooth: bool
) -> list[Vec2] | None: ...

__test__: dict[str, str]

from collections.abc import Sequence
from typing import Any, Self, final

from pyengine._core.spatial3d.mesh_table import MeshTable
from pyengine._core.values.vec3 import Vec3

def candidates(
    table: MeshTable, origin: Vec3, direction: Vec3, reach: float, mask: int
) -> list[tuple[float, int, Any, Any, tuple[float, ...]]]: ...

@final
class Triangles:
    def __new__(cls, positions: bytes, indices: bytes, is_kept: bool) -> Self: ...
    def cast(
        self, outer: Sequence[float], inner: Sequence[float], origin: Vec3, direction: Vec3, reach: float
    ) -> tuple[float, tuple[float, float, float]] | None: ...

__test__: dict[str, str]

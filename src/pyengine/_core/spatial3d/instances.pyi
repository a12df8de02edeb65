from collections.abc import Sequence
from typing import Any, final

from pyengine._core.render.styles import Style
from pyengine._core.spatial3d.mesh_table import MeshTable

@final
class InstanceList:
    def add_table(self, table: MeshTable, material: type) -> None: ...
    def gather(
        self,
        camera: Sequence[float],
        view: Sequence[Sequence[float]],
        shadow: Sequence[Sequence[float]] | None,
    ) -> list[tuple[Any, Style | None, Any, int, int, int]]: ...
    def records(self) -> memoryview: ...
    def slots(self, first: int, count: int) -> bytes: ...
    def matrix(self, index: int) -> tuple[float, ...]: ...
    def visibility(self, index: int, radius: float) -> int: ...

__test__: dict[str, str]

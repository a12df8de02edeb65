from typing import Any, Self, final

from pyengine._core.render.brush import Brush
from pyengine._core.render.tilemap import TilemapPainter
from pyengine.tilemap.layers import TileLayer

@final
class TileMesh:
    @property
    def quads(self) -> bytes: ...
    @property
    def details(self) -> bytes: ...
    @property
    def runs(self) -> list[tuple[Any, int, int]]: ...

@final
class PlacedMesh:
    @property
    def mesh(self) -> TileMesh: ...
    @property
    def transform(self) -> tuple[float, float, float, float, float, float]: ...
    @property
    def snaps(self) -> bool: ...

@final
class TileMeshes:
    def __new__(cls, painter: TilemapPainter) -> Self: ...
    def start_frame(self) -> None: ...
    def paint(self, layer: TileLayer, brush: Brush) -> None: ...

__test__: dict[str, str]

from collections.abc import Callable, Sequence
from typing import Any, Self, final

from pyengine._core.ecs.world import WorldCore
from pyengine._core.render.brush import Brush
from pyengine._core.render.quads import Picture
from pyengine.tilemap.layers import ImageLayer, TileLayer, TileSprite

@final
class TileFrames:
    def __new__(cls, frames: list[tuple[Picture | None, Sequence[float], float]], spills: bool) -> Self: ...

@final
class Palette:
    def __new__(
        cls,
        stamp_of: Callable[[int, tuple[float, float] | None], TileFrames],
        lattice: Sequence[tuple[float, float]],
        staggers_columns: bool,
        staggers_odd: bool,
        order: tuple[float, float],
        reach: float,
    ) -> Self: ...

@final
class TilemapPainter:
    def __new__(cls, world: WorldCore, palette_of: Callable[[Any], Palette]) -> Self: ...
    def forget(self, key: int) -> None: ...
    def paint_tile(self, sprite: TileSprite, brush: Brush) -> None: ...
    def paint_image(
        self, layer: ImageLayer, picture: Picture, width: float, height: float, brush: Brush
    ) -> None: ...
    def paint_cells(self, layer: TileLayer, brush: Brush) -> None: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

from collections.abc import Iterable
from typing import final

from pyengine._core.render.brush import Brush
from pyengine._core.render.quads import Picture

@final
class Extent:
    def meets_view(
        self,
        brush: Brush,
        puffs: list[tuple[float, ...]],
        gravity: float,
        radius: float,
        size: float,
        end_scale: float,
        picture: Picture | None,
    ) -> bool: ...

def draw_particles(
    brush: Brush,
    puffs: Iterable[tuple[float, ...]],
    time: float,
    settings: dict[str, float],
    picture: Picture | None,
) -> None: ...

__test__: dict[str, str]

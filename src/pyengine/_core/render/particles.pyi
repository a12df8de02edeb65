from collections.abc import Iterable

from pyengine._core.render.brush import Brush
from pyengine._core.render.quads import Picture

def draw_particles(
    brush: Brush,
    puffs: Iterable[tuple[float, ...]],
    time: float,
    settings: dict[str, float],
    picture: Picture | None,
) -> None: ...

__test__: dict[str, str]

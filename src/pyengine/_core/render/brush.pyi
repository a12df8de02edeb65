from typing import Self, final

from pyengine._core.render.quads import Picture, Quads

@final
class Brush:
    def __new__(cls, quads: Quads) -> Self: ...
    @property
    def lag(self) -> float: ...
    def reaches_view(self, distance: float) -> bool: ...
    def shape(
        self, round: bool, x: float, y: float, width: float, height: float, outline: float, color: int
    ) -> None: ...
    def picture(
        self,
        picture: Picture,
        x: float,
        y: float,
        rotation: float,
        scale_x: float,
        scale_y: float,
        color: int,
    ) -> None: ...
    def clip(self, left: float, top: float, right: float, bottom: float) -> None: ...
    def path(
        self, points: tuple[tuple[float, float], ...], closed: bool, width: float, color: int
    ) -> None: ...

__test__: dict[str, str]

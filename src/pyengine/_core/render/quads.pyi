from collections.abc import Iterable
from typing import Self, final

@final
class Picture:
    def __new__(
        cls,
        page: object,
        width: float,
        height: float,
        origin_x: float,
        origin_y: float,
        edges: tuple[float, float, float, float] = ...,
        lease: object = None,
    ) -> Self: ...
    @property
    def page(self) -> object: ...
    @property
    def width(self) -> float: ...
    @property
    def height(self) -> float: ...
    @property
    def origin_x(self) -> float: ...
    @property
    def origin_y(self) -> float: ...
    @property
    def lease(self) -> object: ...
    def move_to(self, page: object) -> None: ...
    def crop(self, left: float, top: float, right: float, bottom: float) -> Picture: ...

@final
class Frames:
    def __new__(cls, pictures: Iterable[Picture], title: str = ...) -> Self: ...
    @property
    def pictures(self) -> tuple[Picture, ...]: ...

@final
class Quads:
    def __new__(cls) -> Self: ...

__test__: dict[str, str]

from collections.abc import Callable
from typing import Any, Self, TypeVar, final

from pyengine._core.pool import Record
from pyengine._core.quads import Picture
from pyengine._core.world import WorldCore

_R = TypeVar("_R", bound=Record)

@final
class DrawList:
    def __new__(cls, world: WorldCore, turns_apart: bool) -> Self: ...
    def add_class(
        self, cls: type[_R], color: str, picture_of: Callable[[_R], Picture | None] | None = None
    ) -> None: ...
    def add_parts(self, parts: WorldCore, anchor_class: type) -> None: ...
    def remember(self) -> None: ...
    def build(
        self, width: int, height: int, x: float, y: float, zoom: float, lag: float
    ) -> tuple[bytes, list[tuple[Any, bool, int, int]]]: ...

__test__: dict[str, str]

from typing import Self, final

from pyengine._core.navigation.obstacles import Obstacles

@final
class Terrain:
    def __new__(
        cls,
        columns: int,
        rows: int,
        width: float,
        height: float,
        costs: tuple[float, ...],
        ranks: dict[int, int],
    ) -> Self: ...
    def set_block(self, x: int, y: int, block: bytes | None) -> None: ...
    def place(self, x: float, y: float, obstacles: Obstacles | None) -> None: ...
    def is_open(self, x: float, y: float) -> bool: ...

__test__: dict[str, str]

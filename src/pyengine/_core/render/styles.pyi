from enum import IntFlag
from typing import Any, Self, final

from pyengine._core.render.batching import Batcher
from pyengine._core.storage.store import Store

class Kind(IntFlag):
    ENABLED = 0
    NUMBER = 1
    WHOLE = 2
    FLAG = 3
    COLOR = 4
    VEC2 = 5
    VEC3 = 6
    VEC4 = 7
    IMAGE = 8

@final
class Styles:
    def __new__(cls, store: Store) -> Self: ...

@final
class Style:
    def __new__(cls, store: Store, pools: tuple[Any, ...]) -> Self: ...
    @property
    def classes(self) -> tuple[Any, ...]: ...
    def write_values(
        self,
        batcher: Batcher,
        first: int,
        count: int,
        variables: tuple[tuple[tuple[Kind, str, int], ...], ...],
        stride: int,
        out: bytearray,
        start: int,
    ) -> list[list[Any]]: ...
    def write_values_of(
        self,
        slots: bytes,
        variables: tuple[tuple[tuple[Kind, str, int], ...], ...],
        stride: int,
        out: bytearray,
    ) -> list[list[Any]]: ...

def vector_in(component: object, name: str, value: object, size: int) -> list[float]: ...

__test__: dict[str, str]

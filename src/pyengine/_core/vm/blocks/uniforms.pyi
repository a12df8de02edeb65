from enum import IntEnum
from typing import Any, Self, final

from pyengine._core.vm.blocks.symbols import Symbols

class Origin(IntEnum):
    GLOBAL = 0
    CLOSURE = 1
    CLASS = 2
    SUPER = 3
    MANAGER = 4
    WORLD = 5

class Expectation(IntEnum):
    A_FLOAT = 0
    AN_INT = 1
    A_BOOL = 2
    A_SYMBOL = 3
    THE_SAME = 4
    THE_METHOD = 5
    OTHER_OBJECT = 6
    UNREADABLE = 7

@final
class InDict:
    def __new__(cls, place: str | int | None = None, is_key: bool = False) -> Self: ...
    @property
    def place(self) -> str | int | None: ...
    @property
    def is_key(self) -> bool: ...

@final
class Input:
    def __new__(
        cls,
        origin: Origin,
        holder: object,
        name: str,
        attributes: tuple[str | int | InDict | None, ...],
        arguments: tuple[object, ...] | None,
        symbols: Symbols,
        manager: object,
        world: object,
        pinned: bool,
    ) -> Self: ...
    @property
    def expectation(self) -> Expectation: ...
    @property
    def seen(self) -> Any: ...
    def holds(self, manager: object, world: object) -> bool: ...
    def value(self, manager: object, world: object) -> Any: ...

def class_attribute(cls: type, name: str) -> object: ...

__test__: dict[str, str]

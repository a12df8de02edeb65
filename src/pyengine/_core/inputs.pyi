from enum import IntEnum
from typing import Any, Self, final

from pyengine._core.layout import Layout

class Origin(IntEnum):
    GLOBAL = 0
    CLOSURE = 1
    CLASS = 2
    MANAGER = 3

class Expectation(IntEnum):
    A_FLOAT = 0
    AN_INT = 1
    A_BOOL = 2
    THE_SAME = 3
    OTHER_OBJECT = 4
    UNREADABLE = 5

@final
class Input:
    def __new__(
        cls,
        origin: Origin,
        holder: object,
        name: str,
        attributes: tuple[str, ...],
        manager: object,
        pinned: bool = False,
    ) -> Self: ...
    @property
    def expectation(self) -> Expectation: ...
    @property
    def seen(self) -> Any: ...
    def value(self, manager: object) -> Any: ...

@final
class Source:
    def __new__(
        cls, layout: Layout, assumed: dict[str, object], unshadowed: tuple[str, ...], required: bool
    ) -> Self: ...
    @property
    def layout(self) -> Layout: ...

def class_attribute(cls: type, name: str) -> object: ...

__test__: dict[str, str]

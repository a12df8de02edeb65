from collections.abc import Callable
from enum import Enum, IntEnum
from typing import Any, Self, TypeAlias, final

from typing_extensions import disjoint_base

from pyengine._core.vm.blocks.symbols import Symbols

_Handler: TypeAlias = tuple[tuple[type | Enum, ...], str, bool]

class Storage(IntEnum):
    FLOAT = 0
    INT = 1
    BOOL = 2
    OBJECT = 3
    SIBLING = 4
    TRANSFORM = 5
    ENTITY = 6

@final
class Field:
    def __new__(
        cls,
        name: str,
        storage: Storage,
        *,
        default: object = ...,
        factory: Callable[[], object] | None = None,
        link: Callable[[], tuple[type, bool]] | None = None,
        init: bool = True,
        kw_only: bool = False,
        required: bool = False,
        symbolic: bool = False,
        shown: bool = True,
        loadable: bool = False,
    ) -> Self: ...
    @property
    def name(self) -> str: ...
    @property
    def storage(self) -> Storage: ...
    @property
    def default(self) -> object: ...
    @property
    def factory(self) -> Callable[[], object] | None: ...
    @property
    def link(self) -> Callable[[], tuple[type, bool]] | None: ...
    @property
    def init(self) -> bool: ...
    @property
    def kw_only(self) -> bool: ...
    @property
    def shown(self) -> bool: ...
    @property
    def symbolic(self) -> bool: ...
    @property
    def loadable(self) -> bool: ...
    @property
    def required(self) -> bool: ...

@disjoint_base
class Descriptor: ...

@final
class Layout:
    symbols: Symbols | None
    def __new__(
        _cls,
        cls: type,
        fields: tuple[Field, ...],
        handlers: tuple[_Handler, ...],
        idle_hooks: tuple[object, ...],
    ) -> Self: ...
    @property
    def cls(self) -> type: ...
    @property
    def fields(self) -> tuple[Field, ...]: ...
    @property
    def columns(self) -> tuple[Field, ...]: ...
    @property
    def siblings(self) -> tuple[Field, ...]: ...
    @property
    def handlers(self) -> tuple[_Handler, ...]: ...
    @property
    def managers(self) -> dict[tuple[str, str], type]: ...
    @property
    def methods(self) -> dict[object, Any]: ...
    @property
    def programs(self) -> dict[tuple[str, str], Any]: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

from collections.abc import Callable
from typing import Any

from typing_extensions import disjoint_base

@disjoint_base
class ConvertingField:
    _kept: str
    def __init__(self, show: Callable[[Any], object] | None, revises: bool, as_is: type | None) -> None: ...
    @property
    def _show(self) -> Callable[[Any], object] | None: ...
    def __get__(self, component: Any, owner: type | None = None, /) -> Any: ...
    def __set__(self, component: Any, value: Any, /) -> None: ...
    def __delete__(self, component: Any, /) -> None: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

from typing import Any, Self, final

from typing_extensions import disjoint_base

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.storage.layout import Descriptor

@disjoint_base
class ClassBound(Descriptor):
    def __new__(cls, name: str, declared: object = ..., owner: type | None = None) -> Self: ...

@final
class FieldDescriptor(ClassBound):
    def __get__(self, instance: ComponentCore | None, owner: type | None = None, /) -> Any: ...
    def __set__(self, instance: ComponentCore, value: object, /) -> None: ...
    def __delete__(self, instance: ComponentCore, /) -> None: ...

@final
class WatchedField(ClassBound):
    def __get__(self, instance: ComponentCore | None, owner: type | None = None, /) -> Any: ...
    def __set__(self, instance: ComponentCore, value: object, /) -> None: ...
    def __delete__(self, instance: ComponentCore, /) -> None: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

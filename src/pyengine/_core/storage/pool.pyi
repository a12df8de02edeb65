from typing import final

from typing_extensions import disjoint_base

from pyengine._core.storage.layout import Layout

@disjoint_base
class Identified: ...

@disjoint_base
class Record:
    def __hash__(self) -> int: ...

@final
class Watch: ...

@final
class Pool:
    @property
    def layout(self) -> Layout: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

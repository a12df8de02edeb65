from typing import final

from typing_extensions import disjoint_base

from pyengine._core.storage.pool import Identified

@disjoint_base
class Handle(Identified): ...

@final
class Store: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

from typing import final

from typing_extensions import disjoint_base

@disjoint_base
class Handle: ...

@final
class Store: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

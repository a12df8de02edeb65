from typing import final

@final
class Colliders: ...

__pyx_capi__: dict[str, object]

@final
class Grid: ...

__test__: dict[str, str]

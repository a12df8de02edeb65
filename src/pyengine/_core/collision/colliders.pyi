from typing import final

from pyengine._core.storage.store import Handle

@final
class Colliders: ...

def error_for(handle: Handle, field: str, value: float, fix: str) -> Exception: ...

__pyx_capi__: dict[str, object]

@final
class Grid: ...

__test__: dict[str, str]

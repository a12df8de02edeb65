from typing import Any

INTRINSICS: dict[str, int]
LIBM: dict[str, int]

def peek_entry(mapping: object, cursor: int, size: int) -> Any: ...

ABSENT: Any
UNBOUND: Any
__pyx_capi__: dict[str, object]
__test__: dict[str, str]

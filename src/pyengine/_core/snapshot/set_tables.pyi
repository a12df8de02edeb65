from collections.abc import Set
from typing import Any

def table_layout(members: Set[Any]) -> bytes: ...
def arrange(members: Set[Any], layout: bytes, items: tuple[Any, ...]) -> bool: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

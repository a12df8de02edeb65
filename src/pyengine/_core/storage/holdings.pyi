from typing import Any, final

from typing_extensions import disjoint_base

@disjoint_base
class Loadable:
    _seen_ready: bool

@final
class Plan: ...

def find_resources(value: object) -> list[Any]: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

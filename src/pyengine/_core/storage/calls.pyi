"""Nothing here is for Python: see src/core/storage/calls.pxd."""

from typing_extensions import disjoint_base

@disjoint_base
class Tier: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

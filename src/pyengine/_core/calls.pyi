"""Nothing here is for Python: see src/core/calls.pxd."""

class Tier: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

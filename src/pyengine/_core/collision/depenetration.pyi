"""Nothing here is for Python: see src/core/collision/narrowphase.pxd."""

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

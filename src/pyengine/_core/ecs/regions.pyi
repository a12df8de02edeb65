"""Nothing here is for Python: see src/core/ecs/regions.pxd."""

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

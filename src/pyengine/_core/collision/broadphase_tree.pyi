"""Nothing here is for Python: see src/core/collision/broadphase_tree.pxd."""

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

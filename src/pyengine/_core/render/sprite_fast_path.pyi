"""Nothing here is for Python: see src/core/render/sprite_fast_path.pxd."""

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

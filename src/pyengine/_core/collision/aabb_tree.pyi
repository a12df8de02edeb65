from typing import Any, final

@final
class AabbTree: ...

__pyx_capi__: dict[str, Any]
__test__: dict[str, str]

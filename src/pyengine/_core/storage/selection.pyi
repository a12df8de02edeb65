from typing import Any, final

@final
class Selection: ...

__pyx_capi__: dict[str, Any]
__test__: dict[str, str]

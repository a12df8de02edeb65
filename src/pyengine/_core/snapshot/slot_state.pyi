from typing import final

@final
class Rows: ...

@final
class SlotState: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

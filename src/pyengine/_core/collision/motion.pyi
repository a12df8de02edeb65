from typing import final

@final
class Motion: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]
